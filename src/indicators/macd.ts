import { ExponentialAverage } from './exponential-average.ts';
import { seriesIndicator } from './indicator.ts';

/**
 * The fast EMA minus the slow one, an EMA of that as its signal line, and the gap between the two.
 *
 * @example
 * const [{ close }] = simulatePrices({ stocks: 1, bars: 100 });
 * console.log(macd(close).signal.at(-1));
 */
export const macd = seriesIndicator({
  name: 'macd',
  defaults: { fast: 12, slow: 26, signal: 9 },
  warmUp: ({ slow, signal }) => slow + signal - 2,
  compute(close, periods) {
    const fast = ExponentialAverage.over(periods.fast);
    const slow = ExponentialAverage.over(periods.slow);
    const trigger = ExponentialAverage.over(periods.signal);
    const line = new Float64Array(close.length);
    const signal = new Float64Array(close.length);
    const histogram = new Float64Array(close.length);
    for (let i = 0; i < close.length; i++) {
      const price = close[i];
      const gap = fast.next(price) - slow.next(price);
      const smoothed = trigger.next(gap);
      line[i] = gap;
      signal[i] = smoothed;
      histogram[i] = gap - smoothed;
    }
    return { macd: line, signal, histogram };
  },
});
