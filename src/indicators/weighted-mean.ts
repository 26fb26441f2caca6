import { columnWithWarmUp } from './columns.ts';

/**
 * A rolling mean under weights that add up to 1, oldest first. That of equal values is exactly their value.
 *
 * The loop is unrolled over four neighbouring windows, so each value read serves all four. A typed array ignores the
 * writes past its end.
 */
export function weightedMean(values: Float64Array, weights: Float64Array): Float64Array {
  const older = weights.length - 1;
  const last = values.length - 1;
  const means = columnWithWarmUp(older, values.length);
  for (let i = older; i <= last; i += 4) {
    const newest0 = values[i];
    const newest1 = values[Math.min(i + 1, last)];
    const newest2 = values[Math.min(i + 2, last)];
    const newest3 = values[Math.min(i + 3, last)];
    let value1 = newest0;
    let value2 = newest1;
    let value3 = newest2;
    let offset0 = 0;
    let offset1 = 0;
    let offset2 = 0;
    let offset3 = 0;
    for (let k = older - 1, at = i - 1; k >= 0; k--, at--) {
      const weight = weights[k];
      const value0 = values[at];
      offset0 += weight * (value0 - newest0);
      offset1 += weight * (value1 - newest1);
      offset2 += weight * (value2 - newest2);
      offset3 += weight * (value3 - newest3);
      value3 = value2;
      value2 = value1;
      value1 = value0;
    }
    means[i] = newest0 + offset0;
    means[i + 1] = newest1 + offset1;
    means[i + 2] = newest2 + offset2;
    means[i + 3] = newest3 + offset3;
  }
  return means;
}
