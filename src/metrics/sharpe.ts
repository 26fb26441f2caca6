import { normalCdf } from '../core/numeric/distributions.ts';
import { covariance, mean } from '../core/numeric/statistics.ts';

/** What the error of a Sharpe ratio depends on. The ratio is per bar, and a normal curve's kurtosis is 3. */
export interface SharpeSample {
  readonly sharpe: number;
  readonly count: number;
  readonly skewness: number;
  readonly kurtosis: number;
}

/**
 * The return of each bar of an equity curve after the first, and 0 once the money is gone. Measuring from the `start`
 * that the account had makes costs at the first close count.
 */
export function barReturns(equity: Float64Array, start = equity[0]): Float64Array {
  const returns = new Float64Array(Math.max(0, equity.length - 1));
  for (let i = 0, before = start; i < returns.length; before = equity[++i]) {
    returns[i] = before > 0 ? equity[i + 1] / before - 1 : 0;
  }
  return returns;
}

/** Each bar's return less that of cash. `riskFree` is the starting cash, growing at the risk-free rate. */
export function excessReturns(equity: Float64Array, riskFree: Float64Array): Float64Array {
  const interest = barReturns(riskFree);
  return barReturns(equity, riskFree[0]).map((move, i) => move - interest[i]);
}

/** Returns that vary less than this differ only by rounding. */
const MIN_VARIANCE = 1e-26;

/** The Sharpe ratio per bar: mean / standard deviation of excess returns. NaN where they do not vary. */
export function sharpeOfMoments(meanReturn: number, variance: number): number {
  return variance > MIN_VARIANCE ? meanReturn / Math.sqrt(variance) : NaN;
}

/** The same from running totals: the count, the sum and the sum of squares. */
export function sharpeOfTotals(count: number, total: number, squares: number): number {
  return sharpeOfMoments(total / count, (squares - total ** 2 / count) / (count - 1));
}

/** mean / standard deviation of excess returns × √(periods per year). */
export function sharpeRatio(excess: ArrayLike<number>, periodsPerYear = 1): number {
  return sharpeOfMoments(mean(excess), covariance(excess, excess)) * Math.sqrt(periodsPerYear);
}

export function sharpeSample(returns: Float64Array): SharpeSample {
  const centre = mean(returns);
  const moment = (power: number) => mean(returns.map((move) => (move - centre) ** power));
  return {
    sharpe: sharpeRatio(returns),
    count: returns.length,
    skewness: moment(3) / moment(2) ** 1.5,
    kurtosis: moment(4) / moment(2) ** 2,
  };
}

/** The confidence that the true Sharpe ratio is above `hurdle`, also per bar (Bailey and López de Prado, 2012). */
export function probabilisticSharpe({ sharpe, count, skewness, kurtosis }: SharpeSample, hurdle = 0): number {
  const variance = (1 - skewness * sharpe + ((kurtosis - 1) / 4) * sharpe ** 2) / (count - 1);
  return normalCdf((sharpe - hurdle) / Math.sqrt(variance));
}
