import { expect, test } from 'vitest';
import { lead, newSignals } from '../../src/compute/crew.ts';

test.each([1, 2, 7])(
  'a leader alone works on each of %i shards once in every step, and finishes each step',
  (count) => {
    const signals = newSignals(count);
    const done = [];
    const hand = { work: (shard) => done.push(shard), finish: () => done.push('finish') };
    lead(signals, hand);
    lead(signals, hand);
    const step = [...Array(count).keys(), 'finish'];
    expect(done).toEqual([...step, ...step]);
  },
);
