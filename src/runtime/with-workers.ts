import type { ComputeOptions, Executor } from '../core/executor.ts';
import { stoppingTogether } from '../core/progress.ts';
import { pooledExecutor } from './threads.ts';

export interface WorkerOptions extends ComputeOptions {
  /** A Redis or Valkey URL, to hand fits to a cluster's workers. */
  readonly queue?: string;
  readonly signal?: AbortSignal;
}

/**
 * Runs `work` on the cluster, if there is one, or else on threads. Even one thread is a worker, so that it can be
 * stopped, as all are when `work` fails.
 */
export async function withWorkers<Value>(
  { queue, executor, threads, signal }: WorkerOptions,
  work: (executor: Executor) => Promise<Value>,
): Promise<Value> {
  if (queue === undefined) return stoppingTogether(signal, (stop) => work(executor ?? pooledExecutor(threads, stop)));
  const { queueExecutor } = await import('./queue/executor.ts');
  const cluster = await queueExecutor(queue, { signal });
  return work(cluster).finally(() => cluster.close());
}
