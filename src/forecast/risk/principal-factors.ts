import { EigenvalueDecomposition, Matrix as LibraryMatrix } from 'ml-matrix';
import { series } from '../../core/numeric/arrays.ts';
import { addScaled, dot, type Grid, grid, multiplied, transposed } from '../../core/numeric/grid.ts';
import { Random } from '../../core/numeric/random.ts';

/** Subspace iteration finds its leading vectors sooner with a few to spare. */
const SPARE_VECTORS = 2;
const ITERATIONS = 3;
/** A vector that loses all but this fraction of its squared length to the earlier ones lay among them. */
const MIN_REMAINDER = 1e-20;

export const rowOf = ({ values, columnCount }: Grid, row: number) =>
  values.subarray(row * columnCount, (row + 1) * columnCount);

/** Modified Gram-Schmidt on the rows, in place. A dependent row becomes zeros. */
function orthonormalised(vectors: Grid): Grid {
  for (let i = 0; i < vectors.rowCount; i++) {
    const vector = rowOf(vectors, i);
    const before = dot(vector, vector);
    for (let j = 0; j < i; j++) addScaled(vector, rowOf(vectors, j), -dot(vector, rowOf(vectors, j)));
    const after = dot(vector, vector);
    const scale = after > MIN_REMAINDER * before ? 1 / Math.sqrt(after) : 0;
    for (let t = 0; t < vector.length; t++) vector[t] *= scale;
  }
  return vectors;
}

/**
 * Loadings L such that L Lᵀ is near Z Zᵀ off its diagonal, by probabilistic PCA (Tipping and Bishop, 1999): column k is
 * eigenvector k times √(λₖ − noise), the noise being the mean of the eigenvalues left out. With at most one row more
 * than there are factors, that is exact. Z Zᵀ is never formed, so the cost is rows × columns × factors.
 */
export function principalFactors(z: Grid, factorCount: number): Grid {
  const { rowCount, columnCount } = z;
  const size = Math.min(factorCount + SPARE_VECTORS, rowCount);
  const kept = Math.max(1, Math.min(factorCount, rowCount - 1));
  const random = new Random(1);
  let basis = grid(
    size,
    columnCount,
    series(size * columnCount, () => random.normal()),
  );
  for (let i = 0; i < ITERATIONS; i++) basis = orthonormalised(multiplied(multiplied(basis, transposed(z)), z));
  const scores = multiplied(z, transposed(basis));
  const gram = LibraryMatrix.from1DArray(size, size, multiplied(transposed(scores), scores).values);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(gram, { assumeSymmetric: true });

  // The eigenvalues are in ascending order.
  const leftOut = realEigenvalues.slice(-kept).reduce((rest, value) => rest - value, dot(z.values, z.values));
  const meanLeftOut = rowCount > kept ? Math.max(0, leftOut) / (rowCount - kept) : 0;
  // A sample's leading eigenvalues are too large by about noise × rows / columns (Baik and Silverstein, 2006).
  const noise = meanLeftOut * (1 + Math.max(0, rowCount - kept - 1) / columnCount);
  const rotation = grid(size, factorCount);
  for (let factor = 0; factor < kept; factor++) {
    const column = size - 1 - factor;
    const scale = realEigenvalues[column] > noise ? Math.sqrt(1 - noise / realEigenvalues[column]) : 0;
    for (let i = 0; i < size; i++) rotation.values[i * factorCount + factor] = scale * eigenvectorMatrix.get(i, column);
  }
  return multiplied(scores, rotation);
}
