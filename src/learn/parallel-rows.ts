import type { Executor, Task } from '../core/executor.ts';
import { chunks, concatenated } from '../core/numeric/arrays.ts';
import { addScaled } from '../core/numeric/grid.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { sliceWeightedRows, type WeightedRows } from './training-set.ts';

/** Fewer multiplications than this take less time than handing them to a thread. */
const WORK_WORTH_A_THREAD = 5e7;

/** A task's outputs for all rows, end to end. `rowCost` is roughly the multiplications that one row takes. */
export async function spreadRows<Model>(
  executor: Executor,
  task: Task<{ model: Model; x: Matrix }, Float64Array>,
  { model, x }: { model: Model; x: Matrix },
  rowCost: number,
): Promise<Float64Array> {
  const worthwhile = Math.floor((x.rowCount * rowCost) / WORK_WORTH_A_THREAD);
  const partCount = executor.sharesMemory ? Math.min(executor.slots, worthwhile) : 1;
  if (partCount < 2) return task.run({ model, x }, executor);
  const parts = chunks(x.rowCount, partCount).map(({ start, end }) =>
    executor.run(task, { model, x: Matrix.sliceRows(x, start, end) }),
  );
  return concatenated(await Promise.all(parts));
}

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
