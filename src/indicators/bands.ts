import { atr } from './atr.ts';
import { barsIndicator, seriesIndicator } from './indicator.ts';
import { ema } from './moving-averages.ts';
import { rollingMeanAndStd } from './rolling.ts';
import { rollingRange } from './rolling-range.ts';

/** Lines `multiplier` widths below and above the middle one. The upper one takes the memory of `widths`. */
function bandsAround(middle: Float64Array, widths: Float64Array, multiplier: number) {
  const lower = new Float64Array(middle.length);
  for (let i = 0; i < middle.length; i++) {
    const width = multiplier * widths[i];
    lower[i] = middle[i] - width;
    widths[i] = middle[i] + width;
  }
  return { lower, middle, upper: widths };
}

/** Bollinger bands: the moving average, and that many population standard deviations below and above it. */
export const bollinger = seriesIndicator({
  name: 'bollinger',
  defaults: { period: 20, deviations: 2 },
  warmUp: ({ period }) => period - 1,
  compute(close, { period, deviations }) {
    const { means, stds } = rollingMeanAndStd(close, period);
    return bandsAround(means, stds, deviations);
  },
});

/** (value - mean) / population standard deviation over the last `period` values, so 2 on the upper Bollinger band. */
export const zScore = seriesIndicator({
  name: 'zScore',
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute(values, { period }) {
    const { means: scores, stds } = rollingMeanAndStd(values, period);
    for (let i = period - 1; i < values.length; i++) scores[i] = stds[i] === 0 ? 0 : (values[i] - scores[i]) / stds[i];
    return scores;
  },
});

/** Keltner channels: the EMA of the close, and `multiplier` average true ranges below and above it. */
export const keltner = barsIndicator({
  name: 'keltner',
  columns: ['high', 'low', 'close'],
  defaults: { period: 20, multiplier: 2, atrPeriod: 10 },
  warmUp: ({ period, atrPeriod }) => Math.max(period - 1, atrPeriod),
  compute(bars, { period, multiplier, atrPeriod }) {
    return bandsAround(ema(bars.close, { period }), atr(bars, { period: atrPeriod }), multiplier);
  },
});

/** Donchian channel: the lowest low and the highest high of the last `period` bars, and the point halfway. */
export const donchian = barsIndicator({
  name: 'donchian',
  columns: ['high', 'low'],
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute({ high, low }, { period }) {
    const { lowest: lower, highest: upper } = rollingRange(low, high, period);
    const middle = new Float64Array(high.length);
    for (let i = 0; i < high.length; i++) middle[i] = (lower[i] + upper[i]) / 2;
    return { lower, middle, upper };
  },
});
