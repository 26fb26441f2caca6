import { expect, test } from 'vitest';
import { newControlBlock, runShards } from '../../src/core/thread-team.ts';

test.each([1, 2, 7])(
  'a leader alone works on each of %i shards once in every step, and finishes each step',
  (count) => {
    const signals = newControlBlock(count);
    const done = [];
    const hand = { work: (shard) => done.push(shard), finish: () => done.push('finish') };
    runShards(signals, hand);
    runShards(signals, hand);
    const step = [...Array(count).keys(), 'finish'];
    expect(done).toEqual([...step, ...step]);
  },
);
