import { seriesIndicator } from './indicator.ts';
import { wma } from './wma.ts';

const rootOf = (period: number) => Math.floor(Math.sqrt(period));

/** Hull moving average: WMA(2 WMA(period / 2) - WMA(period), √period), with each period rounded down. */
export const hma = seriesIndicator({
  name: 'hma',
  defaults: { period: 20 },
  warmUp: ({ period }) => period + rootOf(period) - 2,
  compute(values, { period }) {
    const slow = wma(values, { period });
    const projected = wma(values, { period: Math.max(1, period >> 1) });
    for (let i = 0; i < values.length; i++) projected[i] = 2 * projected[i] - slow[i];
    return wma(projected, { period: rootOf(period) });
  },
});
