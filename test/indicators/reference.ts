import { expect } from 'vitest';
import reference from './fixtures/reference.json';

export const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

/** Generated prices, for which test/oracles/indicators.py recorded what other libraries compute. */
export const bars = {
  ...mapValues(reference.bars, (column) => Float64Array.from(column)),
  time: Float64Array.from(reference.bars.close, (_, bar) => Date.UTC(2024, 0, 1, 9 + bar)),
};

export const run = (indicator, prices, options?) => indicator(indicator.columns ? prices : prices.close, options);

/** Compares the recorded bars from `from` on. Where the reference is still empty, any value will do. */
export function expectRecorded(column, recorded, { from = 0, digits = 9 } = {}) {
  const compared = reference.sampled
    .map((bar, i) => [bar, recorded[i]])
    .filter(([bar, value]) => bar >= from && value !== null);
  expect(compared.length).toBeGreaterThan(15);
  for (const [bar, value] of compared) {
    expect(Math.abs(column[bar] - value) / Math.max(1, Math.abs(value)), `bar ${bar}`).toBeLessThan(10 ** -digits);
  }
}
