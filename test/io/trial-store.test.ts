import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, truncateSync, writeFileSync } from 'node:fs';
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

test('a trial that names a file is the same one after its project moves, and another file is another trial', async () => {
  const [root, each] = [scratchFolder(), work()];
  const tryIn = async (project, file) => {
    const store = new TrialStore(join(root, project, 'runs'), 'abc');
    await store.log(null).remember({ data: { series: [join(root, project, file)] } }, 'full', each);
    return store.count();
  };
  await tryIn('old', 'a/DAX.csv');
  renameSync(join(root, 'old'), join(root, 'new'));
  expect([await tryIn('new', 'a/DAX.csv'), await tryIn('new', 'b/DAX.csv')]).toEqual([1, 2]);
  expect(each).toHaveBeenCalledTimes(2);
});

test('a trial that the first release stored under an absolute path is not counted again', async () => {
  const root = scratchFolder();
  const [store, candidate] = [new TrialStore(join(root, 'runs'), 'abc'), { sectors: join(root, 'sectors.csv') }];
  const hash = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);
  const key = hash([hash(null), candidate]);
  mkdirSync(join(store.folder, key.slice(0, 2)), { recursive: true });
  writeFileSync(join(store.folder, key.slice(0, 2), `${key}-00000000`), '');
  await store.log(null).remember(candidate, 'full', work());
  expect(await store.count()).toBe(1);
});
