import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readTyped, withOption } from '../../src/report/option-schema.ts';
import { packBars, unpackBars } from '../../src/report/run/chart-data.ts';
import { reportCharts } from '../../src/report/run/run-charts.ts';
import { thinnedPositions } from '../../src/report/run/run-detail.ts';
import { numberScale, timeScale } from '../../src/web/charts/scale.ts';

const DAY = 86_400_000;
const barsOf = (closes) => ({
  time: Float64Array.from(closes, (_, i) => (i - 3) * DAY),
  close: Float64Array.from(closes),
  signal: closes.map((_, i) => (i % 3) - 1),
});
const texts = ({ ticks }) => ticks.map(({ text }) => text);

test('packed bars keep their times and signals, and five digits of any price however long the series', () => {
  const prices = fc.array(fc.double({ min: 1e-9, max: 1e9, noNaN: true }), { minLength: 1, maxLength: 300 });
  const survives = (closes) => {
    const bars = barsOf(closes);
    const candles = { open: bars.close, high: bars.close.map((close) => 1.1 * close), low: bars.close };
    const back = unpackBars(JSON.parse(JSON.stringify(packBars({ ...bars, candles }))));
    expect([back.time, back.signal]).toEqual([bars.time, bars.signal]);
    const errors = closes.flatMap((close, i) => [back.close[i] / close - 1, back.candles.high[i] / (1.1 * close) - 1]);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(5.1e-6);
  };
  fc.assert(fc.property(prices, survives), { seed: 1 });
});

test('a missing volume packs as none, and spoils no later one', () => {
  const { volume } = unpackBars(packBars({ ...barsOf([1, 2, 3]), volume: Float64Array.of(500, NaN, 1000) }));
  expect([...volume].map(Math.round)).toEqual([500, 0, 1000]);
});

test('thinning keeps both ends and the deepest fall', () => {
  const drawdown = new Float64Array(100_000);
  drawdown[54_321] = -0.5;
  const kept = thinnedPositions([drawdown], 100);
  expect(kept.length).toBeLessThanOrEqual(102);
  expect(kept).toEqual(expect.arrayContaining([0, 54_321, 99_999]));
});

test('a report over its limits keeps the strongest scores and the latest bars, and says so', () => {
  const stock = (symbol, length) => ({ symbol, bars: barsOf(Array.from({ length }, (_, i) => i + 1)), trades: [] });
  const signals = Object.entries({ A: 0.5, B: 0.1, C: -0.9 }).map(([symbol, score]) => ({ symbol, score }));
  const stocks = [stock('A', 10), stock('B', 100), stock('C', 100)];
  const { symbols, charts, omissions } = reportCharts(stocks, signals, { stocks: 2, bars: 50, trades: 10 });
  expect(symbols).toEqual(['A', 'C']);
  expect(charts.map(({ bars }) => bars.time.length)).toEqual([10, 40]);
  expect(unpackBars(charts[1].bars).close[0]).toBeCloseTo(61, 2);
  expect(omissions).toEqual([expect.stringContaining('Of 3 stocks, the 2'), expect.stringContaining('latest 40 bars')]);
  expect(reportCharts(stocks, signals).omissions).toEqual([]);
});

test('axes have round ticks, even over one value or none', () => {
  expect(texts(numberScale([-0.03, 0.17], 4, { format: 'percent' }))).toEqual(['-5%', '0%', '5%', '10%', '15%', '20%']);
  expect(texts(numberScale([1e5, 1.1e6], 5, { log: true }))).toEqual(['100K', '200K', '500K', '1M']);
  expect(texts(timeScale([Date.UTC(2011, 5), Date.UTC(2014, 5)], 4))).toEqual(['2012', '2013', '2014']);
  expect(numberScale([7, 7], 5).position(7)).toBeCloseTo(0.5, 1);
  expect(numberScale([null, NaN], 5).position(0)).toBe(0);
});

test('a form reads what is typed by the type of its option', () => {
  const number = { type: 'number' };
  expect(['-3%', '0.04', ' ', 'ten'].map((text) => readTyped(text, number))).toEqual([-0.03, 0.04, undefined, 'ten']);
  expect(readTyped('0700, AAPL,', { type: 'array', items: { type: 'string' } })).toEqual(['0700', 'AAPL']);
  expect(withOption({ horizon: 5 }, 'horizon', undefined)).toBeUndefined();
});
