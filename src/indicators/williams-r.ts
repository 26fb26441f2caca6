import { barsIndicator } from './indicator.ts';
import { percentK } from './rolling-range.ts';

/** Where the close sits in its recent range, from -100 (the low) to 0 (the high). A range of zero gives -50. */
export const williamsR = barsIndicator({
  name: 'williamsR',
  columns: ['high', 'low', 'close'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute(bars, { period }) {
    const values = percentK(bars, period);
    for (let i = 0; i < values.length; i++) values[i] -= 100;
    return values;
  },
});
