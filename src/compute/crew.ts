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
const DISMISSED = 3;
/** From here on, 1 for each shard that waits to be worked on. */
const SHARDS = 4;
const GOLDEN_RATIO = 0.618;
/** Going to sleep and waking takes longer than most waits. */
const SPINS = 20_000;
const NAP_MILLISECONDS = 20;

export type Signals = Int32Array;

export const newSignals = (shardCount: number): Signals => sharedArray(Int32Array, SHARDS + shardCount);

/** Numbers the threads in their order of arrival. The leader is 0. */
const arrive = (signals: Signals): number => Atomics.add(signals, ARRIVED, 1);

function dismiss(signals: Signals): void {
  Atomics.store(signals, DISMISSED, 1);
  Atomics.notify(signals, UNCLAIMED);
}

/** False if the crew is dismissed first. */
function waitUntil(signals: Signals, index: number, isReady: (value: number) => boolean): boolean {
  for (let spin = 0; Atomics.load(signals, DISMISSED) === 0; spin++) {
    const value = Atomics.load(signals, index);
    if (isReady(value)) return true;
    if (spin > SPINS) Atomics.wait(signals, index, value, NAP_MILLISECONDS);
  }
  return false;
}

/** A thread's part in the posted step. */
export interface Hand {
  work(shard: number): void;
  /** Called after its last shard, before the leader moves on. */
  finish(): void;
}

/**
 * Threads set out in pairs, back to back, each pair from its own place in the ring of shards. So each meets much the
 * same shards in every step, and finds them in its own cache.
 */
function takeShards(signals: Signals, thread: number, hand: Hand): void {
  const shardCount = signals.length - SHARDS;
  const stride = thread % 2 === 0 ? 1 : shardCount - 1;
  let shard = (Math.floor((thread >> 1) * GOLDEN_RATIO * shardCount) + (thread % 2) * stride) % shardCount;
  let taken = 0;
  for (; Atomics.sub(signals, UNCLAIMED, 1) > 0; taken++) {
    while (Atomics.exchange(signals, SHARDS + shard, 0) === 0) shard = (shard + stride) % shardCount;
    hand.work(shard);
    shard = (shard + stride) % shardCount;
  }
  if (taken === 0) return;
  hand.finish();
  if (Atomics.sub(signals, UNFINISHED, taken) === taken) Atomics.notify(signals, UNFINISHED);
}

const isZero = (value: number) => value === 0;
const isPositive = (value: number) => value > 0;

/** Has every shard worked on once, by any thread. */
export function lead(signals: Signals, hand: Hand): void {
  const shardCount = signals.length - SHARDS;
  signals.fill(1, SHARDS);
  Atomics.store(signals, UNFINISHED, shardCount);
  Atomics.store(signals, UNCLAIMED, shardCount);
  Atomics.notify(signals, UNCLAIMED);
  takeShards(signals, 0, hand);
  if (!waitUntil(signals, UNFINISHED, isZero)) throw new Error('The fit was stopped.');
}

function help(signals: Signals, thread: number, hand: Hand): void {
  while (waitUntil(signals, UNCLAIMED, isPositive)) takeShards(signals, thread, hand);
}

/** One thread's part in a crew's task. The first to arrive leads, and only it returns the result. */
export async function takePart<OwnHand extends Hand, Result>(
  signals: Signals,
  handOf: (thread: number) => OwnHand,
  leadWith: (hand: OwnHand) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const thread = arrive(signals);
  if (thread > 0) return void help(signals, thread, handOf(thread));
  const result = await leadWith(handOf(thread));
  dismiss(signals);
  return result;
}

/** Starts a task that calls `takePart` on several threads, and gives the leader's result. */
export async function runCrew<Job, Result>(
  executor: Executor,
  task: Task<Job, Result | undefined>,
  job: Job,
  { signals, threads }: { signals: Signals; threads: number },
): Promise<Result> {
  const parts = Array.from({ length: threads }, () => executor.run(task, job));
  // A thread that fails or is stopped must not leave the others waiting for it.
  const results = await Promise.all(parts).finally(() => dismiss(signals));
  return results.find((result) => result !== undefined) as Result;
}
