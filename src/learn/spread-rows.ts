import type { Executor, Task } from '../compute/executor.ts';
import { Matrix } from '../numeric/matrix.ts';
import { joined, stretches } from '../numeric/stretches.ts';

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
  const parts = stretches(x.rowCount, partCount).map(({ start, end }) =>
    executor.run(task, { model, x: Matrix.sliceRows(x, start, end) }),
  );
  return joined(await Promise.all(parts));
}
