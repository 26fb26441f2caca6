import { columnWithWarmUp, percent } from './columns.ts';
import { seriesIndicator } from './indicator.ts';

/** Each value minus the one `period` bars before. */
export const change = seriesIndicator({
  name: 'change',
  defaults: { period: 1 },
  warmUp: ({ period }) => period,
  compute(values, { period }) {
    const changes = columnWithWarmUp(period, values.length);
    for (let i = period; i < values.length; i++) changes[i] = values[i] - values[i - period];
    return changes;
  },
});

/** The return over `period` bars, in percent. */
export const rateOfChange = seriesIndicator({
  name: 'rateOfChange',
  defaults: { period: 1 },
  warmUp: ({ period }) => period,
  compute(close, { period }) {
    const rates = columnWithWarmUp(period, close.length);
    for (let i = period; i < close.length; i++) rates[i] = percent(close[i] - close[i - period], close[i - period], 0);
    return rates;
  },
});
