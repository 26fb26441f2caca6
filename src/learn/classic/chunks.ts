import type { Executor, Task } from '../../compute/executor.ts';
import { addScaled } from '../../numeric/grid.ts';
import { sliceWeightedRows, type WeightedRows } from './weighted-rows.ts';

/** Fixed, so that sums over chunks come out the same on any number of threads. */
const CHUNK_ROWS = 30_000;

/** The total of a task's sums over all chunks of the rows. One chunk is not worth a thread, nor any a trip over a network. */
export async function sumOverChunks<Rest>(
  executor: Executor,
  task: Task<WeightedRows & Rest, Float64Array>,
  rows: WeightedRows,
  rest: Rest,
): Promise<Float64Array> {
  const rowCount = rows.y.length;
  const staysHere = rowCount <= CHUNK_ROWS || !executor.sharesMemory;
  const parts = Array.from({ length: Math.ceil(rowCount / CHUNK_ROWS) }, (_, chunk) => {
    const start = chunk * CHUNK_ROWS;
    const input = { ...rest, ...sliceWeightedRows(rows, start, Math.min(rowCount, start + CHUNK_ROWS)) };
    return staysHere ? task.run(input, executor) : executor.run(task, input);
  });
  return (await Promise.all(parts)).reduce((total, part) => addScaled(total, part));
}
