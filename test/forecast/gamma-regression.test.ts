import { expect, test } from 'vitest';
import { grid } from '../../src/core/numeric/grid.ts';
import { designOf, gammaRegression } from '../../src/forecast/range/gamma-regression.ts';
import oracle from './fixtures/gamma.json';

const design = designOf(grid(oracle.y.length, 4, Float64Array.from(oracle.x)));
const exact = { prior: new Float64Array(4), penalty: 0, maxRatio: Infinity, tolerance: 1e-14 };
const fit = (y, options) => [...gammaRegression(design, Float64Array.from(y), { ...exact, ...options })];
const closeTo = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

test("with no penalty it is scikit-learn's GammaRegressor", () => {
  expect(fit(oracle.y)).toEqual(closeTo(oracle.plain));
});

test('a penalty shrinks towards the prior as alpha does towards zero', () => {
  expect(fit(oracle.y, { prior: Float64Array.from(oracle.prior), penalty: oracle.penalty })).toEqual(
    closeTo(oracle.shrunk),
  );
});

test('it finds the same weights from a start that is far too low', () => {
  expect(fit(oracle.y, { prior: Float64Array.of(-6, 0, 0, 0) })).toEqual(closeTo(oracle.plain));
});

test('an outcome past the cap pulls no harder for being wilder', () => {
  const [wild, wilder] = [1e3, 1e9].map((outcome) => fit(oracle.y.with(0, outcome), { maxRatio: 12 }));
  expect(wilder).toEqual(closeTo(wild));
  expect(Math.abs(wild[0] - oracle.plain[0])).toBeLessThan(0.06);
});
