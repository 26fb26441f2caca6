import { addScaled, dot } from '../../core/numeric/grid.ts';
import type { Covariance } from '../../forecast/risk/covariance.ts';

const MAX_ITERATIONS = 100;
const MIN_STEP = 1e-9;
/** The search ends when a step would gain less than this fraction of the variance. */
const TOLERANCE = 1e-13;

/** The w that minimises ½ Σ dᵢwᵢ² + Σ aᵢwᵢ + penalty(w) for a given a, where d is the specific variance. */
export interface Response {
  readonly weights: Float64Array;
  readonly penalty: number;
  /** How fast each weight falls as its own aᵢ rises. */
  readonly slope: Float64Array;
  /** The stocks that are not at a bound, in groups. */
  readonly groups: readonly (readonly number[])[];
  /** Whether each group's sum is fixed. */
  readonly keepsSums: boolean;
}

/** The dual's value and gradient at the factor exposures f, with the weights that answer them. `a` is scratch space. */
function dualAt({ exposures, specificVariance }: Covariance, respond: Responder, point: Float64Array, a: Float64Array) {
  const { values, rowCount, columnCount } = exposures;
  for (let i = 0, cell = 0; i < rowCount; i++) {
    let product = 0;
    for (let factor = 0; factor < columnCount; factor++) product += values[cell++] * point[factor];
    a[i] = product;
  }
  const response = respond(a);
  const { weights, penalty } = response;
  const gradient = point.slice();
  let specific = 0;
  let linear = 0;
  for (let i = 0; i < rowCount; i++) {
    if (weights[i] === 0) continue;
    specific += specificVariance[i] * weights[i] * weights[i];
    linear += a[i] * weights[i];
    for (let factor = 0; factor < columnCount; factor++)
      gradient[factor] -= values[i * columnCount + factor] * weights[i];
  }
  const common = dot(point, point);
  return { point, response, gradient, variance: common + specific, loss: (common - specific) / 2 - linear - penalty };
}

type Responder = (a: Float64Array) => Response;

/** Writes the upper triangle of I + Σ sᵢ (Bᵢ − m)(Bᵢ − m)ᵀ, where m is the mean row of a group whose sum is fixed, or else 0. */
function writeHessian(hessian: Float64Array, { exposures }: Covariance, { slope, groups, keepsSums }: Response): void {
  const { values, columnCount: size } = exposures;
  const totals = new Array<number>(size);
  hessian.fill(0);
  for (let row = 0; row < size; row++) hessian[row * size + row] = 1;
  for (const group of groups) {
    let slopes = 0;
    totals.fill(0);
    for (const i of group) {
      slopes += slope[i];
      for (let row = 0; row < size; row++) {
        const scaled = slope[i] * values[i * size + row];
        totals[row] += scaled;
        for (let column = row; column < size; column++)
          hessian[row * size + column] += scaled * values[i * size + column];
      }
    }
    if (!keepsSums || slopes === 0) continue;
    for (let row = 0; row < size; row++) {
      for (let column = row; column < size; column++)
        hessian[row * size + column] -= (totals[row] * totals[column]) / slopes;
    }
  }
}

/** Gaussian elimination on the upper triangle of a positive definite matrix, which it overwrites. */
function solved(matrix: Float64Array, vector: Float64Array): Float64Array {
  const x = vector.slice();
  const size = x.length;
  for (let pivot = 0; pivot < size; pivot++) {
    for (let row = pivot + 1; row < size; row++) {
      const factor = matrix[pivot * size + row] / matrix[pivot * size + pivot];
      for (let column = row; column < size; column++)
        matrix[row * size + column] -= factor * matrix[pivot * size + column];
      x[row] -= factor * x[pivot];
    }
  }
  for (let row = size - 1; row >= 0; row--) {
    for (let column = row + 1; column < size; column++) x[row] -= matrix[row * size + column] * x[column];
    x[row] /= matrix[row * size + row];
  }
  return x;
}

/**
 * Minimises ½ wᵀ(BBᵀ + D)w + penalty(w). Since ½ |Bᵀw|² is the most that fᵀBᵀw − ½ |f|² can be, the stocks are separate
 * for a fixed f, and Newton's method need only search over the few factors.
 */
export function minimiseRisk(covariance: Covariance, respond: Responder): Float64Array {
  const { rowCount, columnCount } = covariance.exposures;
  const [hessian, scratch] = [new Float64Array(columnCount ** 2), new Float64Array(rowCount)];
  let here = dualAt(covariance, respond, new Float64Array(columnCount), scratch);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    writeHessian(hessian, covariance, here.response);
    const ascent = solved(hessian, here.gradient);
    const gain = dot(ascent, here.gradient);
    if (!(gain > TOLERANCE * here.variance)) break;
    let next = here;
    for (let length = 1; !(next.loss < here.loss - 1e-4 * length * gain); length /= 2) {
      if (length < MIN_STEP) return here.response.weights;
      next = dualAt(covariance, respond, addScaled(here.point.slice(), ascent, -length), scratch);
    }
    here = next;
  }
  return here.response.weights;
}
