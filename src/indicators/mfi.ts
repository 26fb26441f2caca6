import { columnWithWarmUp, percent } from './columns.ts';
import { barsIndicator } from './indicator.ts';
import { rollingSum } from './rolling.ts';
import { typicalPrice } from './vwap.ts';

/** Two bars with the same typical price can differ by this fraction of it through rounding alone. */
const ROUNDING = 1e-14;

/**
 * Money flow index: typical price × volume on the bars where that price rose, as a percentage of the same on the bars
 * where it moved. No movement gives 50.
 */
export const mfi = barsIndicator({
  name: 'mfi',
  columns: ['high', 'low', 'close', 'volume'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute(bars, { period }) {
    const prices = typicalPrice(bars);
    const inflows = columnWithWarmUp(1, prices.length);
    const flows = columnWithWarmUp(1, prices.length);
    for (let i = 1; i < prices.length; i++) {
      const step = prices[i] - prices[i - 1];
      flows[i] = prices[i] * bars.volume[i] * +(Math.abs(step) > ROUNDING * prices[i]);
      inflows[i] = flows[i] * +(step > 0);
    }
    const totals = rollingSum(flows, period);
    const index = rollingSum(inflows, period);
    for (let i = period; i < index.length; i++) index[i] = percent(index[i], totals[i], 50);
    return index;
  },
});
