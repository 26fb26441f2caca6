import { columnWithWarmUp, percent } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';

/**
 * Wilder's relative strength index: gains as a percentage of all moves. No movement gives 50.
 *
 * @example
 * console.log(rsi([10, 11, 12, 11, 13], { period: 3 })); // NaN until it has warmed up.
 */
export const rsi = seriesIndicator({
  name: 'rsi',
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute(close, { period }) {
    const gains = ExponentialAverage.wilder(period);
    const moves = ExponentialAverage.wilder(period);
    const strength = columnWithWarmUp(1, close.length);
    for (let i = 1; i < close.length; i++) {
      const step = close[i] - close[i - 1];
      const size = Math.abs(step);
      // The gain is found without a branch, which prices would make unpredictable.
      strength[i] = percent(gains.next((step + size) / 2), moves.next(size), 50);
    }
    return strength;
  },
});
