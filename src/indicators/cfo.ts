import { percent } from './columns.ts';
import { seriesIndicator } from './indicator.ts';
import { lsma } from './moving-averages.ts';

/** Chande's forecast oscillator: how far the close is above its least-squares line, in percent of the close. */
export const cfo = seriesIndicator({
  name: 'cfo',
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute(close, { period }) {
    const gaps = lsma(close, { period });
    for (let i = period - 1; i < close.length; i++) gaps[i] = percent(close[i] - gaps[i], close[i], 0);
    return gaps;
  },
});
