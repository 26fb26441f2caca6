// The verdict's statistics, its evidence and its baselines, worked out again from the raw prices in the plainest way.
import { describe, expect, test } from 'vitest';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { classScores } from '../../src/metrics/class-scores.ts';
import { regressionScores } from '../../src/metrics/regression-scores.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { simulatedMarket } from '../support/market.ts';

const QUICK = { learner: 'naive-bayes', features: ['move_20', 'return_20'] };
const RATE = 0.05;
const config = { ...QUICK, label: { sellBelow: -0.03, buyAbove: 0.04 }, validation: { refit: 'year' } };

const sum = (xs) => xs.reduce((a, b) => a + b, 0);
const mean = (xs) => sum(xs) / xs.length;
const centred = (xs, middle = mean(xs)) => xs.map((x) => x - middle);
const dot = (xs, ys) => sum(xs.map((x, i) => x * ys[i]));
const cosine = (xs, ys) => dot(xs, ys) / Math.sqrt(dot(xs, xs) * dot(ys, ys));
const deviation = (xs) => Math.sqrt(dot(centred(xs), centred(xs)) / (xs.length - 1));
/** From -0.5 to 0.5. */
const ranked = (xs) => xs.map((x) => mean(xs.map((other) => Math.sign(x - other))) / 2);
const groups = (items, keyOf) => [...new Set(items.map(keyOf))].map((key) => items.filter((one) => keyOf(one) === key));
const near = (value, digits = 9) => expect.closeTo(value, digits);

async function studied(stocks) {
  const histories = simulatePrices({ stocks, bars: 800, signal: 0.1, seed: 7 });
  const result = await runStudy(buildMarket(histories), { ...config, trading: { riskFreeRate: RATE } });
  const everyRow = histories.flatMap(({ time, open, close }, stock) =>
    Array.from(time.subarray(20, -10), (at, i) => {
      const bar = i + 20;
      const move = close[bar + 10] / close[bar] - 1;
      const logs = Array.from(close.subarray(Math.max(0, bar - 60), bar + 1), Math.log);
      return {
        ...{ stock, bar, move, year: new Date(at).getUTCFullYear() },
        label: Number(move >= -0.03) + Number(move > 0.04),
        tradable: close[bar + 10] / open[bar + 1] - 1,
        volatility: Math.sqrt(mean(logs.slice(1).map((log, k) => (log - logs[k]) ** 2))),
        momentum: bar < 250 ? 0 : close[bar - 20] / close[bar - 250] - 1,
        reversal: 1 - close[bar] / close[bar - 5],
      };
    }),
  );
  const trainingOf = new Map(
    groups(everyRow, (row) => row.year).map(([{ year, bar }]) => [year, everyRow.filter((row) => row.bar + 11 <= bar)]),
  );
  const priorOf = new Map(
    [...trainingOf].map(([year, rows]) => [
      year,
      [0, 1, 2].map((k) => (rows.filter(({ label }) => label === k).length + 1) / (rows.length + 3)),
    ]),
  );
  const { day, stock, score, signal, probabilities } = result.predictions;
  const rows = [...day.keys()].flatMap((i) => {
    const row = everyRow.find((one) => one.stock === stock[i] && one.bar === day[i]);
    const p = probabilities.subarray(3 * i, 3 * i + 3);
    return row ? { ...row, score: score[i], signal: signal[i], p, prior: priorOf.get(row.year) } : [];
  });
  return { ...result, everyRow, trainingOf, rows, days: groups(rows, (row) => row.bar) };
}

const direction = ({ tradable, volatility }, usual) =>
  Math.max(-5, Math.min(5, (tradable - usual) / (volatility * Math.sqrt(10))));
const skillOf = (rows, probabilityOf) =>
  1 -
  sum(rows.map((row) => Math.log(probabilityOf(row)))) / sum(rows.map(({ prior, label }) => Math.log(prior[label])));

const { summary, backtest, everyRow, trainingOf, rows, days } = await studied(6);
const dailyIcs = (x, y, among = days) =>
  among.map((day) => cosine(...[x, y].map((name) => ranked(day.map((row) => row[name]))))).filter(Number.isFinite);
const excess = (curve) =>
  Array.from(curve.subarray(1), (value, i) => {
    const years = (backtest.curves.time[i + 1] - backtest.curves.time[i]) / 864e5 / 365.25;
    return value / curve[i] - 1 - RATE * years;
  });
const sharpe = (returns) => mean(returns) / deviation(returns);

