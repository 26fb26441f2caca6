// The rolling minimum and maximum, by the van Herk/Gil-Werman algorithm that rolling.ts describes.
import { columnWithWarmUp, neverInlined, percent } from './columns.ts';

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

/**
 * The lowest low and the highest high of the last `period` bars. One loop scans forwards from a pivot and backwards
 * from the next, for lows and for highs: the four chains are independent, so the processor overlaps them.
 */
export const rollingRange = neverInlined((low: Float64Array, high: Float64Array, period: number) => {
  const { length } = low;
  const lowest = columnWithWarmUp(period - 1, length);
  const highest = columnWithWarmUp(period - 1, length);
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

/** The raw stochastic %K over `period` bars: 100 (close - lowest low) / (highest high - lowest low). */
export function percentK(
  { high, low, close }: Record<'high' | 'low' | 'close', Float64Array>,
  period: number,
  whenFlat = 50,
): Float64Array {
  const { lowest: k, highest } = rollingRange(low, high, period);
  for (let i = 0; i < k.length; i++) {
    const lowest = k[i];
    k[i] = percent(close[i] - lowest, highest[i] - lowest, whenFlat);
  }
  return k;
}
