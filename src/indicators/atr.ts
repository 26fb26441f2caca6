import { columnWithWarmUp } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { barsIndicator } from './indicator.ts';

/** Average true range: Wilder's average of max(high, previous close) - min(low, previous close). */
export const atr = barsIndicator({
  name: 'atr',
  columns: ['high', 'low', 'close'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute({ high, low, close }, { period }) {
    const average = ExponentialAverage.wilder(period);
    const ranges = columnWithWarmUp(1, close.length);
    for (let i = 1; i < close.length; i++) {
      // The distances between three points add up to twice their span, which spares two unpredictable branches.
      const distances = Math.abs(high[i] - low[i]) + Math.abs(high[i] - close[i - 1]) + Math.abs(low[i] - close[i - 1]);
      ranges[i] = average.next(distances / 2);
    }
    return ranges;
  },
});
