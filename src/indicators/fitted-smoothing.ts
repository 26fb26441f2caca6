import { columnWithWarmUp } from './columns.ts';
import { smooth } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';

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
