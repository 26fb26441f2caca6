import { columnWithWarmUp, percent } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';
import { rollingMeanAndStd } from './rolling.ts';

/** Relative volatility index: the percentage of recent volatility that came on rising bars. No movement gives 50. */
export const rvi = seriesIndicator({
  name: 'rvi',
  defaults: { period: 14 },
  warmUp: ({ period }) => Math.max(1, 2 * period - 2),
  compute(close, { period }) {
    // The sample standard deviation would give the same index: the factor between the two cancels.
    const { stds } = rollingMeanAndStd(close, period);
    const rising = ExponentialAverage.over(period);
    const falling = ExponentialAverage.over(period);
    const index = columnWithWarmUp(1, close.length);
    for (let i = 1; i < close.length; i++) {
      const up = rising.next(stds[i] * +(close[i] > close[i - 1]));
      const down = falling.next(stds[i] * +(close[i] < close[i - 1]));
      index[i] = percent(up, up + down, 50);
    }
    return index;
  },
});
