import { columnWithWarmUp, percent } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { barsIndicator } from './indicator.ts';

/** A move of the high or the low counts only if it is outwards and the larger of the two. */
export const directionalMovement = (move: number, opposite: number) => move * (+(move > opposite) & +(move > 0));

/** Wilder's average directional index: the strength of the trend, whichever way, from 0 to 100. */
export const adx = barsIndicator({
  name: 'adx',
  // Both directional indicators are divided by the true range, so it cancels, and the close with it.
  columns: ['high', 'low'],
  defaults: { period: 14 },
  warmUp: ({ period }) => 2 * period - 1,
  compute({ high, low }, { period }) {
    const upward = ExponentialAverage.wilder(period);
    const downward = ExponentialAverage.wilder(period);
    const average = ExponentialAverage.wilder(period);
    const strength = columnWithWarmUp(period, high.length);
    // As in TA-Lib, the first bar counts as no movement.
    upward.next(0);
    downward.next(0);
    for (let i = 1; i < high.length; i++) {
      const rise = high[i] - high[i - 1];
      const fall = low[i - 1] - low[i];
      const up = upward.next(directionalMovement(rise, fall));
      const down = downward.next(directionalMovement(fall, rise));
      if (i >= period) strength[i] = average.next(percent(Math.abs(up - down), up + down, 0));
    }
    return strength;
  },
});
