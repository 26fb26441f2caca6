import { seriesIndicator } from './indicator.ts';
import { rollingMeanAndStd } from './rolling.ts';

/** Bollinger bands: the moving average, and that many population standard deviations below and above it. */
export const bollinger = seriesIndicator({
  name: 'bollinger',
  defaults: { period: 20, deviations: 2 },
  warmUp: ({ period }) => period - 1,
  compute(close, { period, deviations }) {
    const { means: middle, stds: upper } = rollingMeanAndStd(close, period);
    const lower = new Float64Array(close.length);
    for (let i = 0; i < close.length; i++) {
      const width = deviations * upper[i];
      lower[i] = middle[i] - width;
      upper[i] = middle[i] + width;
    }
    return { lower, middle, upper };
  },
});
