import { ExponentialAverage } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';
import { macd } from './macd.ts';
import { percentK } from './rolling-range.ts';

/** A window with no range repeats the %K before it, so a long trend stays at its extreme. */
function smoothedStochastic(values: Float64Array, first: number, period: number, alpha: number): Float64Array {
  const k = percentK({ high: values, low: values, close: values }, period, NaN);
  const average = new ExponentialAverage(alpha);
  let last = 50;
  for (let i = first; i < k.length; i++) {
    if (!Number.isNaN(k[i])) last = k[i];
    k[i] = average.next(last);
  }
  return k;
}

/** Schaff trend cycle: a smoothed stochastic of a smoothed stochastic of the MACD, from 0 to 100. */
export const stc = seriesIndicator({
  name: 'stc',
  defaults: { period: 10, fast: 12, slow: 26, alpha: 0.5 },
  warmUp: ({ period, slow }) => slow + 2 * period - 3,
  compute(close, { period, fast, slow, alpha }) {
    const first = slow + period - 2;
    const once = smoothedStochastic(macd(close, { fast, slow }).macd, first, period, alpha);
    return smoothedStochastic(once, first + period - 1, period, alpha);
  },
});
