import { expect, test } from 'vitest';
import { normalCdf, normalQuantile, studentTCdf } from '../../src/core/numeric/distributions.ts';

// Expected values are from scipy.stats.
test.each([
  [-30, 4.906713927147908e-198],
  [-8, 6.22096057427174e-16],
  [-2.01, 0.022215594429431475],
  [-2, 0.022750131948179195],
  [-0.5, 0.3085375387259869],
  [0, 0.5],
  [1.96, 0.9750021048517795],
  [5, 0.9999997133484281],
])('the normal distribution at %d is right to 12 digits', (z, chance) => {
  expect(normalCdf(z) / chance).toBeCloseTo(1, 12);
});

test.each([
  [1e-300, -37.0470962993612],
  [1e-12, -7.034483825301131],
  [0.025, -1.9599639845400545],
  [0.3, -0.5244005127080409],
  [0.4999, -0.0002506628300880075],
  [0.9, 1.2815515655446004],
  [0.999999, 4.753424308817087],
])('the normal quantile of %d is right to 11 digits', (chance, z) => {
  expect(normalQuantile(chance) / z).toBeCloseTo(1, 11);
});

test.each([
  [-1, 1, 0.25000000000000006],
  [0, 5, 0.5],
  [2.5, 3.5, 0.962152678095255],
  [-40, 10, 1.1404288715428768e-12],
  [-9, 2500, 2.1794742301918905e-19],
  [1.7, 100000, 0.9554329823756685],
  [-0.01, 30, 0.49604374628658887],
])("Student's t at %d with %d degrees of freedom is right to 9 digits", (t, degrees, chance) => {
  expect(studentTCdf(t, degrees) / chance).toBeCloseTo(1, 9);
});

test('the ends map to each other and NaN stays NaN', () => {
  expect([-Infinity, Infinity, NaN].map(normalCdf)).toEqual([0, 1, NaN]);
  expect([0, 0.5, 1, NaN, 2].map(normalQuantile)).toEqual([-Infinity, 0, Infinity, NaN, NaN]);
  expect([-Infinity, Infinity, NaN].map((t) => studentTCdf(t, 4))).toEqual([0, 1, NaN]);
});
