import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compare, readStudy, run, select, simulatePrices, tune } from '../../dist/index.js';
import { inline } from '../../src/core/executor.ts';
import { withOtherFuture } from '../support/market.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const shape = { stocks: 3, bars: 1300 };
const histories = simulatePrices(shape);
const study = {
  prices: priceFolder(histories),
  features: ['return_5', 'return_20', 'from_low_20', 'volume_5'],
  learner: { kind: 'extra-trees', trees: 4, minLeaf: 30 },
  testFrom: '2004-01-05',
};
const fresh = (workspace = scratchFolder(), name = 'out') => ({ out: join(workspace, name), executor: inline });
const untimed = (value) =>
  JSON.parse(JSON.stringify(value, (key, part) => (/fitSeconds|createdAt/.test(key) ? 0 : part)));
const searchOnly = ({
  record: { finalTest, verdict, findings, forecast, backtest, pricesHash, warnings, study, ...rest },
}) => untimed(rest);

const space = { 'label.horizon': [5, 10], 'learner.minLeaf': { from: 5, to: 99, whole: true } };
const searches = {
  compare: (config, options) => compare(config, { learners: ['qda', 'naive-bayes'], ...options }),
  tune: (config, options) =>
    tune(config, { space, mask: true, method: 'genetic', trials: 8, population: 4, ...options }),
  select: (config, options) => select(config, { trials: 8, most: 2, ...options }),
};

describe.each(Object.keys(searches))('%s', (name) => {
  const search = searches[name];
  const workspace = scratchFolder();
  let cached: unknown;
  const first = () => {
    cached ??= search(study, fresh(workspace));
    return cached;
  };

  test('replacing the prices of the final test changes no trial, but changes the reported score', async () => {
    const others = simulatePrices({ ...shape, seed: 9 });
    const prices = priceFolder(withOtherFuture(histories, others, Date.parse('2004-01-04')));
    const [real, other] = [await first(), await search({ ...study, prices }, fresh())];
    expect(searchOnly(other)).toEqual(searchOnly(real));
    expect(other.record.finalTest.scores.skill.estimate).not.toBe(real.record.finalTest.scores.skill.estimate);
  });

  test('threads change nothing', async () => {
    const threaded = await search(study, { ...fresh(), executor: undefined, threads: 2 });
    expect(untimed(threaded.record)).toEqual(untimed((await first()).record));
  });

  test('its study.yaml repeats the final test in `run`, and is no new trial', async () => {
    const { folder, record } = await first();
    const rerun = await run(await readStudy(join(folder, 'study.yaml')), fresh(workspace, 'rerun'));
    const { trials, findings, forecast, backtest } = record;
    expect(rerun.summary).toMatchObject({ trials, findings, forecast, backtest });
    expect(rerun.summary.folds[0].testFrom).toBe('2004-01-05');
    expect(findings.direction.confidence).toBe(1 - 0.05 / trials);
  });

  test('a split that leaks is flagged in the result and on the page', async () => {
    const { record, folder } = await search({ ...study, validation: { kind: 'shuffled' } }, fresh());
    expect(record.leaks).toEqual([expect.stringContaining('neighbours')]);
    expect(JSON.parse(readFileSync(join(folder, 'document.json'), 'utf8')).document.leaks).toEqual(record.leaks);
    expect(Object.values(record.verdict)).not.toContain('supported');
  });
});

test("compare ranks Table 1's nine by default, and caps the rows of the quadratic ones", async () => {
  const config = { ...study, learner: undefined };
  const { leaderboard, failures } = (await compare(config, { ...fresh(), folds: 1, rows: 200, quadraticRows: 100 }))
    .record;
  expect(failures).toEqual([]);
  expect(leaderboard).toHaveLength(9);
  const capped = leaderboard.filter(({ rowCap }) => rowCap === 100).map(({ name }) => name);
  expect(capped.sort()).toEqual(['Nearest neighbours', 'Nu-SVC']);
  const scores = leaderboard.map(({ scores }) => scores['balanced-accuracy'].estimate);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
});

test('a learner that fails is listed, and the rest are ranked', async () => {
  const { record } = await compare(study, { ...fresh(), learners: ['ridge-regression', 'qda'] });
  expect(record.failures).toEqual([{ name: 'Ridge regression', message: expect.stringContaining('cannot do') }]);
  expect(record.leaderboard).toHaveLength(2);
});

