import { seriesIndicator } from './indicator.ts';
import { rollingMeanAndStd } from './rolling.ts';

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
