import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Task } from '../../core/executor.ts';
import { version } from '../../core/version.ts';
import { priceTasks } from '../../io/prices/read-files.ts';
import { replyTo } from '../tasks.ts';
import { pooledExecutor, type TaskReply, type TaskRequest } from '../threads.ts';
import { connect, loadQueueLibraries, parseQueueUrl } from './connection.ts';
import {
  channelOf,
  deregisterWorker,
  type JobData,
  type JobOutcome,
  KEY_PREFIX,
  QUEUE_NAME,
  registerWorker,
} from './protocol.ts';
import { requestReceiver } from './requests.ts';
import { Store } from './store.ts';

const HEARTBEAT_MILLISECONDS = 2000;
/** A job whose worker has been silent this long goes to another. */
const LOCK_MILLISECONDS = 10_000;
const MAX_LOST_WORKERS = 3;

interface ServingOptions {
  readonly threads?: number;
  /** Stops the worker at once. Other workers redo the jobs that it had. */
  readonly signal: AbortSignal;
  readonly log?: (message: string) => void;
}

async function perform({ name, input }: TaskRequest, threads: number, signal: AbortSignal): Promise<TaskReply> {
  if (priceTasks.some((task) => task.name === name)) throw new Error("A queue's workers read no files.");
  return replyTo(() => pooledExecutor(threads, signal).run({ name } as Task<unknown, unknown>, input));
}

async function outcomeOf(job: Job<JobData>, client: Client, threads: number): Promise<JobOutcome> {
  const { request } = job.data;
  if (job.stalledCounter >= MAX_LOST_WORKERS) {
    return { job: request.name, failure: `${MAX_LOST_WORKERS} of them died on one job. Check their memory.` };
  }
  try {
    const reply = await client.receive(request, (task) => perform(task, threads, client.cancellation.signal));
    return { job: request.name, reply: await client.store.put(randomUUID(), reply) };
  } catch (error) {
    return { job: request.name, failure: (error as Error).message };
  }
}

/** Runs the queue's jobs on threads until the signal. It outlasts restarts of Redis. */
export async function serveQueue(
  url: string,
  { threads: wanted, signal, log = () => {} }: ServingOptions,
): Promise<void> {
  const address = parseQueueUrl(url);
  const threads = pooledExecutor(wanted).slots;
  const { Worker } = await loadQueueLibraries();
  // Data has a connection of its own, so that a long transfer never delays the renewal of a lock.
  const control = await connect(address, { reconnects: true });
  const data = control.duplicate().on('error', () => {});
  const clients = clientRegistry(control, data);
  const entry = { id: randomUUID(), version, threads };

  async function handle(job: Job<JobData>): Promise<void> {
    const client = await clients.find(job.data.client);
    if (!client) return;
    const outcome = await outcomeOf(job, client, threads);
    const listeners = await data.publish(channelOf(job.data.client), JSON.stringify(outcome));
    if (listeners === 0) await client.store.clear();
  }

  let lastProblem = '';
  const report = ({ message }: Error) => {
    if (message !== lastProblem && !signal.aborted) log(`Trouble with ${address.safeUrl}: ${message}. Trying again.`);
    lastProblem = message;
  };
  const worker = new Worker(QUEUE_NAME, handle, {
    connection: control,
    prefix: KEY_PREFIX,
    concurrency: threads,
    lockDuration: LOCK_MILLISECONDS,
    stalledInterval: HEARTBEAT_MILLISECONDS,
    // BullMQ would fail such a job without telling its client, so `outcomeOf` does the counting.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
  }).on('error', report);
  const heartbeat = () => Promise.all([registerWorker(control, entry), clients.sweep()]).catch(report);
  const heartbeatTimer = setInterval(() => control.status === 'ready' && heartbeat(), HEARTBEAT_MILLISECONDS);
  await heartbeat();
  log(`treecast ${version} is taking jobs from ${address.safeUrl}, ${threads} at a time. Stop it with Ctrl-C.`);

  if (!signal.aborted) await once(signal, 'abort');
  clearInterval(heartbeatTimer);
  await Promise.race([
    Promise.allSettled([deregisterWorker(control, entry), worker.close(true)]),
    sleep(HEARTBEAT_MILLISECONDS, 0, { ref: false }),
  ]);
  // Disconnecting first keeps the jobs that are cut short from being reported as failed, or marked as done.
  control.disconnect();
  data.disconnect();
  clients.abortAll();
}

interface Client {
  readonly store: Store;
  readonly receive: ReturnType<typeof requestReceiver>;
  /** Stops the threads that work for it. */
  readonly cancellation: AbortController;
}

/** What a worker keeps for each client that it has served, until that client closes or dies. */
function clientRegistry(control: Redis, data: Redis) {
  const clients = new Map<string, Client>();

  async function forgetIfGone(id: string, { store, cancellation }: Client): Promise<void> {
    const [, listeners] = await control.pubsub('NUMSUB', channelOf(id));
    if (listeners !== 0) return;
    clients.delete(id);
    cancellation.abort();
    await store.clear();
  }

  return {
    /** Undefined when it has gone. */
    async find(id: string): Promise<Client | undefined> {
      const store = new Store(data, id);
      const client = clients.get(id) ?? { store, receive: requestReceiver(store), cancellation: new AbortController() };
      clients.set(id, client);
      await forgetIfGone(id, client);
      return client.cancellation.signal.aborted ? undefined : client;
    },
    sweep: () => Promise.all([...clients].map(([id, client]) => forgetIfGone(id, client))),
    abortAll() {
      for (const { cancellation } of clients.values()) cancellation.abort();
    },
  };
}
