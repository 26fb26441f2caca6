import { expect, test } from 'vitest';
import { newControlBlock, runShards } from '../../src/core/thread-team.ts';

test.each([1, 2, 7])('a leader alone works on each of %i shards once in every step, or on fewer if asked', (count) => {
  const control = newControlBlock(count);
  const done = [];
  const worker = { work: (shard) => done.push(shard) };
  runShards(control, worker);
  runShards(control, worker, 1);
  runShards(control, worker);
  const step = [...Array(count).keys()];
  expect(done).toEqual([...step, 0, ...step]);
});
