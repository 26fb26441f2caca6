/*
 * Statistics of the last `period` values: NaN until a window is full, and while it holds a NaN.
 *
 * They use the van Herk/Gil-Werman algorithm. Call every `period`-th value a pivot: each window holds exactly one, so
 * it is a suffix that ends before the pivot plus a prefix that starts at it. One scan backwards and one forwards from
 * each pivot give those parts for every window. That is O(n), and nothing is ever subtracted from a running total, so
 * rounding errors, spikes and gaps leave no trace once they are out of the window.
 */
import { type Allocate, columnWithWarmUp } from './columns.ts';

export function rollingSum(values: Float64Array, period: number, allocate?: Allocate): Float64Array {
  const sums = columnWithWarmUp(period - 1, values.length, allocate);
  for (let pivot = period - 1; pivot < values.length; pivot += period) {
    const end = Math.min(pivot + period, values.length);
    let before = 0;
    for (let first = pivot - 1; first > pivot - period; first--) {
      before += values[first];
      if (first + period <= end) sums[first + period - 1] = before;
    }
    let after = 0;
    for (let last = pivot; last < end; last++) {
      after += values[last];
      sums[last] += after;
    }
  }
  return sums;
}

/** Sums distances from the pivot, so that the mean of equal values is exactly that value. */
export function rollingMean(values: Float64Array, period: number): Float64Array {
  const means = columnWithWarmUp(period - 1, values.length);
  const weight = 1 / period;
  for (let pivot = period - 1; pivot < values.length; pivot += period) {
    const end = Math.min(pivot + period, values.length);
    const origin = values[pivot];
    let before = 0;
    for (let first = pivot - 1; first > pivot - period; first--) {
      before += values[first] - origin;
      if (first + period <= end) means[first + period - 1] = before;
    }
    let after = 0;
    for (let last = pivot; last < end; last++) {
      after += values[last] - origin;
      means[last] = origin + (means[last] + after) * weight;
    }
  }
  return means;
}

/**
 * The mean and the population standard deviation, sqrt(E[d²] - E[d]²). d is the distance from the pivot, which is in
 * the window, so the two terms cannot cancel as they would on raw prices. A `ddof` of 1 gives the sample's.
 */
export function rollingMeanAndStd(
  values: Float64Array,
  period: number,
  ddof = 0,
  allocate?: Allocate,
): Record<'means' | 'stds', Float64Array> {
  const means = columnWithWarmUp(period - 1, values.length, allocate);
  const stds = columnWithWarmUp(period - 1, values.length, allocate);
  if (period > values.length) return { means, stds };
  const weight = 1 / period;
  const correction = period / (period - ddof);
  const sumsBefore = new Float64Array(period);
  const squaresBefore = new Float64Array(period);
  for (let pivot = period - 1; pivot < values.length; pivot += period) {
    const end = Math.min(pivot + period, values.length);
    const origin = values[pivot];
    let sum = 0;
    let squares = 0;
    for (let count = 1; count < period; count++) {
      const distance = values[pivot - count] - origin;
      sum += distance;
      squares += distance * distance;
      sumsBefore[count] = sum;
      squaresBefore[count] = squares;
    }
    sum = 0;
    squares = 0;
    for (let last = pivot, count = period - 1; last < end; last++, count--) {
      const distance = values[last] - origin;
      sum += distance;
      squares += distance * distance;
      const mean = (sumsBefore[count] + sum) * weight;
      means[last] = origin + mean;
      stds[last] = Math.sqrt(((squaresBefore[count] + squares) * weight - mean * mean) * correction);
    }
  }
  return { means, stds };
}
