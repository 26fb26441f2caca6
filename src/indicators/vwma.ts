import { product } from '../core/numeric/columns.ts';
import { barsIndicator } from './indicator.ts';
import { rollingSum } from './rolling.ts';

/** Moving average of the close, weighted by volume. Where nothing traded in the whole window, it is the close. */
export const vwma = barsIndicator({
  name: 'vwma',
  columns: ['close', 'volume'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute({ close, volume }, { period }) {
    const volumes = rollingSum(volume, period);
    const averages = rollingSum(product(close, volume), period);
    for (let i = 0; i < close.length; i++) averages[i] = volumes[i] === 0 ? close[i] : averages[i] / volumes[i];
    return averages;
  },
});
