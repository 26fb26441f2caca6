import { seriesIndicator } from './indicator.ts';
import { weightedMean } from './weighted-mean.ts';

/** Weighted moving average, with weights 1, 2, 3 and so on, the largest on the newest bar. */
export const wma = seriesIndicator({
  name: 'wma',
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute(values, { period }) {
    const total = (period * (period + 1)) / 2;
    return weightedMean(
      values,
      new Float64Array(period).map((_, i) => (i + 1) / total),
    );
  },
});
