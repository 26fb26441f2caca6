import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { sum } from '../../core/numeric/statistics.ts';
import { version } from '../../core/version.ts';
import { liveWorkers } from './protocol.ts';
import type { Store } from './store.ts';

const POLL_MILLISECONDS = 250;
const POLLS_PER_SECOND = 1000 / POLL_MILLISECONDS;
const MAX_SILENT_SECONDS = 30;

interface Watched {
  readonly redis: Redis;
  readonly connections: readonly Redis[];
  readonly safeUrl: string;
  readonly patienceSeconds: number;
  readonly signal: AbortSignal;
}

export const lostQueue = (safeUrl: string) =>
  new Error(`Lost the queue at ${safeUrl}. Check Redis and the network, then run again.`);

/** The threads of all workers of this version, as soon as there are any. */
export async function awaitWorkers({ redis, safeUrl, patienceSeconds, signal }: Watched): Promise<number> {
  for (let polls = 0; ; polls++) {
    const workers = await liveWorkers(redis);
    const threads = sum(workers.filter((worker) => worker.version === version).map((worker) => worker.threads));
    if (threads > 0) return threads;
    if (polls >= patienceSeconds * POLLS_PER_SECOND) {
      const others = [...new Set(workers.map((worker) => worker.version))].join(' and ');
      throw new Error(
        others
          ? `The workers on ${safeUrl} run treecast ${others}, but this is ${version}. Install one version everywhere.`
          : `No worker is on the queue at ${safeUrl}. Start one with \`serveQueue()\`.`,
      );
    }
    await sleep(POLL_MILLISECONDS, undefined, { signal });
  }
}

/** Renews the store and counts the workers, until the signal or until there is no store or no worker. */
async function renewLease(watched: Watched, store: Store, onThreads: (threads: number) => void): Promise<never> {
  for (;;) {
    await sleep(1000, undefined, { signal: watched.signal });
    if (!(await store.renew())) throw lostQueue(watched.safeUrl);
    onThreads(await awaitWorkers(watched));
  }
}

/**
 * Pings each second, which also keeps a hosted server's gateway from closing the connection as idle. Silence is counted
 * in ticks, not by the clock, so that a long computation here does not look like a dead server.
 */
async function heartbeat(redis: Redis, { safeUrl, signal }: Watched): Promise<never> {
  let lastTraffic = '';
  for (let silentTicks = 0; silentTicks < MAX_SILENT_SECONDS; ) {
    redis.ping().catch(() => {});
    await sleep(1000, undefined, { signal });
    // Any bytes count, since the answer to a ping may wait behind a long transfer.
    const traffic = redis.status === 'ready' ? `${redis.stream.localPort}:${redis.stream.bytesRead}` : lastTraffic;
    silentTicks = traffic === lastTraffic ? silentTicks + 1 : 0;
    lastTraffic = traffic;
  }
  throw lostQueue(safeUrl);
}

/** Rejects as soon as waiting for a job could mean waiting for ever. */
export function watchQueue(watched: Watched, store: Store, onThreads: (threads: number) => void): Promise<never> {
  const heartbeats = watched.connections.map((redis) => heartbeat(redis, watched));
  return Promise.race([renewLease(watched, store, onThreads), ...heartbeats]);
}
