import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { anotherDimension } from '../../src/cli/commands/search.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { QUEUE_NAME } from '../../src/runtime/queue/protocol.ts';
import { treecast } from '../support/cli.ts';
import { hasProgram } from '../support/needs.ts';
import { priceFolder } from '../support/prices.ts';
import { startRedis, startWorker } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';

const prices = priceFolder(simulatePrices({ stocks: 2, bars: 1300 }));
const config = join(scratchFolder(), 'study.yaml');
writeFileSync(
  config,
  'features: [return_5, return_20, volume_5]\nlearner: { kind: extra-trees, trees: 5, minLeaf: 20 }',
);

const search = (words, cwd = scratchFolder()) => treecast([...words.split(' '), prices, '--config', config], { cwd });
const TUNE =
  'tune --json --method genetic --trials 18 --population 6 --try learner.minLeaf=2..200:log --try label.horizon=5,10';
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

async function resultOf(finishing) {
  const { status, stdout, stderr } = await finishing;
  expect(status, stderr).toBe(0);
  const { folder, createdAt, ...result } = JSON.parse(stdout);
  return result;
}

function storedTrials(cwd) {
  const store = join(cwd, 'runs/.treecast-trials');
  const names = readdirSync(store, { recursive: true }).filter((name) => /-[0-9a-f]{8}$/.test(name));
  return names.map((name) => `${name} ${statSync(join(store, name)).mtimeMs}`);
}

let local: unknown;
beforeAll(async () => {
  local = await resultOf(search(TUNE));
});

test('--try reads choices, and ranges that are whole unless an end has a decimal point', () => {
  expect(anotherDimension('a=1, true,none,top-k')).toEqual({ a: [1, true, null, 'top-k'] });
  expect(anotherDimension('a=5..500:log').a).toEqual({ from: 5, to: 500, log: true, whole: true });
  expect(anotherDimension('a=-0.1..1', { b: [1] })).toEqual({
    b: [1],
    a: { from: -0.1, to: 1, log: false, whole: false },
  });
  expect(() => anotherDimension('a=')).toThrow('Write it like');
});

test('compare prints its final test, then its leaderboard and failures, and writes its folder', async () => {
  const cwd = scratchFolder();
  const { stdout } = await search('compare --learners naive-bayes,ridge-regression --out board', cwd);
  expect(stdout).toMatch(/Bayes +\d\d\.\d% \(\d\d\.\d% to \d\d\.\d%\)/);
  expect(stdout).toMatch(
    /winner's final test[\s\S]*Baseline +33\.3%[\s\S]*Could not be fitted[\s\S]*Report: board.report\.html/,
  );
  expect(readdirSync(join(cwd, 'board'))).toEqual([
    '.treecast-files.json',
    'document.json',
    'report.html',
    'search.json',
    'study.yaml',
  ]);
  const record = JSON.parse(readFileSync(join(cwd, 'board/document.json'), 'utf8'));
  expect(record).toMatchObject({
    format: 1,
    command: 'compare',
    document: { title: expect.stringMatching(/^Learners compared: \w+, \w+$/) },
  });
});

test('a mistyped method is bad input', async () => {
  expect(await search('select --method subset')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('subsets'),
  });
});

test('after a kill, two processes resume one search at once with no trial lost, redone or counted twice', async () => {
  const cwd = scratchFolder();
  const doomed = search(TUNE, cwd);
  await eventually(() => expect(storedTrials(cwd).length).toBeGreaterThan(3));
  doomed.child.kill('SIGKILL');
  expect((await doomed).stdout).toBe('');
  const before = storedTrials(cwd);
  expect(await Promise.all([resultOf(search(TUNE, cwd)), resultOf(search(TUNE, cwd))])).toEqual([local, local]);
  expect(storedTrials(cwd)).toEqual(expect.arrayContaining(before));
});

describe.runIf(hasProgram('redis-server'))('on a cluster', () => {
  test('with one of two workers killed midway, tune and select equal the local results exactly', async () => {
    const { url } = await startRedis();
    const redis = new Redis(url);
    onTestFinished(() => redis.disconnect());
    const workers = await Promise.all([startWorker(url), startWorker(url)]);
    const [doomed, survivor] = workers.map(({ child }) => child);
    const activeJobs = () => redis.llen(`treecast:${QUEUE_NAME}:active`);
    const tuning = resultOf(search(`${TUNE} --queue ${url}`));
    // Both are frozen for each look, so with more jobs under way than one can hold, the doomed one dies holding one.
    await eventually(async () => {
      for (const child of [doomed, survivor]) child.kill('SIGSTOP');
      const active = await activeJobs();
      doomed.kill(active > 1 ? 'SIGKILL' : 'SIGCONT');
      survivor.kill('SIGCONT');
      expect(active).toBeGreaterThan(1);
    });
    expect(await tuning).toEqual(local);

    const select = 'select --json --method subsets,permutation --trials 5';
    const [here, there] = await Promise.all([resultOf(search(select)), resultOf(search(`${select} --queue ${url}`))]);
    const untimed = ({ finalists, ...rest }) => [rest, finalists.map(({ fitSeconds, ...finalist }) => finalist)];
    expect(untimed(there)).toEqual(untimed(here));
  });
});
