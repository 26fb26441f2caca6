import { expect, test } from 'vitest';
import { mean } from '../../src/core/numeric/statistics.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { liquidityOf, priceImpact, usualVolumeOf } from '../../src/market/liquidity.ts';
import { quotedWalk } from './quoted-walk.ts';

const stockOf = (history) => buildMarket([history]).stocks[0];
const halfSpreads = (history) => liquidityOf(stockOf(history)).halfSpread;
const inBps = (history) => 1e4 * mean(halfSpreads(history).subarray(250));
const closesOnly = ({ open, high, low, ...rest }) => rest;

test.each([
  ['whole bars', quotedWalk({ spread: 0.04 })],
  ['opens that copy the last close', quotedWalk({ spread: 0.04, copiesOpens: true })],
  ['closes alone', closesOnly(quotedWalk({ spread: 0.04 }))],
])('in %s, half of a spread of 0.04 is found', (_, history) => {
  expect(inBps(history)).toBeGreaterThan(170);
  expect(inBps(history)).toBeLessThan(220);
});

test('noise is not taken for a spread', () => {
  for (const seed of [1, 2, 3]) expect(inBps(quotedWalk({ seed }))).toBeLessThan(4);
});

test('a new stock that is thin is not taken to be cheap', () => {
  // A thousandth of the benchmark's 40 million a day, so ten times its 8 basis points.
  const history = quotedWalk({ bars: 5, volume: 1 });
  history.volume = history.close.map((close) => 40_000 / close);
  expect(halfSpreads(history)[0]).toBeCloseTo(0.008, 10);
  expect(Math.max(...halfSpreads(quotedWalk({ bars: 5 })))).toBeLessThan(0.001);
});

test('half a cent is a floor for a small stock quoted in cents, but not for a large one adjusted for splits', () => {
  const steady = (price, volume) => {
    const history = closesOnly(quotedWalk({ bars: 100, volume }));
    return halfSpreads({ ...history, close: history.close.map((_, bar) => price + (bar >> 2) / 100) }).at(-1);
  };
  expect(steady(0.76, 1e6)).toBeCloseTo(0.005, 10);
  expect(steady(0.76, 1e9)).toBeLessThan(0.001);
  expect(steady(0.763_21, 1e6)).toBeLessThan(0.001);
});

test('the usual volume is the median of the last 21 bars that traded', () => {
  const history = quotedWalk({ bars: 200 });
  history.volume = history.volume.map((_, bar) => (bar % 7 === 3 ? 0 : 1 + ((bar * bar * 37) % 23)));
  const expected = history.volume.map((_, bar) => {
    const traded = history.volume.slice(0, bar + 1).filter(Boolean);
    const recent = traded.slice(-21).sort();
    return recent[(recent.length - 1) >> 1];
  });
  expect(usualVolumeOf(stockOf(history))).toEqual(expected);
});

test('a hundredth of the volume moves the price by a tenth of its volatility, and no volume by nothing', () => {
  expect(priceImpact(0.02, 100, 10_000)).toBeCloseTo(0.002, 12);
  expect(priceImpact(0.02, 100, NaN)).toBe(0);
});

test.each([1, 2, 11, 70, 300])('bars after the first %d change nothing before them', (bars) => {
  const [then, now] = [bars, 400].map((count) => stockOf(quotedWalk({ bars: count, spread: 0.02, volume: 1e4 })));
  expect(liquidityOf(now).halfSpread.slice(0, bars)).toEqual(liquidityOf(then).halfSpread);
  expect(liquidityOf(now).volatility.slice(0, bars)).toEqual(liquidityOf(then).volatility);
});
