import { ranks } from './ranks.ts';

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length;
}

/** Each value over their sum, or all 0 if that is not above 0. */
export function normalised<Values extends Float64Array | readonly number[]>(values: Values): Values {
  const total = sum(values);
  return values.map((value) => (total > 0 ? value / total : 0)) as Values;
}

/** The sample covariance, over n - 1. */
export function covariance(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const meanX = mean(xs);
  const meanY = mean(ys);
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += (xs[i] - meanX) * (ys[i] - meanY);
  return xs.length > 1 ? total / (xs.length - 1) : NaN;
}

/** The sample standard deviation, over n - 1. */
export function standardDeviation(values: ArrayLike<number>): number {
  return Math.sqrt(covariance(values, values));
}

/** Pearson's correlation; NaN when either side is constant. */
export function correlation(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const count = xs.length;
  let [sumX, sumY, together, squaresX, squaresY] = [0, 0, 0, 0, 0];
  for (let i = 0; i < count; i++) {
    sumX += xs[i];
    sumY += ys[i];
  }
  const [meanX, meanY] = [sumX / count, sumY / count];
  for (let i = 0; i < count; i++) {
    const x = xs[i] - meanX;
    const y = ys[i] - meanY;
    together += x * y;
    squaresX += x * x;
    squaresY += y * y;
  }
  return together / Math.sqrt(squaresX) / Math.sqrt(squaresY);
}

/** The values that are not NaN, ascending. */
export function sortedPresent(values: ArrayLike<number>): Float64Array {
  const sorted = new Float64Array(values).sort();
  let count = sorted.length;
  while (count > 0 && Number.isNaN(sorted[count - 1])) count--;
  return sorted.subarray(0, count);
}

export const distinctOf = (sorted: Float64Array) => sorted.filter((value, i) => value !== sorted[i - 1]);

/** The values that end all but the last of `count` equally full intervals, or fewer where a value fills several. */
export function evenLimits(sorted: Float64Array, count: number): number[] {
  const limitOf = (_: unknown, i: number) => sorted[Math.ceil(((i + 1) * sorted.length) / count) - 1];
  return sorted.length > 0 ? [...new Set(Array.from({ length: count - 1 }, limitOf))] : [];
}

/** Quantiles of the values that are not NaN, interpolated as NumPy does. */
export function quantiles(values: ArrayLike<number>, fractions: readonly number[]): number[] {
  const sorted = sortedPresent(values);
  return fractions.map((fraction) => {
    const position = fraction * (sorted.length - 1);
    const below = sorted[Math.floor(position)];
    return below + (sorted[Math.ceil(position)] - below) * (position % 1);
  });
}

export const median = (values: ArrayLike<number>): number => quantiles(values, [0.5])[0];

/** Spearman's correlation. */
export function rankCorrelation(xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  return correlation(ranks(xs), ranks(ys));
}
