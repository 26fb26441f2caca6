/*
 * Statistics of the last `period` values: NaN until a window is full, and while it holds a NaN.
 *
 * Every `period`-th value is a pivot, so each window holds exactly one. A scan backwards from the pivot and a scan
 * forwards give the two parts of every window around it. That is O(n), and nothing is ever subtracted from a running
 * total, so rounding errors, spikes and gaps leave no trace once they are out of the window.
 */

/** A column whose first `warmUp` values are NaN, and whose others are for the caller to fill. */
export function columnAfter(warmUp: number, length: number): Float64Array {
  return new Float64Array(length).fill(NaN, 0, warmUp);
}

export function rollingSum(values: Float64Array, period: number): Float64Array {
  const sums = columnAfter(period - 1, values.length);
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
  const means = columnAfter(period - 1, values.length);
  const share = 1 / period;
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
      means[last] = origin + (means[last] + after) * share;
    }
  }
  return means;
}

/** The mean and the population deviation. Squares are taken about the pivot, which is in the window, so they cannot cancel. */
export function rollingSpread(values: Float64Array, period: number): Record<'means' | 'deviations', Float64Array> {
  const means = columnAfter(period - 1, values.length);
  const deviations = columnAfter(period - 1, values.length);
  if (period > values.length) return { means, deviations };
  const share = 1 / period;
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
      const mean = (sumsBefore[count] + sum) * share;
      means[last] = origin + mean;
      deviations[last] = Math.sqrt((squaresBefore[count] + squares) * share - mean * mean);
    }
  }
  return { means, deviations };
}
