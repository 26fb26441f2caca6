import { seriesIndicator } from './indicator.ts';
import { rsi } from './rsi.ts';
import { stochastic } from './stochastic.ts';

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
