import { sum } from '../core/numeric/statistics.ts';
import { seriesIndicator } from './indicator.ts';
import { weightedMean } from './weighted-mean.ts';

const GOLDEN = (1 + Math.sqrt(5)) / 2;

/** Binet's formula, scaled down by its last term: the Fibonacci numbers themselves overflow past the 1,476th. */
function fibonacciWeights(period: number): Float64Array {
  const terms = Float64Array.from(
    { length: period },
    (_, i) => GOLDEN ** (i + 1 - period) * (1 - (GOLDEN - 2) ** (i + 1)),
  );
  const total = sum(terms);
  return terms.map((term) => term / total);
}

/** Moving average with weights 1, 1, 2, 3, 5 and so on, the largest on the newest bar. */
export const fwma = seriesIndicator({
  name: 'fwma',
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute: (values, { period }) => weightedMean(values, fibonacciWeights(period)),
});
