import { Matrix } from '../../numeric/matrix.ts';
import { sum } from '../../numeric/statistics.ts';
import { originOf } from '../linalg/moments.ts';
import type { WeightedRows } from '../training-set.ts';

/** The weighted mean and variance of each column within each class: by class, then column. */
export function momentsByClass(
  rows: WeightedRows,
  totals: Float64Array,
): { means: Float64Array; variances: Float64Array } {
  const { x, y, weights } = rows;
  const { values, rowCount, columnCount } = x;
  const origin = originOf(rows);
  const shifts = new Float64Array(totals.length * columnCount);
  const squares = new Float64Array(shifts.length);
  for (let row = 0; row < rowCount; row++) {
    const weight = weights[row];
    if (weight === 0) continue;
    const start = Matrix.rowStart(x, row);
    const first = (y[row] | 0) * columnCount;
    for (let column = 0; column < columnCount; column++) {
      const distance = values[start + column] - origin[column];
      shifts[first + column] += weight * distance;
      squares[first + column] += weight * distance * distance;
    }
  }
  const perWeight = (total: number, cell: number) => total / totals[Math.floor(cell / columnCount)];
  const meanShifts = shifts.map(perWeight);
  return {
    means: meanShifts.map((shift, cell) => origin[cell % columnCount] + shift),
    variances: squares.map((total, cell) => Math.max(0, perWeight(total, cell) - meanShifts[cell] ** 2)),
  };
}

/** Total variance = E[variance within a class] + variance of the class means. Exactly 0 for a constant column. */
export function overallVariances(totals: Float64Array, means: Float64Array, variances: Float64Array): Float64Array {
  const columnCount = means.length / totals.length;
  const weight = sum(totals);
  const average = (of: (first: number) => number) =>
    sum(totals.map((total, label) => total * of(label * columnCount))) / weight;
  return Float64Array.from({ length: columnCount }, (_, column) => {
    const shift = (first: number) => means[first + column] - means[column];
    const meanShift = average(shift);
    return average((first) => variances[first + column] + (shift(first) - meanShift) ** 2);
  });
}
