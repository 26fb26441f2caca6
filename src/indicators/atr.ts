import { columnWithWarmUp } from './columns.ts';
import { ExponentialAverage } from './exponential-average.ts';
import { barsIndicator } from './indicator.ts';

/**
 * max(high, previous close) - min(low, previous close). The distances between three points add up to twice their span,
 * which spares two unpredictable branches.
 */
export const trueRange = (high: number, low: number, previousClose: number) =>
  (Math.abs(high - low) + Math.abs(high - previousClose) + Math.abs(low - previousClose)) / 2;

/** Average true range, by Wilder's smoothing. */
export const atr = barsIndicator({
  name: 'atr',
  columns: ['high', 'low', 'close'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute({ high, low, close }, { period }) {
    const average = ExponentialAverage.wilder(period);
    const ranges = columnWithWarmUp(1, close.length);
    for (let i = 1; i < close.length; i++) ranges[i] = average.next(trueRange(high[i], low[i], close[i - 1]));
    return ranges;
  },
});
