import { availableParallelism } from 'node:os';
import { type ComputeOptions, type Executor, inline } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { stoppingTogether } from '../core/progress.ts';
import { ThreadPool } from './thread-pool.ts';

const MAX_THREADS = 256;

export interface TaskRequest {
  readonly name: string;
  readonly input: unknown;
}

/** An error loses its class between threads, so bad input travels as a reply. */
export type TaskReply = { readonly output: unknown } | { readonly badInput: string };

export function outputOf<Output>(reply: TaskReply): Output {
  if ('badInput' in reply) throw new InputError(reply.badInput);
  return reply.output as Output;
}

export const defaultThreads = () => Number(process.env.TREECAST_THREADS || availableParallelism());

const pools = new Map<number, ThreadPool>();

/** Runs tasks on threads, which callers that ask for as many share. `signal` stops them. */
export function pooledExecutor(threads = defaultThreads(), signal?: AbortSignal): Executor {
  if (!Number.isInteger(threads) || threads < 1 || threads > MAX_THREADS) {
    const origin = process.env.TREECAST_THREADS ? ` (TREECAST_THREADS is ${process.env.TREECAST_THREADS})` : '';
    throw new InputError(`threads must be a whole number from 1 to ${MAX_THREADS}, not ${threads}${origin}.`);
  }
  const pool = pools.get(threads) ?? new ThreadPool(threads);
  pools.set(threads, pool);
  return {
    slots: threads,
    sharesMemory: true,
    isRunning: () => pool.isRunning,
    run: async ({ name }, input) => outputOf(await pool.run<TaskReply>({ name, input }, signal)),
  };
}

/** As `pooledExecutor`, but one thread means the caller's own. */
export function threadExecutor(threads?: number, signal?: AbortSignal): Executor {
  return threads === 1 ? inline : pooledExecutor(threads, signal);
}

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
