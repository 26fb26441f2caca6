import { describe, expect, test } from 'vitest';
import { coverage, pinballLoss, qlike } from '../../src/metrics/public.ts';
import { findingsWithRanges, rangeBlocks } from '../../src/report/range-blocks.ts';
import { unpackBars, unpackRanges } from '../../src/report/run/chart-data.ts';
import { chartedStocks, stockChart } from '../../src/report/run/run-charts.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { simulatedMarket } from '../support/market.ts';

describe('the scores', () => {
  test('match figures worked by hand', () => {
    expect(qlike([2, 1], [1, 1])).toBeCloseTo((1 - Math.LN2) / 2, 12);
    expect(pinballLoss([1, -1], [0, 1], 0.05)).toBeCloseTo((0.05 + 1.9) / 2, 12);
    expect(coverage([0, 1, 2, 3], [0, 0, 0, 0], [2, 2, 2, 2])).toBe(0.75);
  });

  test.each([
    [() => qlike([0], [1]), 'realised[0] must be a number above 0'],
    [() => qlike([1, 2], [1]), 'Give one forecast for each'],
    [() => pinballLoss([1], [1], 5), 'level must be a fraction'],
    [() => pinballLoss([NaN], [1], 0.5), 'truth[0] must be a finite number'],
    [() => coverage([1], [2], [0]), 'low[0] is above high[0]'],
  ])('refuse bad input: %#', (score, message) => expect(score).toThrow(message));
});

const market = simulatedMarket({ stocks: 3, bars: 700 });
const study = { learner: { kind: 'extra-trees', trees: 3, minLeaf: 20 }, features: ['move_20', 'return_5'] };
const result = await runStudy(market, study, { threads: 1 });
const { dataset, predictions, summary } = result;

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const squares = (close, from, to) =>
  Array.from({ length: to - from }, (_, i) => Math.log(close[from + i + 1] / close[from + i]) ** 2);
const NORMAL = [-1.6448536, -0.6744898, 0, 0.6744898, 1.6448536];
const LEVELS = { q05: 0.05, q25: 0.25, q50: 0.5, q75: 0.75, q95: 0.95 };

const rows = Array.from(predictions.row).flatMap((row, i) => {
  const [stock, bar] = [dataset.stock[row], dataset.bar[row]];
  const { close, time } = market.stocks[stock];
  if (bar + 10 >= close.length) return [];
  const ewma = Math.sqrt(10 * squares(close, 0, bar).reduce((variance, square) => 0.94 * variance + 0.06 * square));
  return {
    ...{ stock, bar, year: new Date(time[bar]).getUTCFullYear() },
    move: close[bar + 10] / close[bar] - 1,
    realised: 10 * mean(squares(close, bar, bar + 10)),
    own: ['volatility', ...Object.keys(LEVELS)].map((name) => predictions.ranges[name][i]),
    ewma: [ewma, ...NORMAL.map((z) => Math.expm1(z * ewma))],
  };
});

function slowScores(some, who) {
  const middleStock = (loss) =>
    [0, 1, 2].map((stock) => mean(some.filter((row) => row.stock === stock).map(loss))).sort((a, b) => a - b)[1];
  const ratio = (row) => row.realised / row[who][0] ** 2;
  const pinball = ({ move, [who]: [, ...quantiles] }) =>
    mean(Object.values(LEVELS).map((level, k) => (move - quantiles[k]) * (level - Number(move < quantiles[k]))));
  return {
    coverage: expect.closeTo(mean(some.map((row) => Number(row.move >= row[who][1] && row.move <= row[who][5]))), 9),
    qlike: expect.closeTo(
      middleStock((row) => ratio(row) - Math.log(ratio(row)) - 1),
      4,
    ),
    pinball: expect.closeTo(middleStock(pinball), 6),
  };
}
const slow = (some) => ({ rows: some.length, ...slowScores(some, 'own'), ewma: slowScores(some, 'ewma') });

describe('the evidence', () => {
  const { ranges } = summary.evidence;

  test("matches a slow twin, overall and by year, as do EWMA's figures", () => {
    const years = [...new Set(rows.map(({ year }) => year))];
    const byYear = years.map((year) => ({ year, ...slow(rows.filter((row) => row.year === year)) }));
    expect(years.length).toBeGreaterThan(1);
    expect(ranges).toMatchObject({ ...slow(rows), byYear });
  });

  test('has the same calm and stormy days as the other scores', () => {
    const sizes = (groups) => groups.map(({ regime, rows }) => [regime, rows]);
    expect(sizes(ranges.byRegime)).toEqual(sizes(summary.evidence.byRegime));
  });

  test.each([
    [0.3, '25% less than'],
    [0.5, '25% more than'],
  ])('puts a QLIKE of %d in a sentence by the finding on size', (qlike, words) => {
    const evidence = { ranges: { coverage: 0.892, qlike, ewma: { qlike: 0.4 } } };
    expect(findingsWithRanges({ ...summary, evidence }).size.summary).toMatch(new RegExp(`held 89.2% .* ${words}`));
  });

  test('shows nothing for a run stored without it', () => {
    const stored = { ...summary, evidence: {} };
    expect([findingsWithRanges(stored), rangeBlocks(stored)]).toEqual([summary.findings, []]);
  });
});

test("a chart's past ranges lie end to end at the prices forecast, and its fan is the latest signal's", () => {
  const chart = JSON.parse(JSON.stringify(stockChart(chartedStocks(result)[1])));
  const [{ close }, { past, fan }] = [unpackBars(chart.bars), unpackRanges(chart.ranges)];
  const expected = rows.filter(({ stock, bar }) => stock === 1 && (699 - bar) % 10 === 0).reverse();
  expect(past.map(({ barsAgo }) => 689 - barsAgo)).toEqual(expected.map(({ bar }) => bar));
  past.forEach(({ low, high }, i) => {
    const { bar, own } = expected[i];
    const quantiles = [low, high].map((end) => (end * close[bar + 10]) / close[bar] - 1);
    expect(quantiles).toEqual([own[1], own[5]].map((quantile) => expect.closeTo(quantile, 4)));
  });
  const today = summary.signals.find(({ symbol }) => symbol === market.stocks[1].symbol);
  expect([fan.time.at(-1), fan.quantiles[4]]).toEqual([Date.parse(today.rangeEnd), today.q95]);
  expect([today.rangeLow, today.rangeHigh]).toEqual([today.q05, today.q95].map((q) => today.close * (1 + q)));
});
