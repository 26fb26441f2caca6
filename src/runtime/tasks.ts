import { type Executor, inline, type Task } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { foldTask } from '../forecast/fit-forecaster.ts';
import { blockTask } from '../forecast/predict-in-blocks.ts';
import { priceTasks } from '../io/prices/read-files.ts';
import { learnerTasks } from '../learn/engine.ts';
import { subsetTask } from '../search/subset-trials.ts';
import { sweepTask } from '../search/sweep/task.ts';
import type { TaskReply, TaskRequest } from './threads.ts';

/** All that a worker can be asked to do. A request names one of these; it never carries code. */
const tasks: readonly Task<never, unknown>[] = [
  foldTask,
  blockTask,
  subsetTask,
  sweepTask,
  ...learnerTasks,
  ...priceTasks,
];

export async function replyTo(work: () => unknown): Promise<TaskReply> {
  try {
    return { output: await work() };
  } catch (error) {
    if (error instanceof InputError) return { badInput: error.message };
    throw error;
  }
}

export async function performTask({ name, input }: TaskRequest, executor: Executor = inline): Promise<TaskReply> {
  const task = tasks.find((known) => known.name === name);
  if (!task) throw new Error(`No task is called "${name}".`);
  return replyTo(() => task.run(input as never, executor));
}
