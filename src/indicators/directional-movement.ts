import { trueRange } from './atr.ts';
import { columnWithWarmUp, percent } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { barsIndicator } from './indicator.ts';

/** A move of the high or the low counts only if it is outwards and the larger of the two. */
const directionalMovement = (move: number, opposite: number) => move * (+(move > opposite) & +(move > 0));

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

/** Wilder's directional lines +DI (`plus`) and -DI (`minus`): average directional movement, in percent of the true range. */
export const dmi = barsIndicator({
  name: 'dmi',
  columns: ['high', 'low', 'close'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute({ high, low, close }, { period }) {
    const [upward, downward, ranges] = Array.from({ length: 3 }, () => ExponentialAverage.wilder(period));
    const plus = columnWithWarmUp(period, close.length);
    const minus = columnWithWarmUp(period, close.length);
    // As in TA-Lib, the first bar counts as no movement.
    for (const average of [upward, downward, ranges]) average.next(0);
    for (let i = 1; i < close.length; i++) {
      const rise = high[i] - high[i - 1];
      const fall = low[i - 1] - low[i];
      const up = upward.next(directionalMovement(rise, fall));
      const down = downward.next(directionalMovement(fall, rise));
      const range = ranges.next(trueRange(high[i], low[i], close[i - 1]));
      if (i < period) continue;
      plus[i] = percent(up, range, 0);
      minus[i] = percent(down, range, 0);
    }
    return { plus, minus };
  },
});
