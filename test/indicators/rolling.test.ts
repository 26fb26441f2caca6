import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rollingMean, rollingMeanAndStd, rollingSum } from '../../src/indicators/rolling.ts';
import { rollingMax, rollingMin } from '../../src/indicators/rolling-range.ts';

const rollingDeviation = (values, period) => rollingMeanAndStd(values, period).stds;
const total = (window) => window.reduce((sum, value) => sum + value, 0);
const average = (window) => total(window) / window.length;
const twins = [
  ['sum', rollingSum, total],
  ['mean', rollingMean, average],
  ['maximum', rollingMax, (window) => Math.max(...window)],
  ['minimum', rollingMin, (window) => Math.min(...window)],
  ['deviation', rollingDeviation, (window) => Math.sqrt(average(window.map((x) => (x - average(window)) ** 2)))],
];
const cell = fc.integer({ min: -20, max: 20 }).map((value) => (value === 13 ? NaN : value / 10));

test.each(twins)('the rolling %s is that of each window taken alone', (_, rolling, ofWindow) => {
  const property = fc.property(
    fc.array(cell, { size: 'medium' }),
    fc.integer({ min: 1, max: 12 }),
    (values, period) => {
      const expected = values.map((_, i) => (i < period - 1 ? NaN : ofWindow(values.slice(i - period + 1, i + 1))));
      expect([...rolling(Float64Array.from(values), period)]).toEqual(
        expected.map((value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, 10))),
      );
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a spike leaves no trace once it is out of the window', () => {
  const values = Float64Array.of(3, 1e15, 0.1, 0.1, 0.1, 0.1, 0.1);
  expect([...rollingMean(values, 3).slice(4)]).toEqual([0.1, 0.1, 0.1]);
  expect([...rollingDeviation(values, 3).slice(4)]).toEqual([0, 0, 0]);
});

test('the deviation keeps its digits on tiny prices, and on small moves of large ones', () => {
  expect(rollingDeviation(Float64Array.of(1e-8, 2e-8, 3e-8), 3)[2]).toBeCloseTo(8.165e-9, 12);
  expect(rollingDeviation(Float64Array.of(1e9 + 1, 1e9 + 2, 1e9 + 3), 3)[2]).toBeCloseTo(Math.sqrt(2 / 3), 12);
});

test('an extreme is exactly one of the values, however far apart they are', () => {
  const anyDouble = fc.double({ min: -1e300, max: 1e300 });
  const property = fc.property(anyDouble, fc.oneof(anyDouble, fc.constantFrom(Infinity, -Infinity)), (a, b) => {
    for (const pair of [Float64Array.of(a, b), Float64Array.of(b, a)]) {
      expect(rollingMax(pair, 2)[1] + 0).toBe(Math.max(a, b) + 0);
      expect(rollingMin(pair, 2)[1] + 0).toBe(Math.min(a, b) + 0);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
