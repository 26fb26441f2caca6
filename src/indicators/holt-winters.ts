import { columnWithWarmUp } from './columns.ts';
import { seriesIndicator } from './indicator.ts';
import { rollingMean } from './rolling.ts';

/**
 * Additive Holt-Winters smoothing with a season of `period` bars: a `level`, its `trend`, this bar's `season` and the
 * `forecast` of the next value. It starts from the first season's mean, with no trend.
 */
export const holtWinters = seriesIndicator({
  name: 'holtWinters',
  defaults: { period: 5, alpha: 0.5, beta: 0.1, gamma: 0.1 },
  warmUp: ({ period }) => period - 1,
  compute(values, { period, alpha, beta, gamma }) {
    const first = period - 1;
    const [level, trend, season, forecast] = Array.from({ length: 4 }, () => columnWithWarmUp(first, values.length));
    const start = rollingMean(values.subarray(0, period), period)[first];
    const offsets = values.subarray(0, period).map((value) => value - start);
    for (let i = first; i < values.length; i++) {
      if (i === first) {
        level[i] = start;
      } else {
        const error = values[i] - forecast[i - 1];
        level[i] = level[i - 1] + trend[i - 1] + alpha * error;
        trend[i] = trend[i - 1] + alpha * beta * error;
        offsets[i % period] += gamma * error;
      }
      season[i] = offsets[i % period];
      forecast[i] = level[i] + trend[i] + offsets[(i + 1) % period];
    }
    return { level, trend, season, forecast };
  },
});
