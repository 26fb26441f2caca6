import type { Redis } from 'ioredis';
import type { TypedArray } from '../../core/codec-text.ts';
import { version } from '../../core/version.ts';

export const KEY_PREFIX = 'treecast';

/** Each version has a queue of its own, so a worker never takes a job that it might compute differently. */
export const QUEUE_NAME = `jobs-${version}`;

/** A client listens here for as long as it lives, which is also how workers know that it does. */
export const channelOf = (client: string) => `${KEY_PREFIX}:replies:${client}`;

/** Where a piece of plain data lies in a client's store. */
export interface Parcel {
  readonly name: string;
  readonly size: number;
}

/** All that BullMQ carries. */
export interface JobData {
  readonly client: string;
  /** Holds a `PackedRequest`. */
  readonly request: Parcel;
}

/** A `TaskRequest` as `SplitData`, with each large array in a parcel of its own that is named by its hash. */
export interface PackedRequest {
  readonly text: string;
  readonly arrays: readonly (TypedArray | Parcel)[];
}

/** Published when a job ends. `reply` holds a `TaskReply`. */
export type JobOutcome = { readonly job: string } & ({ readonly reply: Parcel } | { readonly failure: string });

const WORKERS_KEY = `${KEY_PREFIX}:workers`;
const TTL_SECONDS = 10;

interface WorkerEntry {
  readonly id: string;
  readonly version: string;
  readonly threads: number;
}

/** The server's clock, since the machines' own may disagree. */
async function secondsNow(redis: Redis): Promise<number> {
  return Number((await redis.time())[0]);
}

/** A worker stays registered only by doing this every few seconds. */
export async function registerWorker(redis: Redis, entry: WorkerEntry): Promise<void> {
  const now = await secondsNow(redis);
  await Promise.all([
    redis.zremrangebyscore(WORKERS_KEY, 0, now - TTL_SECONDS),
    redis.zadd(WORKERS_KEY, now, JSON.stringify(entry)),
    redis.expire(WORKERS_KEY, TTL_SECONDS),
  ]);
}

export async function deregisterWorker(redis: Redis, entry: WorkerEntry): Promise<void> {
  await redis.zrem(WORKERS_KEY, JSON.stringify(entry));
}

export async function liveWorkers(redis: Redis): Promise<WorkerEntry[]> {
  const entries = await redis.zrangebyscore(WORKERS_KEY, (await secondsNow(redis)) - TTL_SECONDS, '+inf');
  return entries.map((entry) => JSON.parse(entry));
}
