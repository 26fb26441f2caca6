import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { constantForecast, totalLoss } from '../../src/learn/targets.ts';
import { holdOut } from '../../src/learn/training-set.ts';

const days = Int32Array.of(0, 1, 2, 3);
const rowsWeighing = (...weights) => ({
  x: Matrix.zeros(4, 1),
  y: Float64Array.of(0, 1, 1, 1),
  classCount: 2,
  weights: Float64Array.from(weights),
  time: { at: days, known: days },
});

test('rows are not held out where either side would have no weight', () => {
  expect(holdOut(rowsWeighing(0, 0, 1, 1), 0.5, 1)).toBeUndefined();
  expect(holdOut(rowsWeighing(1, 1, 0, 0), 0.5, 1)).toBeUndefined();
  expect([...holdOut(rowsWeighing(0, 2, 3, 0), 0.5, 1).validation.weights]).toEqual([3, 0]);
});

test('the constant forecast and the loss go by weight', () => {
  const data = rowsWeighing(6, 1, 1, 0);
  expect([...constantForecast(data)]).toEqual([0.75, 0.25]);
  expect([...constantForecast({ ...data, classCount: 0 })]).toEqual([0.25]);
  expect(totalLoss(new Float64Array(8).fill(0.5), data)).toBeCloseTo(8 * Math.LN2, 12);
  expect(totalLoss(Float64Array.of(1, 3, 1, 9), { ...data, classCount: 0 })).toBe(6 + 4);
});
