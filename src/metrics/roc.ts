import { ascendingOrder } from '../core/numeric/ranks.ts';

/** What happens when every score at or above a threshold is predicted positive. It starts at infinity, where none is. */
export interface RocCurve {
  readonly thresholds: number[];
  readonly truePositiveRates: number[];
  readonly falsePositiveRates: number[];
}

/** One point for each distinct score, highest first. Rows without a score are left out; a side with no rows has NaN rates. */
export function rocCurve(
  scores: ArrayLike<number>,
  isPositive: (row: number) => boolean,
  weights?: ArrayLike<number>,
): RocCurve {
  const thresholds = [Infinity];
  const hits = [0];
  const falseAlarms = [0];
  let last = 0;
  for (const row of ascendingOrder(new Float64Array(scores)).reverse()) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    if (scores[row] < thresholds[last]) {
      thresholds.push(scores[row]);
      hits.push(hits[last]);
      falseAlarms.push(falseAlarms[last]);
      last++;
    }
    (isPositive(row) ? hits : falseAlarms)[last] += weight;
  }
  const rates = (totals: number[]) => totals.map((total) => total / totals[last]);
  return { thresholds, truePositiveRates: rates(hits), falsePositiveRates: rates(falseAlarms) };
}

/** The area under the curve: the probability that a positive row outscores a negative one. NaN without both. */
export function auc({ truePositiveRates: heights, falsePositiveRates: offsets }: RocCurve): number {
  let area = heights[0] * offsets[0];
  for (let i = 1; i < heights.length; i++) area += ((offsets[i] - offsets[i - 1]) * (heights[i] + heights[i - 1])) / 2;
  return area;
}
