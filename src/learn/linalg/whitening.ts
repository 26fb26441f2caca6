import { EigenvalueDecomposition, Matrix as LibraryMatrix } from 'ml-matrix';
import { type Grid, grid, multiplied, transposed } from '../../core/numeric/grid.ts';

/** A blend of standardised columns with less variance than this is only the rounding of 32-bit cells. */
const MIN_VARIANCE = 1e-11;

/**
 * Axes, one to a column, along which data of this covariance is uncorrelated and of variance 1. Constant and collinear
 * directions are left out. Columns are standardised first, so that a large one cannot hide a small one.
 */
export function whitening({ values, rowCount: size }: Grid): { axes: Grid; logDeterminant: number } {
  const scales = Array.from({ length: size }, (_, i) => 1 / (Math.sqrt(values[i * size + i]) || Infinity));
  const correlations = scales.map((left, i) => scales.map((right, j) => values[i * size + j] * (left * right)));
  const eigen = new EigenvalueDecomposition(new LibraryMatrix(correlations), { assumeSymmetric: true });
  const axes = grid(size, size);
  let logDeterminant = scales.reduce((total, scale) => total - 2 * Math.log(scale || 1), 0);
  eigen.realEigenvalues.forEach((variance, axis) => {
    if (variance < MIN_VARIANCE) return;
    logDeterminant += Math.log(variance);
    for (let i = 0; i < size; i++)
      axes.values[i * size + axis] = (eigen.eigenvectorMatrix.get(i, axis) * scales[i]) / Math.sqrt(variance);
  });
  return { axes, logDeterminant };
}

/** Multiplies rows by the inverse of a symmetric matrix, or gives the smallest answer where it has no inverse. */
export function solverFor(symmetric: Grid): (rows: Float64Array) => Float64Array {
  const { axes } = whitening(symmetric);
  const size = axes.rowCount;
  return (rows) => multiplied(multiplied(grid(rows.length / size, size, rows), axes), transposed(axes)).values;
}
