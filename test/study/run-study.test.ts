import { describe, expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { formatRules } from '../../src/learn/explain/rules.ts';
import { toOnnx } from '../../src/learn/onnx/to-onnx.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { studyJsonSchema } from '../../src/study/schema.ts';
import { pastOf, simulatedMarket, upTo, withOtherFuture } from '../support/market.ts';
import { runOnnx } from '../support/onnx.ts';

const quick = { learner: 'naive-bayes', features: ['move_20', 'return_20'] };

describe('the default study', async () => {
  const simulation = { stocks: 6, bars: 700, turnover: 0.2 };
  const histories = simulatePrices(simulation);
  const result = await runStudy(buildMarket(histories));
  const { calendar } = result.dataset.market;

  test.each([
    ['in the middle of a fold', '2001-08-15'],
    ['on the first day of a fold', '2001-10-01'],
  ])('replacing all prices after a date %s changes no earlier forecast or order', async (_, date) => {
    const time = Date.parse(date);
    const others = simulatePrices({ ...simulation, seed: 9, turnover: 0 });
    const past = pastOf(result, time);
    expect(past.forecasts.length).toBeGreaterThan(1000);
    expect(past.orders.length).toBeGreaterThan(10);
    expect(pastOf(await runStudy(buildMarket(withOtherFuture(histories, others, time))), time)).toEqual(past);
  });

  test('a later start of the test changes no forecast', async () => {
    const later = await runStudy(result.dataset.market, { testFrom: '2002-05-10' });
    expect(pastOf(later, Infinity).forecasts).toEqual(pastOf(result, Infinity, Date.parse('2002-05-10')).forecasts);
  });

  test("today's signals are the last rows of the backtest's own", () => {
    const { signals } = result.summary;
    const today = pastOf(result, Infinity, calendar.at(-1)).forecasts;
    const asRow = (s) =>
      [
        Date.parse(s.date),
        s.symbol,
        s.pSell,
        s.pHold,
        s.pBuy,
        s.score,
        ['sell', 'hold', 'buy'].indexOf(s.signal) - 1,
        ...[s.volatility, s.q05, s.q25, s.q50, s.q75, s.q95],
      ].join();
    expect(signals.map(asRow).sort()).toEqual(today);
  });

  test('each signal has reasons that push the way of its score', () => {
    for (const { reasons, score } of result.summary.signals) {
      expect(reasons.length).toBeGreaterThan(0);
      expect(reasons.every(({ effect, text }) => effect * score > 0 && /: (high|low|unknown)$/.test(text))).toBe(true);
    }
  });

  test('a signal never contradicts its score', () => {
    const { signal, score } = result.predictions;
    expect(new Set(signal)).toEqual(new Set([-1, 0, 1]));
    expect(signal.every((call, i) => call * score[i] >= 0)).toBe(true);
  });
});

describe('the verdict', () => {
  test('random walks support nothing', async () => {
    const { summary } = await runStudy(simulatedMarket({ stocks: 8, bars: 1600, clustering: false }));
    expect(Object.values(summary.verdict)).not.toContain('supported');
  });

  test('clustering is found as size, and not taken for direction', async () => {
    const { summary } = await runStudy(simulatedMarket({ stocks: 12, bars: 2000 }), quick);
    expect(summary.verdict).toMatchObject({ size: 'supported', direction: 'unproven' });
  });

  test('a planted direction is found, and more trials widen its interval', async () => {
    const market = simulatedMarket({ stocks: 12, bars: 2000, signal: 0.2 });
    const [once, often] = await Promise.all(
      [1, 500].map(async (trials) => (await runStudy(market, quick, { trials })).summary.findings.direction),
    );
    expect(once.status).toBe('supported');
    expect(often.high - often.low).toBeGreaterThan(1.9 * (once.high - once.low));
  });

  test('thresholds that no move reaches show no skill at size', async () => {
    const { summary } = await runStudy(simulatedMarket({ stocks: 2, bars: 900 }), {
      ...quick,
      label: { sellBelow: -0.9, buyAbove: 0.9 },
    });
    expect(summary.verdict.size).toBe('too-little-data');
  });

  test('a shuffled split is flagged, and its inflated scores support nothing', async () => {
    const config = {
      features: 'paper-15',
      learner: { kind: 'extra-trees', trees: 20 },
      validation: { kind: 'k-fold', folds: 3, shuffle: true },
    };
    const { summary } = await runStudy(simulatedMarket({ stocks: 2, bars: 900 }), config);
    expect(summary.findings.direction.low).toBeGreaterThan(0.2);
    expect(summary.leaks[0]).toContain('neighbours');
    expect(Object.values(summary.verdict)).not.toContain('supported');
  });
});

describe('price levels', () => {
  const leaksOf = async (stocks, config) =>
    (await runStudy(simulatedMarket({ stocks, bars: 300 }), { ...quick, ...config })).summary.leaks;

  test.each(['boll_m', 'macd', 'ad'])('%s leaks later splits to a model of several stocks', async (name) => {
    expect(await leaksOf(2, { features: [name, 'rsi'] })).toEqual([expect.stringContaining(`: ${name}.`)]);
  });

  const afterSplit = (history) => {
    const [open, high, low, close] = ['open', 'high', 'low', 'close'].map((name) => history[name].map((p) => p / 4));
    return { ...history, open, high, low, close, volume: history.volume.map((shares) => 4 * shares) };
  };

  test.each([
    ['paper-15', 1],
    ['paper-24-rebased', 3],
    ['default', 3],
  ])('%s on %i stocks is not flagged, and a later split of one changes no forecast', async (features, stocks) => {
    const config = { features, learner: { kind: 'extra-trees', trees: 5 } };
    const [first, ...others] = simulatePrices({ stocks, bars: 400 });
    const [before, after] = await Promise.all(
      [first, afterSplit(first)].map((one) => runStudy(buildMarket([one, ...others]), config)),
    );
    expect(after.predictions.outputs).toEqual(before.predictions.outputs);
    expect(before.summary.leaks).toEqual([]);
  });

  test('a model for each stock is not flagged', async () => {
    expect(await leaksOf(2, { features: 'paper-15', perStock: true })).toEqual([]);
  });
});

describe('a feature with no value in training', () => {
  const market = simulatedMarket({ stocks: 5, bars: 240 });
  const config = { features: ['own_return_5', 'move_20'], learner: { kind: 'decision-tree', maxDepth: 3 } };
  const withEmpty = { ...config, features: ['echo_move', ...config.features] };

  test('changes neither the reasons nor the rules', async () => {
    const [plain, padded] = await Promise.all([config, withEmpty].map((study) => runStudy(market, study)));
    const rulesOf = ({ model }) => formatRules(model.forecaster.model, { featureNames: model.features });
    expect(padded.summary.signals).toEqual(plain.summary.signals);
    expect(rulesOf(padded)).toBe(rulesOf(plain));
    expect(plain.summary.signals.flatMap(({ reasons }) => reasons.map(({ text }) => text)).join()).toContain(
      '5-bar return net of the market',
    );
  });

  test("the ONNX file takes every feature, and gives the study's forecasts", async () => {
    const { model, dataset, predictions } = await runStudy(market, { features: withEmpty.features, rangeWeight: 0 });
    const { model: classifier, scorer } = model.forecaster;
    const lastRow = Matrix.pickRows(dataset.x, predictions.row.slice(-1));
    const { probabilities, score } = await runOnnx(toOnnx(classifier, { scoreModel: scorer }), Matrix.dense(lastRow));
    const expected = [...predictions.outputs.slice(-3), predictions.score.at(-1)];
    expect([...probabilities, ...score]).toEqual(expected.map((value) => expect.closeTo(value, 5)));
  });

  test.each([
    [
      { kind: 'selected', columns: [0, 2] },
      { kind: 'selected', columns: [1] },
    ],
    [
      { kind: 'random-subspace', groups: [[2]] },
      { kind: 'random-subspace', groups: [[1]] },
    ],
  ])('moves no column that %j names', async (shifted, wrapper) => {
    const { learner } = config;
    const padded = await runStudy(market, { ...withEmpty, learner: { ...shifted, learner } });
    const plain = await runStudy(market, { ...config, learner: { ...wrapper, learner } });
    expect(padded.predictions.outputs).toEqual(plain.predictions.outputs);
  });
});

describe('little data', () => {
  test('one stock with two years of bars gets forecasts, and no rank IC', async () => {
    const { summary } = await runStudy(simulatedMarket({ stocks: 1, bars: 504 }));
    expect(summary.folds.length).toBeGreaterThanOrEqual(5);
    expect(summary.signals).toHaveLength(1);
    expect(summary.forecast.rankIc).toBeNaN();
  });

  test('one stock with two years gets about the share of calls that was asked for, and no talk of a market', async () => {
    const signals = [];
    const reasons = [];
    for (let seed = 1; seed <= 12; seed++) {
      const { predictions, summary } = await runStudy(simulatedMarket({ stocks: 1, bars: 504, seed }));
      signals.push(...predictions.signal);
      reasons.push(...summary.signals[0].reasons);
    }
    expect(Math.abs(signals.filter(Boolean).length / signals.length - 0.3)).toBeLessThan(0.12);
    expect(reasons.some(({ feature }) => feature.startsWith('own_'))).toBe(true);
    expect(reasons.filter(({ text }) => text.includes('market'))).toEqual([]);
  });

  test('a stock listed last month is named, and the rest are forecast', async () => {
    const [newcomer, ...others] = simulatePrices({ stocks: 3, bars: 400 });
    const listed = Object.fromEntries(
      Object.entries(newcomer).map(([name, value]) => [name, name === 'symbol' ? 'NEW' : value.slice(-15)]),
    );
    const { summary } = await runStudy(buildMarket([listed, ...others]), quick);
    expect(summary.signals).toHaveLength(2);
    expect(summary.notices).toContainEqual(expect.stringContaining('No forecast yet for NEW'));
  });

  test('one file that runs a month past the rest is named, and the rest keep their signals', async () => {
    const [longer, ...others] = simulatePrices({ stocks: 3, bars: 400 });
    const { summary } = await runStudy(buildMarket([longer, ...upTo(others, longer.time.at(-22))]), quick);
    expect(summary.signals).toHaveLength(3);
    expect(summary.notices).toContainEqual(expect.stringContaining('The prices of SIM0001 run on'));
  });

  test('too short a history is described, and judged to be too little', async () => {
    const { summary, model } = await runStudy(simulatedMarket({ stocks: 1, bars: 100 }));
    expect(Object.values(summary.verdict)).toEqual(Array(3).fill('too-little-data'));
    expect(summary.stocks[0].bars).toBe(100);
    expect(model).toBeUndefined();
  });
});

describe('other studies', () => {
  const market = simulatedMarket({ stocks: 3, bars: 500 });

  test('a price is scored beside the last close', async () => {
    const { summary } = await runStudy(market, {
      features: 'paper-15',
      label: { kind: 'price' },
      learner: 'ridge-regression',
    });
    expect(summary.forecast.regression.naive.r2).toBeGreaterThan(0.95);
    expect(Math.abs(summary.signals[0].expectedReturn)).toBeLessThan(0.2);
  });

  test('two classes leave no chance of a hold', async () => {
    const { summary } = await runStudy(market, { ...quick, label: { kind: 'direction' }, signal: { rule: 'call' } });
    expect(
      summary.signals.every(({ pHold, pBuy, signal }) => pHold === 0 && signal === (pBuy > 0.5 ? 'buy' : 'sell')),
    ).toBe(true);
  });

  test('combinatorial folds give each row one forecast', async () => {
    const { predictions, dataset } = await runStudy(market, {
      ...quick,
      validation: { kind: 'combinatorial', folds: 4 },
    });
    expect(predictions.row.length).toBe(dataset.day.length);
    expect(predictions.probabilities[0] + predictions.probabilities[1] + predictions.probabilities[2]).toBeCloseTo(
      1,
      9,
    );
  });

  test("the user's own feature, label and strategy are used by name", async () => {
    const plugins = {
      features: [
        { name: 'gap', warmUp: 1, compute: ({ open, close }) => open.map((price, bar) => price / close[bar - 1]) },
      ],
      labels: [
        {
          name: 'green',
          horizon: 1,
          classCount: 2,
          compute: ({ open, close }) => open.map((_, bar) => Number(close[bar + 1] > open[bar + 1])),
        },
      ],
      strategies: { half: () => ({ SIM0001: 0.5 }) },
    };
    const config = {
      features: 'gap',
      label: { kind: 'custom', name: 'green' },
      learner: 'qda',
      customStrategy: 'half',
    };
    const { summary } = await runStudy(market, config, { plugins });
    expect(summary.features).toEqual(['gap']);
    expect(summary.backtest.averageExposure).toBeCloseTo(0.5, 1);
    await expect(runStudy(market, config)).rejects.toThrow('`plugins`');
  });

  test('the JSON Schema describes every section', () => {
    expect(Object.keys(studyJsonSchema().properties)).toEqual(expect.arrayContaining(['label', 'learner', 'trading']));
  });
});

test('prices that are not yet a market are refused, with the way to make one', async () => {
  const histories = simulatePrices({ stocks: 1, bars: 50 });
  await expect(runStudy(histories)).rejects.toThrow('buildMarket(histories)');
  expect(() => buildMarket({ histories })).toThrow('a list of price histories');
});
