import { columnWithWarmUp, percent } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';

/** True strength index: the twice-smoothed move over its twice-smoothed size, from -100 to 100. */
export const tsi = seriesIndicator({
  name: 'tsi',
  defaults: { fast: 13, slow: 25 },
  warmUp: ({ fast, slow }) => fast + slow - 1,
  compute(close, { fast, slow }) {
    const slowStep = ExponentialAverage.over(slow);
    const fastStep = ExponentialAverage.over(fast);
    const slowSize = ExponentialAverage.over(slow);
    const fastSize = ExponentialAverage.over(fast);
    const strength = columnWithWarmUp(1, close.length);
    for (let i = 1; i < close.length; i++) {
      const step = close[i] - close[i - 1];
      strength[i] = percent(fastStep.next(slowStep.next(step)), fastSize.next(slowSize.next(Math.abs(step))), 0);
    }
    return strength;
  },
});
