import type { Executor, Task } from '../compute/executor.ts';
import { arrive, dismiss, type Hand, help, type Signals } from './boosting/crew.ts';

/** One thread's part in a crew's task. The first to arrive leads, and only it returns the result. */
export async function takePart<OwnHand extends Hand, Result>(
  signals: Signals,
  handOf: (thread: number) => OwnHand,
  leadWith: (hand: OwnHand) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const thread = arrive(signals);
  if (thread > 0) return void help(signals, handOf(thread));
  const result = await leadWith(handOf(thread));
  dismiss(signals);
  return result;
}

/** Starts a task that calls `takePart` on several threads, and gives the leader's result. */
export async function runCrew<Job, Result>(
  executor: Executor,
  task: Task<Job, Result | undefined>,
  job: Job,
  { signals, threads }: { signals: Signals; threads: number },
): Promise<Result> {
  const parts = Array.from({ length: threads }, () => executor.run(task, job));
  // A thread that fails or is stopped must not leave the others waiting for it.
  const results = await Promise.all(parts).finally(() => dismiss(signals));
  return results.find((result) => result !== undefined) as Result;
}
