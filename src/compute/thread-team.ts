/*
 * Some fits take thousands of steps of under a millisecond each, too short to send as tasks. So threads meet in shared
 * memory: the first to arrive leads, posts each step, and works through its shards along with whoever else has come.
 * Nobody waits for a thread that has not arrived, so a busy pool only makes the crew smaller.
 */
import { sharedArray } from '../numeric/shared-array.ts';
import type { Executor, Task } from './executor.ts';

const ARRIVED = 0;
const UNCLAIMED = 1;
const UNFINISHED = 2;
const SHUT_DOWN = 3;
/** From here on, 1 for each shard that waits to be worked on. */
const SHARDS = 4;
const GOLDEN_RATIO = 0.618;
/** Going to sleep and waking takes longer than most waits. */
const SPINS = 20_000;
const SLEEP_MILLISECONDS = 20;

export type ControlBlock = Int32Array;

export const newControlBlock = (shardCount: number): ControlBlock => sharedArray(Int32Array, SHARDS + shardCount);

/** Numbers the threads in their order of arrival. The leader is 0. */
const arrive = (control: ControlBlock): number => Atomics.add(control, ARRIVED, 1);

function shutDown(control: ControlBlock): void {
  Atomics.store(control, SHUT_DOWN, 1);
  Atomics.notify(control, UNCLAIMED);
}

/** False if the crew is dismissed first. */
function waitUntil(control: ControlBlock, index: number, isReady: (value: number) => boolean): boolean {
  for (let spin = 0; Atomics.load(control, SHUT_DOWN) === 0; spin++) {
    const value = Atomics.load(control, index);
    if (isReady(value)) return true;
    if (spin > SPINS) Atomics.wait(control, index, value, SLEEP_MILLISECONDS);
  }
  return false;
}

/** A thread's part in the posted step. */
export interface ShardWorker {
  work(shard: number): void;
  /** Called after its last shard, before the leader moves on. */
  finish(): void;
}

/**
 * Threads set out in pairs, back to back, each pair from its own place in the ring of shards. So each meets much the
 * same shards in every step, and finds them in its own cache.
 */
function claimShards(control: ControlBlock, thread: number, worker: ShardWorker): void {
  const shardCount = control.length - SHARDS;
  const stride = thread % 2 === 0 ? 1 : shardCount - 1;
  let shard = (Math.floor((thread >> 1) * GOLDEN_RATIO * shardCount) + (thread % 2) * stride) % shardCount;
  let taken = 0;
  for (; Atomics.sub(control, UNCLAIMED, 1) > 0; taken++) {
    while (Atomics.exchange(control, SHARDS + shard, 0) === 0) shard = (shard + stride) % shardCount;
    worker.work(shard);
    shard = (shard + stride) % shardCount;
  }
  if (taken === 0) return;
  worker.finish();
  if (Atomics.sub(control, UNFINISHED, taken) === taken) Atomics.notify(control, UNFINISHED);
}

const isZero = (value: number) => value === 0;
const isPositive = (value: number) => value > 0;

/** Has every shard worked on once, by any thread. */
export function runShards(control: ControlBlock, worker: ShardWorker): void {
  const shardCount = control.length - SHARDS;
  control.fill(1, SHARDS);
  Atomics.store(control, UNFINISHED, shardCount);
  Atomics.store(control, UNCLAIMED, shardCount);
  Atomics.notify(control, UNCLAIMED);
  claimShards(control, 0, worker);
  if (!waitUntil(control, UNFINISHED, isZero)) throw new Error('The fit was stopped.');
}

function followLeader(control: ControlBlock, thread: number, worker: ShardWorker): void {
  while (waitUntil(control, UNCLAIMED, isPositive)) claimShards(control, thread, worker);
}

/** One thread's part in a crew's task. The first to arrive leads, and only it returns the result. */
export async function joinTeam<Worker extends ShardWorker, Result>(
  control: ControlBlock,
  workerOf: (thread: number) => Worker,
  runLeader: (worker: Worker) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const thread = arrive(control);
  if (thread > 0) return void followLeader(control, thread, workerOf(thread));
  const result = await runLeader(workerOf(thread));
  shutDown(control);
  return result;
}

/** Starts a task that calls `takePart` on several threads, and gives the leader's result. */
export async function runTeam<Job, Result>(
  executor: Executor,
  task: Task<Job, Result | undefined>,
  job: Job,
  { control, threads }: { control: ControlBlock; threads: number },
): Promise<Result> {
  const parts = Array.from({ length: threads }, () => executor.run(task, job));
  // A thread that fails or is stopped must not leave the others waiting for it.
  const results = await Promise.all(parts).finally(() => shutDown(control));
  return results.find((result) => result !== undefined) as Result;
}
