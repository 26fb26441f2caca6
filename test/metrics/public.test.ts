import { expect, test } from 'vitest';
import * as metrics from '../../src/metrics/public.ts';

// The expected values are NumPy's and scikit-learn's.
const returns = [0.02, -0.01, 0.03, -0.04, 0.01, 0.015];
const monthly = { periodsPerYear: 12, riskFreeRate: 0.012 };
const near = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 7)]));

test('plain returns give the figures that a backtest reports', () => {
  expect(metrics.returnScores(returns, { ...monthly, alpha: 0.25 })).toEqual(
    near({
      totalReturn: 0.02360227,
      cagr: 0.04776161,
      volatility: 0.08792042,
      sharpe: 0.43220904,
      sortino: 0.63298177,
      maxDrawdown: -0.04,
      calmar: 1.19404015,
      valueAtRisk: -0.005,
      expectedShortfall: -0.025,
    }),
  );
  expect(metrics.sharpeRatio(returns, monthly)).toBeCloseTo(0.43220904, 7);
});

test('alpha and beta are those of a least-squares line', () => {
  const scores = metrics.benchmarkScores(returns, [0.01, -0.02, 0.02, -0.01, 0, 0.01], { periodsPerYear: 12 });
  expect(scores).toMatchObject(near({ alpha: 0.02215385, beta: 1.39230769 }));
});

test('the area under the ROC curve counts a tie as half', () => {
  expect(metrics.rocAuc([0, 0, 1, 1, 1], [0.1, 0.4, 0.35, 0.8, 0.4])).toBeCloseTo(0.75, 12);
});

test('a figure that does not exist is NaN', () => {
  expect(metrics.sharpeRatio([])).toBeNaN();
  expect(metrics.sharpeRatio([0.01, 0.01, 0.01])).toBeNaN();
  expect(metrics.returnScores([]).valueAtRisk).toBeNaN();
  expect(metrics.meanInterval([1, 2, 6])).toEqual({ estimate: 3, low: NaN, high: NaN });
});

test.each([
  [() => metrics.sharpeRatio([1.2, -3.5]), 'returns[1] must be a fraction from -1 up, such as 0.05 for 5%, not -3.5'],
  [() => metrics.sharpeRatio([NaN, 0.1]), 'returns[0] must be'],
  [() => metrics.sharpeRatio(['0.1']), 'not the text "0.1"'],
  [() => metrics.sharpeRatio(returns, 12), 'options must be an object, such as { periodsPerYear: 12 }'],
  [() => metrics.returnScores(undefined), 'must be an array of numbers'],
  [() => metrics.returnScores(returns, { alpha: 5 }), 'alpha must be a fraction between 0 and 1'],
  [() => metrics.returnScores(returns, { periodsPerYear: 0 }), 'periodsPerYear must be a number above 0'],
  [() => metrics.benchmarkScores(returns, [0.1]), 'must be 6, as for the returns, not 1'],
  [() => metrics.rocAuc([0.3, 0.9], [0, 1]), 'truth[0] must be 0 or 1'],
  [() => metrics.regressionScores([1, 2], [1]), '2 true values and 1 forecasts'],
  [() => metrics.meanInterval(returns, { horizon: 0 }), 'horizon must be'],
  [() => metrics.deflatedSharpe(1.2, 10, 0.1), 'which sharpeSample gives'],
  [() => metrics.overfittingChance(returns), 'trials[0] must be an array'],
  [() => metrics.overfittingChance([returns, returns], 3), 'an even number'],
])('bad input %# is refused by name', (call, message) => {
  expect(call).toThrow(metrics.InputError);
  expect(call).toThrow(message);
});
