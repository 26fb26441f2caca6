import { difference } from '../core/numeric/columns.ts';
import { columnWithWarmUp } from './columns.ts';
import { barsIndicator } from './indicator.ts';

/** `isSecond ? second : first` without the branch, which prices would make unpredictable. */
const select = (first: number, second: number, isSecond: boolean) => first ^ ((first ^ second) & -isSecond);

/** The rolling argmax of the highs and argmin of the lows, by the algorithm that rolling.ts describes. */
function extremePositions(high: Float64Array, low: Float64Array, period: number) {
  const argMaxes = new Int32Array(high.length);
  const argMins = new Int32Array(high.length);
  for (let pivot = period - 1; pivot < high.length; pivot += period) {
    const end = Math.min(pivot + period, high.length);
    for (let first = pivot, top = pivot, bottom = pivot; first > pivot - period; first--) {
      top = select(top, first, high[first] > high[top]);
      bottom = select(bottom, first, low[first] < low[bottom]);
      if (first + period > end) continue;
      argMaxes[first + period - 1] = top;
      argMins[first + period - 1] = bottom;
    }
    for (let last = pivot, top = pivot, bottom = pivot; last < end; last++) {
      top = select(top, last, high[last] >= high[top]);
      bottom = select(bottom, last, low[last] <= low[bottom]);
      argMaxes[last] = select(argMaxes[last], top, high[top] >= high[argMaxes[last]]);
      argMins[last] = select(argMins[last], bottom, low[bottom] <= low[argMins[last]]);
    }
  }
  return { argMaxes, argMins };
}

/** 100 where the position is the newest bar's, down to 0 where it is `period` bars before. */
function recency(positions: Int32Array, period: number): Float64Array {
  const scores = columnWithWarmUp(period, positions.length);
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
    const { argMaxes, argMins } = extremePositions(high, low, period + 1);
    const up = recency(argMaxes, period);
    const down = recency(argMins, period);
    return { up, down, oscillator: difference(up, down) };
  },
});

/** 1 on the bar where Aroon up passes above Aroon down, -1 where it passes below, else 0. A touch is no crossing. */
export const aroonCrossover = barsIndicator({
  name: 'aroonCrossover',
  columns: ['high', 'low'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period + 1,
  compute(bars, { period }) {
    const { oscillator } = aroon(bars, { period });
    const crossings = columnWithWarmUp(period + 1, oscillator.length);
    let leader = 0;
    for (let i = period; i < oscillator.length; i++) {
      const side = Math.sign(oscillator[i]);
      if (side * leader < 0) crossings[i] = side;
      if (side !== 0) leader = side;
    }
    return crossings;
  },
});
