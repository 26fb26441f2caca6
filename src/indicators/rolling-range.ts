// The extremes of the last `period` values, by the pivots that rolling.ts describes.
import { compiledApart } from './compiling.ts';
import { columnAfter } from './rolling.ts';

/**
 * `Math.max` without its branch, which prices make unpredictable. Adding the positive part of the difference is exact
 * when the difference is, and for neighbouring prices it nearly always is.
 */
const larger = (a: number, b: number): number => {
  const excess = b - a;
  return a + excess - b === 0 ? a + (excess + Math.abs(excess)) * 0.5 : Math.max(a, b);
};

const smaller = (a: number, b: number): number => {
  const excess = b - a;
  return a + excess - b === 0 ? a + (excess - Math.abs(excess)) * 0.5 : Math.min(a, b);
};

/** The forward scans from each pivot share a loop with the backward scans from the next, and all run side by side. */
export const rollingRange = compiledApart((low: Float64Array, high: Float64Array, period: number) => {
  const { length } = low;
  const lowest = columnAfter(period - 1, length);
  const highest = columnAfter(period - 1, length);
  for (let pivot = -1; pivot < length; pivot += period) {
    const next = pivot + period;
    const steps = Math.min(period, length - pivot);
    let lowAfter = pivot < 0 ? 0 : low[pivot];
    let highAfter = pivot < 0 ? 0 : high[pivot];
    let lowBefore = next < length ? low[next] : 0;
    let highBefore = next < length ? high[next] : 0;
    for (let step = 0; step < steps; step++) {
      if (pivot >= 0) {
        const last = pivot + step;
        lowAfter = smaller(lowAfter, low[last]);
        highAfter = larger(highAfter, high[last]);
        lowest[last] = smaller(lowest[last], lowAfter);
        highest[last] = larger(highest[last], highAfter);
      }
      if (next >= length) continue;
      const first = next - step;
      lowBefore = smaller(lowBefore, low[first]);
      highBefore = larger(highBefore, high[first]);
      const last = first + period - 1;
      if (last >= length) continue;
      lowest[last] = lowBefore;
      highest[last] = highBefore;
    }
  }
  return { lowest, highest };
});

export const rollingMax = (values: Float64Array, period: number) => rollingRange(values, values, period).highest;

export const rollingMin = (values: Float64Array, period: number) => rollingRange(values, values, period).lowest;
