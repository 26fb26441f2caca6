import { describe, expect, test } from 'vitest';
import { withWorkers } from '../../dist/threads.js';
import { inline } from '../../src/core/executor.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { bottomSample } from '../../src/core/numeric/random.ts';
import { latestRows } from '../../src/forecast/latest-signals.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { bytesNeeded, runsInBlocks } from '../../src/study/memory-needed.ts';
import { prepareStudy } from '../../src/study/prepare.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { testModel } from '../../src/study/test-model.ts';
import { dailyScores } from '../../src/verdict/daily-scores.ts';
import { outcomeBlocks } from '../../src/verdict/outcomes.ts';
import { scoreForecasts } from '../../src/verdict/scores.ts';
import { judge } from '../../src/verdict/verdict.ts';
import { simulatedMarket, upTo, withOtherFuture } from '../support/market.ts';

const market = simulatedMarket({ stocks: 6, bars: 520 });
const QUICK = { learner: { kind: 'extra-trees', trees: 3, minLeaf: 20 }, maxTrainingRows: 400, rangeWeight: 0.5 };

async function tested(config, inBlocks, executor = inline, prices = market) {
  const prepared = prepareStudy(prices, parseStudy({ ...QUICK, ...config }), {}, inBlocks);
  const options = { seed: 1, executor, today: latestRows(prepared.dataset), needsImportance: true, blockCells: 20_000 };
  const { predictions, model, signals } = await testModel(prepared, options);
  const folds = predictions.folds.map(({ fold, fitSeconds, ...record }) => record);
  return { predictions: { ...predictions, folds }, model, signals };
}

describe('a market that is forecast a block of stocks at a time', () => {
  test.each([
    ['the default features, some of them ranks', {}],
    ['a regression', { label: { kind: 'return' }, learner: 'ridge-regression', rangeWeight: undefined }],
    ['rows that several folds test', { features: ['move_20', 'return_5'], validation: { kind: 'combinatorial' } }],
    ['held-out stocks', { features: ['move_20', 'return_5'], validation: { testSymbols: ['SIM0002', 'SIM0005'] } }],
  ])('gives the very same forecasts, model and signals: %s', async (_, config) => {
    const whole = await tested(config, false);
    expect(whole.predictions.row.length).toBeGreaterThan(300);
    expect(await tested(config, true)).toEqual(whole);
  });

  test('gives the same for one stock of closes alone', async () => {
    const [{ symbol, time, close }] = market.stocks;
    const one = buildMarket([{ symbol, time, close }]);
    const whole = await tested({ maxTrainingRows: 150 }, false, inline, one);
    expect(whole.predictions.row.length).toBeGreaterThan(100);
    expect(await tested({ maxTrainingRows: 150 }, true, inline, one)).toEqual(whole);
  });

  test('gives earlier forecasts that later bars do not change', async () => {
    const [histories, others] = [1, 2].map((seed) => simulatePrices({ stocks: 6, bars: 520, seed }));
    const time = histories[0].time[450];
    const pastOf = async (some) => {
      const { day, outputs, score, ranges } = (await tested({}, true, inline, buildMarket(some))).predictions;
      const count = day.filter((at) => at <= 450).length;
      expect(count).toBeGreaterThan(300);
      return [outputs.slice(0, 3 * count), score.slice(0, count), ranges.q05.slice(0, count)];
    };
    const past = await pastOf(histories);
    for (const changed of [withOtherFuture(histories, others, time), upTo(histories, time)])
      expect(await pastOf(changed)).toEqual(past);
  });

  test('gives the same on worker threads', async () => {
    const config = { features: ['move_20', 'return_5'] };
    const threaded = await withWorkers({ threads: 2 }, (executor) => tested(config, true, executor));
    expect(threaded).toEqual(await tested(config, false));
  });

  test('is one whose features would take much memory, and whose folds learn from a sample', () => {
    const sized = (count) => ({
      ...market,
      stocks: Array(count).fill({ ...market.stocks[0], time: { length: 5000 } }),
    });
    const study = parseStudy({});
    expect([120, 5000].map((count) => runsInBlocks(sized(count), study))).toEqual([false, true]);
    expect(runsInBlocks(sized(5000), parseStudy({ learner: 'naive-bayes' }))).toBe(false);
    const [whole, inBlocks] = [false, true].map((blocks) => bytesNeeded(sized(5000), study, 2, blocks).rows);
    expect(inBlocks).toBeLessThan(0.7 * whole);
  });
});

test('outcomes judged a block of days at a time give the same scores and findings', async () => {
  const { study, dataset, predictions, backtest } = await runStudy(market, QUICK, { threads: 1 });
  const judgedIn = (blockRows) => {
    const outcomes = outcomeBlocks(dataset, predictions, blockRows);
    const findings = judge({ dataset, outcomes, backtest, trials: 1, leaks: false });
    return JSON.stringify({ findings, scores: scoreForecasts(outcomes, dailyScores(outcomes), study.label) });
  };
  const nearly = (_, value) => (typeof value === 'number' ? expect.closeTo(value, 10) : value);
  expect([...outcomeBlocks(dataset, predictions, 200)].length).toBeGreaterThan(3);
  expect(JSON.parse(judgedIn(200))).toEqual(JSON.parse(judgedIn(Infinity), nearly));
});

describe('the sample of training rows', () => {
  test('has the size asked for, keeps its order and is spread evenly', () => {
    const sample = bottomSample(2000, range(0, 50_000), 3);
    expect([...sample]).toEqual([...new Set(sample)].sort((a, b) => a - b));
    expect(sample).toHaveLength(2000);
    // Each tenth holds 200 rows, give or take 13.
    for (let tenth = 0; tenth < 10; tenth++)
      expect(Math.abs(sample.filter((row) => Math.floor(row / 5000) === tenth).length - 200)).toBeLessThan(50);
    expect(bottomSample(2000, range(0, 50_000), 4)).not.toEqual(sample);
  });

  test('takes no earlier row that the sample of a shorter history left out', () => {
    const earlier = new Set(bottomSample(500, range(0, 10_000), 3));
    const kept = bottomSample(500, range(0, 12_000), 3).filter((row) => row < 10_000);
    expect(kept.length).toBeGreaterThan(380);
    expect(kept.every((row) => earlier.has(row))).toBe(true);
  });
});
