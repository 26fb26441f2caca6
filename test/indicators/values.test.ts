import { describe, expect, test } from 'vitest';
import * as registry from '../../src/indicators/registry.ts';
import reference from './fixtures/reference.json';
import { bars, expectRecorded, run } from './reference.ts';

const {
  accumulationDistribution,
  aroon,
  aroonCrossover,
  atr,
  bollinger,
  ema,
  exponentialSmoothing,
  fittedSmoothing,
  fwma,
  macd,
  rsi,
  sma,
  stc,
  williamsR,
} = registry;

const byName = new Map(Object.entries(registry));

test.each(Object.entries(reference.indicators))('%s agrees with TA-Lib, pandas-ta or statsmodels', (path, recorded) => {
  const [name, line] = path.split('.');
  const result = run(byName.get(name), bars);
  expectRecorded(line ? result[line] : result, recorded);
});

describe('worked by hand', () => {
  test("RSI uses Wilder's smoothing", () => {
    expect([...rsi([10, 11, 10, 12], { period: 2 })]).toEqual([NaN, NaN, 50, expect.closeTo(83.33, 2)]);
  });

  test('RSI is 100 with no losses, and 50 with no movement', () => {
    expect(rsi([1, 2, 3, 4], { period: 2 })[3]).toBe(100);
    expect(rsi([7, 7, 7, 7], { period: 2 })[3]).toBe(50);
  });

  test('an EMA starts from the mean of its first values', () => {
    expect([...ema([2, 4, 6, 12], { period: 3 })]).toEqual([NaN, NaN, 4, 8]);
  });

  test('a flat bar adds nothing to the A/D line', () => {
    const prices = { high: [12, 11, 12], low: [10, 11, 10], close: [12, 11, 10], volume: [100, 50, 30] };
    expect([...accumulationDistribution(prices)]).toEqual([100, 100, 70]);
  });

  test('a gap blanks only its own bar', () => {
    expect([...sma([1, 2, NaN, 4, 6], { period: 2 })]).toEqual([NaN, 1.5, NaN, 3, 5]);
  });

  test('tiny prices keep their deviation and their RSI', () => {
    const { upper, middle } = bollinger([1e-8, 2e-8, 3e-8], { period: 3, deviations: 1 });
    expect(upper[2] - middle[2]).toBeCloseTo(8.165e-9, 12);
    expect(rsi([10e-8, 11e-8, 10e-8, 12e-8], { period: 2 })[3]).toBeCloseTo(83.33, 2);
  });

  test('a halted stock reads as neutral', () => {
    const flat = Array(60).fill(7);
    expect(williamsR({ high: flat, low: flat, close: flat }).at(-1)).toBe(-50);
    expect(stc(flat).at(-1)).toBe(50);
  });

  test('Fibonacci weights favour the newest bar, and do not overflow on long periods', () => {
    expect(fwma([7, 14, 21, 28], { period: 4 })[3]).toBeCloseTo(1 + 2 + 6 + 12, 12);
    expect(fwma([...Array(1999).fill(0), 1], { period: 2000 }).at(-1)).toBeCloseTo(0.381966, 6);
  });

  test('STC stays at the top of a long rise and at the bottom of a long fall', () => {
    const curve = (sign) => Array.from({ length: 300 }, (_, bar) => 1e5 + sign * (bar - 60) * Math.abs(bar - 60));
    expect(stc(curve(1)).at(-1)).toBeCloseTo(100, 6);
    expect(stc(curve(-1)).at(-1)).toBeCloseTo(0, 6);
  });

  test('the session VWAP starts again each date, and is the typical price until something trades', () => {
    const close = [10, 20, 30, 40, 50];
    const time = [10, 11, 12, 34, 35].map((hour) => Date.UTC(2024, 0, 1, hour));
    const prices = { high: close, low: close, close, volume: [0, 1, 3, 2, 2], time };
    expect([...registry.sessionVwap(prices)]).toEqual([10, 20, 27.5, 40, 45]);
  });

  test('the stochastic RSI of a stock that halts after trading is neutral', () => {
    const halted = [...bars.close, ...Array(60).fill(bars.close.at(-1))];
    expect([...registry.stochasticRsi(halted).fastK.slice(-40)]).toEqual(Array(40).fill(50));
  });

  test('Aroon lines cross when the lead changes, even by way of a tie', () => {
    const prices = { high: [5, 6, 7, 8, 7, 7, 8, 9, 9], low: [4, 5, 6, 3, 2, 2, 1, 5, 6] };
    expect([...aroon(prices, { period: 2 }).oscillator]).toEqual([NaN, NaN, 100, 0, -50, -100, 0, 50, 100]);
    expect([...aroonCrossover(prices, { period: 2 })]).toEqual([NaN, NaN, NaN, 0, -1, 0, 0, 1, 0]);
  });
});

test('the last fitted alpha is the one statsmodels fits to the whole series', () => {
  const noisy = bars.close.map((close, i) => close + bars.volume[i] / 2000);
  const { alpha, smoothed } = fittedSmoothing(noisy);
  expect(alpha.at(-1)).toBeCloseTo(reference.alphaOfNoisyClose, 2);
  expect(smoothed.at(-1)).toBe(exponentialSmoothing(noisy, { alpha: alpha.at(-1) }).at(-1));
});

test.each([
  [() => sma([1], 20), 'sma: options go in an object, such as {"period":20}.'],
  [() => sma([1], { perod: 3 }), 'Did you mean "period"?'],
  [() => sma([1], { period: 2.5 }), 'period must be a whole number of bars'],
  [() => exponentialSmoothing([1], { alpha: 2 }), 'alpha must be a number above 0 and at most 1, not 2.'],
  [() => macd([1], { fast: 30 }), 'fast (30) must be fewer bars than slow (26).'],
  [() => rsi(bars), 'rsi: the series must be an array of numbers'],
  [() => rsi([1, '2']), 'position 1 holds a value of type string'],
  [() => atr(bars.close), 'atr takes { high, low, close }: high must be an array of numbers'],
  [() => atr({ ...bars, low: [1] }), 'of one length, not 320, 1, 320.'],
])('bad input %# names its cause', (call, message) => {
  expect(call).toThrow(message);
});
