import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import type { Executor } from '../../core/executor.ts';
import { outputOf, type TaskReply } from '../threads.ts';
import { connect, loadQueueLibraries, parseQueueUrl, type QueueAddress } from './connection.ts';
import { channelOf, type JobData, type JobOutcome, KEY_PREFIX, type Parcel, QUEUE_NAME } from './protocol.ts';
import { requestSender } from './requests.ts';
import { Store } from './store.ts';
import { awaitWorkers, lostQueue, watchQueue } from './watch.ts';

const CLEANUP_MILLISECONDS = 2000;

export interface QueueOptions {
  /** Closes the executor; its jobs then reject with the signal's reason. */
  readonly signal?: AbortSignal;
  /** How long to go without a worker before failing. Default: 15. */
  readonly patienceSeconds?: number;
}

export interface QueueExecutor extends Executor {
  /** Drops unfinished jobs, removes this client's data from Redis and lets the process exit. */
  close(): Promise<void>;
}

/**
 * The first two reopen when Redis closes them as idle. Redis never does that to the subscriber, which must not
 * reopen: an outcome published in the gap would be lost, and its job awaited for ever.
 */
async function openConnections(address: QueueAddress): Promise<[control: Redis, data: Redis, subscriber: Redis]> {
  const opened: Redis[] = [];
  try {
    for (const reconnects of [true, true, false]) opened.push(await connect(address, { reconnects }));
    return opened as [Redis, Redis, Redis];
  } catch (error) {
    for (const redis of opened) redis.disconnect();
    throw error;
  }
}

/** Settles as `work` does, unless the signal comes first. */
function unlessAborted<Value>(signal: AbortSignal, work: () => Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal.addEventListener('abort', stop);
    work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', stop));
  });
}

/** Hands tasks to the `treecast worker`s on a Redis or Valkey server. It resolves once a worker is there. */
export async function queueExecutor(url: string, options: QueueOptions = {}): Promise<QueueExecutor> {
  const address = parseQueueUrl(url);
  const { Queue } = await loadQueueLibraries();
  const connections = await openConnections(address);
  const [control, data, subscriber] = connections;
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, options.signal ?? ending.signal]);
  setMaxListeners(0, signal);
  const fail = (error: unknown) => ending.abort(error);
  subscriber.once('close', () => fail(lostQueue(address.safeUrl)));

  const client = randomUUID();
  const store = new Store(data, client);
  const send = requestSender(store);
  const waiting = new Map<string, (outcome: JobOutcome) => void>();
  const queue = new Queue<JobData>(QUEUE_NAME, {
    connection: control,
    prefix: KEY_PREFIX,
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    streams: { events: { maxLen: 100 } },
  });
  // These are errors of the connection, which reopens. If it cannot, `watchQueue` fails the run.
  queue.on('error', () => {});

  subscriber.on('message', (_channel, message) => {
    const outcome: JobOutcome = JSON.parse(message);
    const deliver = waiting.get(outcome.job);
    waiting.delete(outcome.job);
    if (deliver) deliver(outcome);
    // A worker that was wrongly taken for dead has finished the job too.
    else if ('reply' in outcome) store.remove(outcome.reply).catch(fail);
  });

  async function submit(request: Parcel): Promise<TaskReply> {
    const [outcome] = await Promise.all([
      new Promise<JobOutcome>((deliver) => waiting.set(request.name, deliver)),
      queue.add('task', { client, request }, { jobId: request.name }),
    ]);
    if ('failure' in outcome) throw new Error(`A worker failed: ${outcome.failure}`);
    return store.get<TaskReply>(outcome.reply).finally(() => store.remove(outcome.reply));
  }

  async function shutDown(): Promise<void> {
    subscriber.disconnect();
    const removals = [...waiting.keys()].map((job) => queue.remove(job));
    // Quitting straight after the clearing keeps an upload that is under way from starting the store again.
    const cleanup = Promise.allSettled([store.clear(), data.quit(), ...removals]);
    await Promise.race([cleanup, sleep(CLEANUP_MILLISECONDS, undefined, { ref: false })]);
    control.disconnect();
    data.disconnect();
  }

  const closed = unlessAborted(signal, () => new Promise<void>(() => {})).catch(shutDown);
  const { patienceSeconds = 15 } = options;
  const watched = { redis: control, connections, safeUrl: address.safeUrl, patienceSeconds, signal };
  let slots = await unlessAborted(signal, async () => {
    // The store must exist from the start, so that its loss can be noticed.
    await Promise.all([subscriber.subscribe(channelOf(client)), store.put('opened', true)]);
    return awaitWorkers(watched);
  }).catch(async (error) => {
    fail(error);
    await closed;
    throw error;
  });
  watchQueue(watched, new Store(control, client), (threads) => {
    slots = threads;
  }).catch(fail);

  return {
    get slots() {
      return slots;
    },
    sharesMemory: false,
    run: async ({ name }, input) => outputOf(await unlessAborted(signal, () => send({ name, input }, submit))),
    close() {
      fail(new Error('The queue executor is closed.'));
      return closed;
    },
  };
}
