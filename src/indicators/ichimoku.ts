import { lagged } from '../core/numeric/columns.ts';
import { donchian } from './bands.ts';
import { barsIndicator } from './indicator.ts';

/**
 * Ichimoku's lines. `conversion` and `base` are the midpoints of the range of that many bars. The cloud lies between
 * `spanA`, their mean, and `spanB`, the midpoint over `span` bars, both as they stood `base - 1` bars ago.
 * There is no lagging span: it draws each close on an earlier bar, which would be look-ahead.
 */
export const ichimoku = barsIndicator({
  name: 'ichimoku',
  columns: ['high', 'low'],
  defaults: { conversion: 9, base: 26, span: 52 },
  warmUp: ({ conversion, base, span }) => Math.max(conversion, base, span) + base - 2,
  compute(bars, periods) {
    const midpoints = (period: number) => donchian(bars, { period }).middle;
    const conversion = midpoints(periods.conversion);
    const base = midpoints(periods.base);
    const means = conversion.map((price, i) => (price + base[i]) / 2);
    const shift = periods.base - 1;
    return { conversion, base, spanA: lagged(means, shift), spanB: lagged(midpoints(periods.span), shift) };
  },
});
