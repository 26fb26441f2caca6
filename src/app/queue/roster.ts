import type { Redis } from 'ioredis';
import { KEY_PREFIX } from './protocol.ts';

const KEY = `${KEY_PREFIX}:workers`;
const SILENCE_SECONDS = 10;

interface RosterEntry {
  readonly id: string;
  readonly version: string;
  readonly threads: number;
}

/** The server's clock, since the machines' own may disagree. */
async function secondsNow(redis: Redis): Promise<number> {
  return Number((await redis.time())[0]);
}

/** A worker stays on the roster only by doing this every few seconds. */
export async function signIn(redis: Redis, entry: RosterEntry): Promise<void> {
  const now = await secondsNow(redis);
  await Promise.all([
    redis.zremrangebyscore(KEY, 0, now - SILENCE_SECONDS),
    redis.zadd(KEY, now, JSON.stringify(entry)),
    redis.expire(KEY, SILENCE_SECONDS),
  ]);
}

export async function signOut(redis: Redis, entry: RosterEntry): Promise<void> {
  await redis.zrem(KEY, JSON.stringify(entry));
}

export async function liveWorkers(redis: Redis): Promise<RosterEntry[]> {
  const entries = await redis.zrangebyscore(KEY, (await secondsNow(redis)) - SILENCE_SECONDS, '+inf');
  return entries.map((entry) => JSON.parse(entry));
}
