import { threadExecutor } from '#threads';

/**
 * A named piece of heavy work. Its input and output are plain data (JSON values and typed arrays), so it runs the same
 * here, on a thread or on another machine. It may hand parts of its own work to the executor that it is given.
 */
export interface Task<Input, Output> {
  readonly name: string;
  run(input: Input, executor: Executor): Output | Promise<Output>;
}

export interface Executor {
  /** How many tasks make progress at once. It may shape how work is divided, never the result. */
  readonly slots: number;
  /** False for a cluster, where each input is a copy sent over a network, so only whole fits are worth sending. */
  readonly sharesMemory: boolean;
  /** Whether a thread has started already, so that even a short task is worth handing over. */
  isRunning?(): boolean;
  run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
}

/** Runs each task in the calling thread. */
export const inline: Executor = {
  slots: 1,
  sharesMemory: true,
  run: async (task, input) => task.run(input, inline),
};

export interface ComputeOptions {
  /** Worker threads to use. Default: one a core in Node, none in a browser. */
  readonly threads?: number;
  /** Where to run instead, such as a cluster's queue. */
  readonly executor?: Executor;
}

/** `signal` stops the tasks that are running on threads. */
export function executorFor({ executor, threads }: ComputeOptions, signal?: AbortSignal): Executor {
  return executor ?? threadExecutor(threads, signal) ?? inline;
}

/**
 * Runs one of `jobCount` independent jobs. With enough of them to fill the slots each goes out whole; otherwise it
 * stays here and spreads its own parts.
 */
export async function runJob<Input, Output>(
  executor: Executor,
  task: Task<Input, Output>,
  input: Input,
  jobCount: number,
): Promise<Output> {
  const goesWhole = jobCount >= executor.slots || !executor.sharesMemory;
  return goesWhole ? executor.run(task, input) : task.run(input, executor);
}
