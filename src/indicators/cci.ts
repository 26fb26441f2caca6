import { barsIndicator } from './indicator.ts';
import { rollingMean } from './rolling.ts';
import { typicalPrice } from './vwap.ts';

/** Lambert's constant, which puts most values between -100 and 100. */
const SCALE = 0.015;

/** Commodity channel index: (typical price - its mean) / (0.015 × its mean absolute deviation). No movement gives 0. */
export const cci = barsIndicator({
  name: 'cci',
  columns: ['high', 'low', 'close'],
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute(bars, { period }) {
    const prices = typicalPrice(bars);
    const index = rollingMean(prices, period);
    for (let last = period - 1; last < prices.length; last++) {
      const mean = index[last];
      let distances = 0;
      for (let i = last - period + 1; i <= last; i++) distances += Math.abs(prices[i] - mean);
      index[last] = distances === 0 ? 0 : ((prices[last] - mean) / distances) * (period / SCALE);
    }
    return index;
  },
});
