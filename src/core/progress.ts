/** How far a long job has come. `done` and `total` are in any unit that is proportional to time. */
export interface Progress {
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

export interface ProgressOptions {
  readonly onProgress?: (progress: Progress) => void;
  /** Stops the job, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Gives `work` a signal that also aborts once it has ended, so that after one part fails the others do not run on. */
export async function stoppingTogether<Value>(
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const ended = new AbortController();
  try {
    return await work(outer ? AbortSignal.any([outer, ended.signal]) : ended.signal);
  } finally {
    ended.abort();
  }
}
