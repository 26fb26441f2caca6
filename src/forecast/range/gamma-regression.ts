import { addScaled, dot, type Grid, grid, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import { scaledWithDiagonal } from '../../learn/linalg/moments.ts';
import { solverFor } from '../../learn/linalg/whitening.ts';

const MAX_STEPS = 100;

/** A row-major design matrix with its X'X, which every fit to those rows shares. */
export interface Design {
  readonly x: Grid;
  readonly gram: Grid;
}

export function designOf(x: Grid): Design {
  const size = x.columnCount;
  const gram = grid(size, size);
  const block = new Float64Array(size * size);
  // A few hundred rows at a time stay in the cache.
  for (let start = 0; start < x.rowCount; start += 256) {
    const rows = grid(Math.min(256, x.rowCount - start), size, x.values.subarray(start * size));
    multiplyInto(block, transposed(rows), rows, true);
    addScaled(gram.values, block);
  }
  for (let i = 0; i < size; i++) for (let j = 0; j < i; j++) gram.values[j * size + i] = gram.values[i * size + j];
  return { x, gram };
}

export interface GammaOptions {
  /** The weights that the fit is pulled towards, and starts from. */
  readonly prior: Float64Array;
  /** How hard, in rows. Over the count of rows, it is scikit-learn's alpha. */
  readonly penalty: number;
  /** No outcome pulls harder than one of this many times its forecast. */
  readonly maxRatio: number;
  /** Stops once a step would lower the mean loss by less than this. */
  readonly tolerance: number;
}

/** The loss at `weights`, and the direction in which it falls fastest. */
function evaluate({ values, columnCount }: Grid, y: Float64Array, weights: Float64Array, options: GammaOptions) {
  const { prior, penalty, maxRatio } = options;
  const descent = prior.map((weight, i) => penalty * (weight - weights[i]));
  let loss = prior.reduce((total, weight, i) => total + (penalty / 2) * (weight - weights[i]) ** 2, 0);
  for (let row = 0, start = 0; row < y.length; row++, start += columnCount) {
    let score = 0;
    for (let i = 0; i < columnCount; i++) score += values[start + i] * weights[i];
    const ratio = y[row] * Math.exp(-score);
    loss += score + (ratio > maxRatio ? maxRatio * (1 + Math.log(ratio / maxRatio)) : ratio);
    const residual = Math.min(ratio, maxRatio) - 1;
    for (let i = 0; i < columnCount; i++) descent[i] += values[start + i] * residual;
  }
  return { loss, descent };
}

/**
 * The weights w that minimise sum(y / mean + log(mean)) + penalty / 2 * |w - prior|^2, where mean = exp(x . w).
 * That is the gamma deviance, and QLIKE. With a log link the weights of IRLS are all 1, so one matrix serves every step.
 */
export function gammaRegression({ x, gram }: Design, y: Float64Array, options: GammaOptions): Float64Array {
  const solve = solverFor(scaledWithDiagonal(gram, 1, () => options.penalty));
  let weights: Float64Array = options.prior.slice();
  let current = evaluate(x, y, weights, options);
  for (let count = 0, stride = 1; count < MAX_STEPS; count++) {
    const step = solve(current.descent);
    if (stride * dot(step, current.descent) <= 2 * options.tolerance * y.length) break;
    const tried = addScaled(weights.slice(), step, stride);
    const next = evaluate(x, y, tried, options);
    if (next.loss < current.loss) [weights, current, stride] = [tried, next, 1];
    else stride /= 2;
  }
  return weights;
}
