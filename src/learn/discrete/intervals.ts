import { countBelow } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { distinctOf, evenLimits, sortedPresent } from '../../core/numeric/statistics.ts';
import type { Condition } from '../explain/describe-tree.ts';

/** For each column, the ascending upper limits of all its intervals but the last. */
export type Cuts = readonly (readonly number[])[];

function evenCutsOf(values: Float32Array, bins: number): number[] {
  const sorted = sortedPresent(values);
  const distinct = distinctOf(sorted);
  if (distinct.length <= bins) return [...distinct.subarray(0, -1)];
  // A cut at the highest value would divide nothing.
  const highest = distinct[distinct.length - 2];
  return [...new Set(evenLimits(sorted, bins).map((limit) => Math.min(highest, limit)))];
}

/** Up to `bins` equally full intervals. In a column with no more values than that, each value gets its own. */
export function evenCuts(x: Matrix, bins: number): Cuts {
  return Array.from({ length: x.columnCount }, (_, column) => evenCutsOf(Matrix.column(x, column), bins));
}

/** Each value as the number of its interval, from 0. Missing values stay missing. */
export function toIntervals(cuts: Cuts, x: Matrix): Matrix {
  const intervals = Matrix.zeros(x.rowCount, x.columnCount);
  for (let row = 0, cell = 0; row < x.rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    for (let column = 0; column < x.columnCount; column++) {
      const value = x.values[start + column];
      intervals.values[cell++] = Number.isNaN(value) ? NaN : countBelow(cuts[column], value);
    }
  }
  return intervals;
}

/** A condition on the numbers of intervals, restated on the values that were cut. */
export function beforeCutting(cuts: Cuts, { equals, above, atMost, ...rest }: Condition): Condition {
  const low = cuts[rest.column][equals === undefined ? Math.floor(above ?? -1) : equals - 1];
  const high = cuts[rest.column][equals ?? Math.floor(atMost ?? -1)];
  return { ...rest, ...(low !== undefined && { above: low }), ...(high !== undefined && { atMost: high }) };
}
