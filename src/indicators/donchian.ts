import { barsIndicator } from './indicator.ts';
import { rollingRange } from './rolling-range.ts';

/** Donchian channel: the lowest low and the highest high of the last `period` bars, and the point halfway. */
export const donchian = barsIndicator({
  name: 'donchian',
  columns: ['high', 'low'],
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute({ high, low }, { period }) {
    const { lowest: lower, highest: upper } = rollingRange(low, high, period);
    const middle = new Float64Array(high.length);
    for (let i = 0; i < high.length; i++) middle[i] = (lower[i] + upper[i]) / 2;
    return { lower, middle, upper };
  },
});
