/*
 * A thread team, for fits with thousands of steps of under a millisecond each, too short to send as tasks. Threads
 * coordinate through a control block in shared memory: the first to arrive leads and posts each step, and all claim its
 * shards. Nobody waits for a thread that has not arrived, so a busy pool only makes the team smaller.
 */

import type { Executor, Task } from './executor.ts';
import { sharedArray } from './numeric/arrays.ts';

const ARRIVED = 0;
const UNCLAIMED = 1;
const UNFINISHED = 2;
const SHUT_DOWN = 3;
const SHARD_COUNT = 4;
/** From here on, 1 for each shard that waits to be worked on. */
const SHARDS = 5;
const GOLDEN_RATIO = 0.618;
/** Going to sleep and waking takes longer than most waits. */
const SPINS = 20_000;
const SLEEP_MILLISECONDS = 20;

export type ControlBlock = Int32Array;

export const newControlBlock = (shardCount: number): ControlBlock => sharedArray(Int32Array, SHARDS + shardCount);

function shutDown(control: ControlBlock): void {
  Atomics.store(control, SHUT_DOWN, 1);
  Atomics.notify(control, UNCLAIMED);
}

/** False if the team shuts down first. */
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
}

/**
 * Cache affinity: thread 2k starts at shard k · 0.618 · shardCount and claims upwards, and thread 2k + 1 starts just
 * below it and claims downwards, both wrapping round. So each thread gets much the same shards in every step.
 */
function claimShards(control: ControlBlock, thread: number, worker: ShardWorker): void {
  if (Atomics.sub(control, UNCLAIMED, 1) <= 0) return;
  // Only now is it certain which step this is, since a step lasts until its claims are finished.
  const shardCount = control[SHARD_COUNT];
  const stride = thread % 2 === 0 ? 1 : shardCount - 1;
  let shard = (Math.floor((thread >> 1) * GOLDEN_RATIO * shardCount) + (thread % 2) * stride) % shardCount;
  let taken = 0;
  do {
    while (Atomics.exchange(control, SHARDS + shard, 0) === 0) shard = (shard + stride) % shardCount;
    worker.work(shard);
    shard = (shard + stride) % shardCount;
    taken++;
  } while (Atomics.sub(control, UNCLAIMED, 1) > 0);
  if (Atomics.sub(control, UNFINISHED, taken) === taken) Atomics.notify(control, UNFINISHED);
}

const isZero = (value: number) => value === 0;
const isPositive = (value: number) => value > 0;

/** Has each shard worked on once, by any thread. A step may have fewer shards than the control block has room for. */
export function runShards(control: ControlBlock, worker: ShardWorker, shardCount = control.length - SHARDS): void {
  control[SHARD_COUNT] = shardCount;
  control.fill(1, SHARDS, SHARDS + shardCount);
  Atomics.store(control, UNFINISHED, shardCount);
  Atomics.store(control, UNCLAIMED, shardCount);
  Atomics.notify(control, UNCLAIMED);
  claimShards(control, 0, worker);
  if (!waitUntil(control, UNFINISHED, isZero)) throw new Error('The fit was stopped.');
}

export type TeamTask<Job, Result> = Task<{ job: Job; control: ControlBlock }, Result | undefined>;

/**
 * A task for `runTeam`. Every thread makes its own worker. The first to arrive also runs `lead`, in which each call of
 * `step` has the team work on every shard once.
 */
export function teamTask<Job, Worker extends ShardWorker, Result>(
  name: string,
  workerOf: (job: Job) => Worker,
  lead: (job: Job, step: (shardCount?: number) => void, worker: Worker) => Result | Promise<Result>,
): TeamTask<Job, Result> {
  return {
    name,
    async run({ job, control }) {
      const thread = Atomics.add(control, ARRIVED, 1);
      const worker = workerOf(job);
      while (thread > 0 && waitUntil(control, UNCLAIMED, isPositive)) claimShards(control, thread, worker);
      const result = thread === 0 ? await lead(job, (count) => runShards(control, worker, count), worker) : undefined;
      shutDown(control);
      return result;
    },
  };
}

/** Starts the task on several threads, and gives the leader's result. */
export async function runTeam<Job, Result>(
  executor: Executor,
  task: TeamTask<Job, Result>,
  job: Job,
  { shardCount, threads }: { shardCount: number; threads: number },
): Promise<Result> {
  const control = newControlBlock(shardCount);
  const parts = Array.from({ length: threads }, () => executor.run(task, { job, control }));
  // A thread that fails or is stopped must not leave the others waiting for it.
  const results = await Promise.all(parts).finally(() => shutDown(control));
  return results.find((result) => result !== undefined) as Result;
}
