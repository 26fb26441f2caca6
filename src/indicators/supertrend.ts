import { atr } from './atr.ts';
import { columnWithWarmUp } from './columns.ts';
import { barsIndicator } from './indicator.ts';

/**
 * Supertrend: a stop `multiplier` average true ranges from (high + low) / 2, which only ever tightens, and changes
 * sides when a close passes it. `direction` is 1 while it is below the price and -1 while above. It starts below.
 */
export const supertrend = barsIndicator({
  name: 'supertrend',
  columns: ['high', 'low', 'close'],
  defaults: { period: 10, multiplier: 3 },
  warmUp: ({ period }) => period,
  compute(bars, { period, multiplier }) {
    const { high, low, close } = bars;
    const ranges = atr(bars, { period });
    const stops = columnWithWarmUp(period, close.length);
    const direction = columnWithWarmUp(period, close.length);
    let side = 1;
    let stop = -Infinity;
    for (let i = period; i < close.length; i++) {
      const reverses = side * (close[i] - stop) < 0;
      if (reverses) side = -side;
      const band = (high[i] + low[i]) / 2 - side * multiplier * ranges[i];
      if (reverses || side * (band - stop) > 0) stop = band;
      stops[i] = stop;
      direction[i] = side;
    }
    return { supertrend: stops, direction };
  },
});
