import { difference } from '../numeric/columns.ts';
import { barsIndicator } from './indicator.ts';
import { columnAfter } from './rolling.ts';

/** `isSecond ? second : first` without the branch, which prices would make unpredictable. */
const either = (first: number, second: number, isSecond: boolean) => first ^ ((first ^ second) & -isSecond);

/** Where the highest high and the lowest low of the last `period` bars stand, by the pivots that rolling.ts describes. */
function extremePositions(high: Float64Array, low: Float64Array, period: number) {
  const tops = new Int32Array(high.length);
  const bottoms = new Int32Array(high.length);
  for (let pivot = period - 1; pivot < high.length; pivot += period) {
    const end = Math.min(pivot + period, high.length);
    for (let first = pivot, top = pivot, bottom = pivot; first > pivot - period; first--) {
      top = either(top, first, high[first] > high[top]);
      bottom = either(bottom, first, low[first] < low[bottom]);
      if (first + period > end) continue;
      tops[first + period - 1] = top;
      bottoms[first + period - 1] = bottom;
    }
    for (let last = pivot, top = pivot, bottom = pivot; last < end; last++) {
      top = either(top, last, high[last] >= high[top]);
      bottom = either(bottom, last, low[last] <= low[bottom]);
      tops[last] = either(tops[last], top, high[top] >= high[tops[last]]);
      bottoms[last] = either(bottoms[last], bottom, low[bottom] <= low[bottoms[last]]);
    }
  }
  return { tops, bottoms };
}

/** 100 where the position is the newest bar's, down to 0 where it is `period` bars before. */
function recency(positions: Int32Array, period: number): Float64Array {
  const scores = columnAfter(period, positions.length);
  for (let i = period; i < scores.length; i++) scores[i] = (100 * (period - i + positions[i])) / period;
  return scores;
}

/** How recent the highest high (`up`) and the lowest low (`down`) are, and `up - down`. Ties go to the newest bar. */
export const aroon = barsIndicator({
  name: 'aroon',
  columns: ['high', 'low'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute({ high, low }, { period }) {
    const { tops, bottoms } = extremePositions(high, low, period + 1);
    const up = recency(tops, period);
    const down = recency(bottoms, period);
    return { up, down, oscillator: difference(up, down) };
  },
});