describe('the three findings', () => {
  test("size is the log loss removed from each stock's own share of small moves", () => {
    const loss = (probabilityOf) =>
      sum(rows.map((row) => -Math.log(row.label === 1 ? probabilityOf(row) : 1 - probabilityOf(row))));
    const ownShare = ({ stock, bar, prior }) => {
      const past = everyRow.filter((row) => row.stock === stock && row.bar + 10 <= bar);
      return (past.filter(({ label }) => label === 1).length + 100 * prior[1]) / (past.length + 100);
    };
    expect(summary.findings.size.estimate).toEqual(near(1 - loss(({ p }) => p[1]) / loss(ownShare)));
  });

  test("direction correlates the day's ranks with returns from the next open, net of the day's mean", () => {
    const ranks = days.flatMap((day) => ranked(day.map((row) => row.score)));
    const moves = days.flatMap((day) => day.map((row) => direction(row, mean(day.map((one) => one.tradable)))));
    expect(summary.findings.direction.estimate).toEqual(near(cosine(ranks, moves)));
  });

  test('for one stock, it takes the score against its own past, and the return against the later mean', async () => {
    const one = await studied(1);
    const scores = one.rows.map(({ score }, i) =>
      Math.tanh(score / Math.sqrt(mean(one.rows.slice(0, i + 1).map((row) => row.score ** 2)))),
    );
    const moves = one.rows.map((row, i) => direction(row, mean(one.rows.slice(i).map((later) => later.tradable))));
    expect(one.summary.findings.direction.estimate).toEqual(near(cosine(scores, moves)));
  });

  test('profit is the gap between the Sharpe ratios that the tables show', () => {
    const [own, held] = [backtest.curves.equity, backtest.curves.benchmark].map(excess);
    const [ownRatio, heldRatio] = [own, held].map((returns) => sharpe(returns) * Math.sqrt(252));
    expect([summary.backtest.sharpe, summary.trading.benchmarks.holding.sharpe]).toEqual(
      [ownRatio, heldRatio].map((ratio) => near(ratio)),
    );
    const hurdle = heldRatio > 0 ? heldRatio : heldRatio * cosine(centred(own), centred(held));
    expect(summary.findings.profit.estimate).toEqual(near(ownRatio - hurdle));
  });

  test('a fifth of the stake, with the rest earning the risk-free rate, has the same Sharpe ratio and finding', async () => {
    const trading = { riskFreeRate: RATE, sizing: { scale: 0.2 } };
    const small = (
      await runStudy(simulatedMarket({ stocks: 6, bars: 800, signal: 0.1, seed: 7 }), { ...config, trading })
    ).summary;
    expect(Math.abs(small.backtest.sharpe - summary.backtest.sharpe)).toBeLessThan(0.1);
    expect(small.verdict).toEqual(summary.verdict);
  });

  test("an interval's half width is Student's t times the error of the means of blocks", () => {
    const ics = dailyIcs('score', 'tradable');
    const blockMeans = ics.map((_, start) => mean(Array.from({ length: 63 }, (_, i) => ics[(start + i) % ics.length])));
    // 530 days make 8 blocks of 63, and t for 7 degrees of freedom is 2.365.
    expect(ics).toHaveLength(530);
    const { estimate, high } = summary.evidence.rankIc;
    expect((high - estimate) / ((2.365 * deviation(blockMeans)) / Math.sqrt(7 * (1 - 99 / 1890)))).toEqual(near(1, 1));
  });
});

