import { atr } from './atr.ts';
import { ema } from './ema.ts';
import { barsIndicator } from './indicator.ts';

/** Keltner channels: the EMA of the close, and `multiplier` average true ranges below and above it. */
export const keltner = barsIndicator({
  name: 'keltner',
  columns: ['high', 'low', 'close'],
  defaults: { period: 20, multiplier: 2, atrPeriod: 10 },
  warmUp: ({ period, atrPeriod }) => Math.max(period - 1, atrPeriod),
  compute(bars, { period, multiplier, atrPeriod }) {
    const middle = ema(bars.close, { period });
    const upper = atr(bars, { period: atrPeriod });
    const lower = new Float64Array(middle.length);
    for (let i = 0; i < middle.length; i++) {
      const width = multiplier * upper[i];
      lower[i] = middle[i] - width;
      upper[i] = middle[i] + width;
    }
    return { lower, middle, upper };
  },
});
