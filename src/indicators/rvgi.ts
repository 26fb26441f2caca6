import { difference } from '../core/numeric/columns.ts';
import { barsIndicator } from './indicator.ts';
import { rollingSum } from './rolling.ts';
import { weightedMean } from './weighted-mean.ts';

const WEIGHTS = Float64Array.of(1 / 6, 2 / 6, 2 / 6, 1 / 6);

function smoothedSpan(from: Float64Array, to: Float64Array, period: number): Float64Array {
  return rollingSum(weightedMean(difference(to, from), WEIGHTS), period);
}

/** Relative vigor index: recent moves from open to close as a fraction of the bars' ranges, from -1 to 1. */
export const rvgi = barsIndicator({
  name: 'rvgi',
  columns: ['open', 'high', 'low', 'close'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period + WEIGHTS.length - 2,
  compute({ open, high, low, close }, { period }) {
    const ranges = smoothedSpan(low, high, period);
    const vigor = smoothedSpan(open, close, period);
    for (let i = 0; i < vigor.length; i++) vigor[i] = ranges[i] === 0 ? 0 : vigor[i] / ranges[i];
    return vigor;
  },
});