describe('the evidence', () => {
  const { forecast, evidence } = summary;

  test('the rank IC is given from the close and from the next open, beside momentum and reversal', () => {
    const { momentumRankIc, reversalRankIc } = evidence.baselines;
    expect([forecast.rankIc, forecast.tradableRankIc, momentumRankIc.estimate, reversalRankIc.estimate]).toEqual(
      [
        ['score', 'move'],
        ['score', 'tradable'],
        ['momentum', 'tradable'],
        ['reversal', 'tradable'],
      ].map(([x, y]) => near(mean(dailyIcs(x, y)))),
    );
  });

  test('returns by signal and by fifth of the score start at the next open', () => {
    const meanOf = (some) => ({ rows: some.length, meanReturn: near(mean(some.map((row) => row.tradable))) });
    expect(forecast.bySignal).toMatchObject(
      [1, 0, -1].map((signal) => meanOf(rows.filter((row) => row.signal === signal))),
    );
    const inOrder = days.map((day) => day.toSorted((a, b) => a.score - b.score));
    const places = [[0], [1], [2, 3], [4], [5]];
    expect(evidence.byScore).toEqual(
      places.map((fifth) => meanOf(fifth.flatMap((place) => inOrder.map((day) => day[place])))),
    );
  });

  test('scores by year and by volatility are those of their days alone', () => {
    const scoresOf = (some) => ({
      rows: some.flat().length,
      logLossSkill: near(skillOf(some.flat(), ({ p, label }) => p[label])),
      rankIc: near(mean(dailyIcs('score', 'move', some))),
    });
    expect(evidence.byYear).toMatchObject(groups(days, ([row]) => row.year).map(scoresOf));
    const level = (day) => mean(day.map((row) => row.volatility));
    const calmest = days.toSorted((a, b) => level(a) - level(b)).slice(0, Math.ceil(days.length / 3));
    expect(evidence.byRegime[0]).toMatchObject({ regime: 'calm', ...scoresOf(calmest) });
  });

  test('reliability sets each 5% band of probability beside how often the class happened', () => {
    const bands = groups(
      rows.toSorted((a, b) => a.p[2] - b.p[2]),
      ({ p }) => Math.floor(20 * p[2]),
    );
    expect(evidence.reliability[2]).toEqual(
      bands
        .filter(({ length }) => length >= 20)
        .map((band) => ({
          forecast: near(mean(band.map(({ p }) => p[2]))),
          observed: near(mean(band.map(({ label }) => Number(label === 2)))),
          rows: band.length,
        })),
    );
  });

  test('the volatility baseline quotes the class shares of training rows that were as volatile', () => {
    const band = ({ volatility }) => Math.round(8 * Math.log(volatility));
    const skill = skillOf(rows, (row) => {
      const alike = trainingOf.get(row.year).filter((past) => band(past) === band(row));
      return (
        (alike.filter(({ label }) => label === row.label).length + 100 * row.prior[row.label]) / (alike.length + 100)
      );
    });
    expect(evidence.baselines.volatilityOnlySkill).toEqual(near(skill));
  });

  test('the probabilistic Sharpe ratio allows for skew and kurtosis', () => {
    const returns = excess(backtest.curves.equity);
    const moment = (power) => mean(centred(returns).map((move) => move ** power));
    const [ratio, skew, kurtosis] = [sharpe(returns), moment(3) / moment(2) ** 1.5, moment(4) / moment(2) ** 2];
    const z = (ratio * Math.sqrt(returns.length - 1)) / Math.sqrt(1 - skew * ratio + ((kurtosis - 1) / 4) * ratio ** 2);
    const heights = Array.from({ length: 1000 }, (_, i) => Math.exp(-((((i + 0.5) * z) / 1000) ** 2) / 2));
    expect(evidence.probabilisticSharpe.aboveZero).toEqual(near(0.5 + (z * mean(heights)) / Math.sqrt(2 * Math.PI), 5));
  });
});

test('a row that several folds forecast gets the class and the signal of their mean', async () => {
  const market = simulatedMarket({ stocks: 3, bars: 400 });
  const study = { ...QUICK, learner: { kind: 'extra-trees', trees: 5 }, validation: { kind: 'combinatorial' } };
  const { probabilities, calls, score, signal } = (await runStudy(market, study)).predictions;
  const isLikeliest = (call, i) =>
    probabilities[3 * i + call] === Math.max(...probabilities.subarray(3 * i, 3 * i + 3));
  expect(calls.every(isLikeliest)).toBe(true);
  expect(signal.every((side, i) => side * score[i] >= 0)).toBe(true);
  expect(signal.some(Boolean)).toBe(true);
});

test('a count of trials, or scores, that make no sense are refused', async () => {
  for (const trials of [0, -1, 1.5, NaN])
    await expect(runStudy(simulatedMarket({ stocks: 1, bars: 400 }), QUICK, { trials })).rejects.toThrow('trials');
  expect(() => classScores([0, 1, 1], [0, 1], 2)).toThrow('3 true values and 2 forecasts');
  expect(() => classScores([0, 1], [0, 2], 2)).toThrow('Number the classes from 0');
  expect(() => regressionScores([1], [1, 2])).toThrow('one forecast for each');
});

test("balanced accuracy is the mean recall of the class that most exceeds its fold's share", () => {
  const lifts = ({ p, prior }) => prior.map((share, k) => p[k] / share);
  const isHit = (row) => Number(lifts(row).indexOf(Math.max(...lifts(row))) === row.label);
  const recalls = groups(rows, (row) => row.label).map((ofClass) => mean(ofClass.map(isHit)));
  expect(summary.forecast.balancedAccuracy).toEqual(near(mean(recalls)));
});
