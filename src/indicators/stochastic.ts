import { ExponentialAverage } from './exponential-average.ts';
import { barsIndicator, seriesIndicator } from './indicator.ts';
import { macd } from './macd.ts';
import { rollingMean } from './rolling.ts';
import { percentK } from './rolling-range.ts';
import { rsi } from './rsi.ts';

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

/** Where the close sits in its recent range, from -100 (the low) to 0 (the high). A range of zero gives -50. */
export const williamsR = barsIndicator({
  name: 'williamsR',
  columns: ['high', 'low', 'close'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute(bars, { period }) {
    const values = percentK(bars, period);
    for (let i = 0; i < values.length; i++) values[i] -= 100;
    return values;
  },
});

/** The stochastic oscillator of the RSI, over `stochasticPeriod` values of an RSI of `period` bars. */
export const stochasticRsi = seriesIndicator({
  name: 'stochasticRsi',
  defaults: { period: 14, stochasticPeriod: 14, smoothing: 3, signal: 3 },
  warmUp: ({ period, stochasticPeriod, smoothing, signal }) => period + stochasticPeriod + smoothing + signal - 3,
  compute(close, { period, stochasticPeriod, smoothing, signal }) {
    const strength = rsi(close, { period });
    // An unchanged close moves the RSI by rounding alone, which the stochastic would stretch from 0 to 100 in a halt.
    if (period > 1)
      for (let i = period + 1; i < close.length; i++) if (close[i] === close[i - 1]) strength[i] = strength[i - 1];
    return stochastic(
      { high: strength, low: strength, close: strength },
      { period: stochasticPeriod, smoothing, signal },
    );
  },
});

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
