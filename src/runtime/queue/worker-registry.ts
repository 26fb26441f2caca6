import type { Redis } from 'ioredis';
import { KEY_PREFIX } from './protocol.ts';

const KEY = `${KEY_PREFIX}:workers`;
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
    redis.zremrangebyscore(KEY, 0, now - TTL_SECONDS),
    redis.zadd(KEY, now, JSON.stringify(entry)),
    redis.expire(KEY, TTL_SECONDS),
  ]);
}

export async function deregisterWorker(redis: Redis, entry: WorkerEntry): Promise<void> {
  await redis.zrem(KEY, JSON.stringify(entry));
}

export async function liveWorkers(redis: Redis): Promise<WorkerEntry[]> {
  const entries = await redis.zrangebyscore(KEY, (await secondsNow(redis)) - TTL_SECONDS, '+inf');
  return entries.map((entry) => JSON.parse(entry));
}
