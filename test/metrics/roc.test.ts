import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auc, rocCurve } from '../../src/metrics/roc.ts';

test('the curve has a point for each distinct score, and skips rows without one', () => {
  expect(rocCurve([0.1, 0.4, 0.4, 0.8, NaN], (row) => row >= 2)).toEqual({
    thresholds: [Infinity, 0.8, 0.4, 0.1],
    truePositiveRates: [0, 0.5, 1, 1],
    falsePositiveRates: [0, 0, 0.5, 1],
  });
});

test('AUC is the share of pairs in the right order, a tie counting half, and NaN without pairs', () => {
  const scores = fc.array(fc.integer({ min: 0, max: 6 }));
  const property = fc.property(scores, scores, (positives, negatives) => {
    const pairs = positives.flatMap((p) => negatives.map((n) => (Math.sign(p - n) + 1) / 2));
    const area = auc(rocCurve([...positives, ...negatives], (row) => row < positives.length));
    expect(area.toFixed(9)).toBe((pairs.reduce((a, b) => a + b, 0) / pairs.length).toFixed(9));
  });
  fc.assert(property, { seed: 1 });
});

test('rates are shares of the weight, and a row of none makes no point', () => {
  expect(rocCurve([0.1, 0.4, 0.4, 0.8, 0.9], (row) => row >= 2, [3, 1, 4, 1, 0])).toEqual({
    thresholds: [Infinity, 0.8, 0.4, 0.1],
    truePositiveRates: [0, 0.2, 1, 1],
    falsePositiveRates: [0, 0, 0.25, 1],
  });
});
