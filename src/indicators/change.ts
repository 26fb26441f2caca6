import { columnWithWarmUp } from './columns.ts';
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
