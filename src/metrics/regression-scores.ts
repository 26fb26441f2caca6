import { mean } from '../core/numeric/statistics.ts';
import { checkSameLength } from './checks.ts';

export interface RegressionScores {
  readonly rmse: number;
  /** The mean of the absolute error over the absolute truth, leaving out rows whose truth is zero. */
  readonly mape: number;
  readonly r2: number;
}

/**
 * RMSE, MAPE and R² of forecasts of a quantity.
 *
 * @example
 * console.log(regressionScores([100, 102, 105], [101, 102, 103]).rmse);
 */
export function regressionScores(truth: ArrayLike<number>, forecasts: ArrayLike<number>): RegressionScores {
  checkSameLength('regressionScores', truth, forecasts);
  const meanTruth = mean(truth);
  const totals = { error: 0, spread: 0, relative: 0, nonZero: 0 };
  for (let row = 0; row < truth.length; row++) {
    const error = forecasts[row] - truth[row];
    totals.error += error ** 2;
    totals.spread += (truth[row] - meanTruth) ** 2;
    if (truth[row] === 0) continue;
    totals.relative += Math.abs(error / truth[row]);
    totals.nonZero++;
  }
  return {
    rmse: Math.sqrt(totals.error / truth.length),
    mape: totals.relative / totals.nonZero,
    r2: 1 - totals.error / totals.spread,
  };
}
