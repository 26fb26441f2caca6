import { directionalMovement } from './adx.ts';
import { trueRange } from './atr.ts';
import { columnWithWarmUp, percent } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { barsIndicator } from './indicator.ts';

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
