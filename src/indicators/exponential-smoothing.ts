import { columnWithWarmUp } from './columns.ts';
import { smooth } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';
import { rollingMean } from './rolling.ts';

/** Simple exponential smoothing from the first value. `alpha` is the weight of the newest. */
export const exponentialSmoothing = seriesIndicator({
  name: 'exponentialSmoothing',
  defaults: { alpha: 0.9 },
  warmUp: () => 0,
  compute: (values, { alpha }) => smooth(values, alpha),
});

const CANDIDATES = 100;

/** The first error is the same for every alpha, so the third value is the first that tells them apart. */
const WARM_UP = 2;

/**
 * At each bar, the `alpha` (to 0.01, ties to the larger) whose one-bar forecasts have had the least squared error so
 * far, and the series `smoothed` with it. One alpha fitted to the whole series would let later bars shape earlier ones.
 */
export const fittedSmoothing = seriesIndicator({
  name: 'fittedSmoothing',
  defaults: {},
  warmUp: () => WARM_UP,
  compute(values) {
    const alpha = columnWithWarmUp(WARM_UP, values.length);
    const smoothed = columnWithWarmUp(WARM_UP, values.length);
    const minError = new Float64Array(values.length).fill(Infinity);
    for (let step = 1; step <= CANDIDATES; step++) {
      const levels = smooth(values, step / CANDIDATES);
      let error = 0;
      for (let i = WARM_UP; i < values.length; i++) {
        error += (values[i] - levels[i - 1]) ** 2;
        if (error > minError[i]) continue;
        minError[i] = error;
        alpha[i] = step / CANDIDATES;
        smoothed[i] = levels[i];
      }
    }
    return { alpha, smoothed };
  },
});

/** Holt's linear smoothing: a `level`, its `trend` per bar, and their sum as the `forecast` of the next value. */
export const holt = seriesIndicator({
  name: 'holt',
  defaults: { alpha: 0.5, beta: 0.1 },
  warmUp: () => 1,
  compute(values, { alpha, beta }) {
    const [level, trend, forecast] = Array.from({ length: 3 }, () => columnWithWarmUp(1, values.length));
    for (let i = 1; i < values.length; i++) {
      if (i === 1) {
        level[i] = values[1];
        trend[i] = values[1] - values[0];
      } else {
        const error = values[i] - forecast[i - 1];
        level[i] = forecast[i - 1] + alpha * error;
        trend[i] = trend[i - 1] + alpha * beta * error;
      }
      forecast[i] = level[i] + trend[i];
    }
    return { level, trend, forecast };
  },
});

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