test("a trial's scores are those of a run of the same study on the same prices", async () => {
  const { record } = await compare(study, { ...fresh(), learners: ['qda'], folds: 99 });
  const config = { ...study, learner: 'qda', testFrom: undefined, data: { to: '2004-01-02' } };
  const { forecast, backtest } = (await run(config, fresh())).summary;
  const { scores } = record.leaderboard.find(({ name }) => name !== "The study's own");
  expect(scores.skill.estimate).toBeCloseTo(forecast.logLossSkill, 2);
  expect(scores['balanced-accuracy'].estimate).toBeCloseTo(forecast.balancedAccuracy, 2);
  expect(scores.sharpe.estimate).toBeCloseTo(backtest.sharpe, 1);
});

test('tune works out features once, and fits once for candidates that differ only in trading', async () => {
  const calls = { feature: 0, fold: 0 };
  const compute = ({ close }) => {
    calls.feature++;
    return close;
  };
  const executor = {
    ...inline,
    run(task, input) {
      calls.fold += Number(task.name === 'fold');
      return inline.run(task, input);
    },
  };
  const callsFor = async (trials) => {
    Object.assign(calls, { feature: 0, fold: 0 });
    const stops = { 'trading.stops.stopLoss': { from: 0.01, to: 0.2 } };
    const plugins = { features: [{ name: 'own', compute }] };
    await tune({ ...study, features: ['own'] }, { ...fresh(), executor, plugins, space: stops, trials });
    return { ...calls };
  };
  expect(await callsFor(10)).toEqual(await callsFor(2));
});

test('with a planted signal, select finds its feature, and the control adds nothing', async () => {
  const prices = priceFolder(simulatePrices({ stocks: 8, bars: 2000, signal: 0.3, clustering: false, marketShare: 0 }));
  const features = ['volume_5', 'return_20', 'close_in_range_5', 'beta'];
  const config = {
    prices,
    features,
    label: { kind: 'direction', horizon: 10 },
    learner: { ...study.learner, trees: 10, minLeaf: 100 },
  };
  const { evidence, selected, finalTest } = (await select(config, { ...fresh(), least: 1 })).record;
  for (const { membership, columns } of Object.values(evidence))
    expect(membership ? membership[1] === Math.max(...membership) : columns[0] === 1).toBe(true);
  expect(selected).toContain('return_20');
  const { control, importances } = evidence.permutation;
  expect(Math.abs(control.mean)).toBeLessThan(importances[1].mean / 20);
  expect(finalTest.scores.direction.low).toBeGreaterThan(0);
});

describe('run', () => {
  test('counts each distinct study on the same prices in a workspace, and an identical rerun gives the same', async () => {
    const workspace = scratchFolder();
    const summaryOf = async (config, name) => (await run(config, fresh(workspace, name))).summary;
    const first = await summaryOf(study, 'a');
    expect(first.trials).toBe(1);
    expect(await summaryOf(study, 'b')).toEqual(first);
    expect((await summaryOf({ ...study, seed: 2 }, 'c')).trials).toBe(2);
    const { findings } = await summaryOf({ ...study, prices: priceFolder(histories) }, 'd');
    expect(findings.direction.confidence).toBe(0.975);
    expect(findings.direction.low).toBeLessThan(first.findings.direction.low);
    expect((await summaryOf({ ...study, data: { from: '2000-06-01' } }, 'e')).trials).toBe(1);
  });

  test('goes on where its trial cannot be stored', async () => {
    const workspace = scratchFolder();
    writeFileSync(join(workspace, '.treecast-trials'), '');
    expect((await run(study, fresh(workspace))).summary.trials).toBe(1);
  });
});

test.each([
  [{ space: { 'learner.minLeef': [1, 2] } }, 'Did you mean "minLeaf"'],
  [{ space: { 'validation.window': [50] } }, '"validation.window" cannot be tuned'],
  [{ space: { 'signal.share': { from: 1, to: 0 } } }, '"from" must be less than "to"'],
  [{ trails: 5 }, 'Did you mean "trials"'],
])('tune refuses %j with its cure', async (options, message) => {
  await expect(tune(study, { ...fresh(), ...options })).rejects.toThrow(message);
});

test('a final test that leaves too little to search on is refused', async () => {
  await expect(tune({ ...study, testFrom: '2000-05-01' }, fresh())).rejects.toThrow('too few to search on');
  await expect(tune({ ...study, testFrom: '2030-01-01' }, fresh())).rejects.toThrow('both before and after');
});
