import { barsIndicator } from './indicator.ts';
import { rollingMean } from './rolling.ts';
import { percentK } from './rolling-range.ts';

/** `fastK` is where the close sits in its recent range, from 0 to 100; `k` is its mean, and `d` the mean of `k`. */
export const stochastic = barsIndicator({
  name: 'stochastic',
  columns: ['high', 'low', 'close'],
  defaults: { period: 14, smoothing: 3, signal: 3 },
  warmUp: ({ period, smoothing, signal }) => period + smoothing + signal - 3,
  compute(bars, { period, smoothing, signal }) {
    const fastK = percentK(bars, period);
    const k = rollingMean(fastK, smoothing);
    return { fastK, k, d: rollingMean(k, signal) };
  },
});
