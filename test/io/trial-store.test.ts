import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { TrialStore } from '../../src/io/results/trial-store.ts';
import { scratchFolder } from '../support/scratch.ts';

const trial = { returns: Float32Array.of(0.01, -0.02), score: NaN };
const work = () => vi.fn(async () => trial);

test('a trial is done once, and comes back whole to another process, however its options were ordered', async () => {
  const [workspace, once] = [scratchFolder(), work()];
  await new TrialStore(workspace, 'abc').log(null).remember({ a: 1, b: 2 }, 'full', once);
  expect(await new TrialStore(workspace, 'abc').log(null).remember({ b: 2, a: 1 }, 'full', once)).toEqual(trial);
  expect(once).toHaveBeenCalledTimes(1);
  expect(await new TrialStore(workspace, 'other prices').count()).toBe(0);
});

test('stages and versions of one candidate are worked out apart but count once; another setting counts again', async () => {
  const [store, each] = [new TrialStore(scratchFolder(), 'abc'), work()];
  await store.log('2020', 'v1').remember({ a: 1 }, 'short', each);
  await store.log('2020', 'v1').remember({ a: 1 }, 'full', each);
  await store.log('2020', 'v2').remember({ a: 1 }, 'full', each);
  expect([each.mock.calls.length, await store.count()]).toEqual([3, 1]);
  await store.log('2021', 'v2').remember({ a: 1 }, 'full', each);
  expect(await store.count()).toBe(2);
});

test('a damaged trial is done again, and a half-written one is not counted', async () => {
  const [store, each] = [new TrialStore(scratchFolder(), 'abc'), work()];
  await store.log(null).remember({}, 'full', each);
  const path = join(store.folder, readdirSync(store.folder, { recursive: true })[1]);
  truncateSync(path, 40);
  writeFileSync(`${path.slice(0, -12)}fff-ffffffff.1234`, '');
  expect(await store.log(null).remember({}, 'full', each)).toEqual(trial);
  expect([each.mock.calls.length, await store.count()]).toEqual([2, 1]);
});

test('where nothing can be written, trials still run and count', async () => {
  const file = join(scratchFolder(), 'file');
  writeFileSync(file, '');
  const store = new TrialStore(file, 'abc');
  expect(await store.log(null).remember({}, 'full', work())).toEqual(trial);
  expect(await store.count()).toBe(1);
});
