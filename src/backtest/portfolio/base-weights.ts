import { difference } from '../../core/numeric/columns.ts';
import { addScaled, dot } from '../../core/numeric/grid.ts';
import { normalised } from '../../core/numeric/statistics.ts';
import type { Covariance } from '../../forecast/risk/covariance.ts';
import { lbfgsStep, type Secant } from '../../learn/linear/quasi-newton.ts';
import { allocate, type Budget } from './allocate.ts';

const MAX_ITERATIONS = 200;
const MAX_HALVINGS = 30;
/** The search ends when a step would gain less than this fraction of the variance. */
const TOLERANCE = 1e-12;

/** The w that minimises ½ Σ dᵢwᵢ² + Σ aᵢwᵢ + penalty(w) for a given a, where d is the specific variance. */
type Response = (a: Float64Array) => { readonly weights: Float64Array; readonly penalty: number };

/** The dual's value and gradient at the factor exposures f, with the weights that answer them. */
function dualAt({ exposures, specificVariance }: Covariance, respond: Response, point: Float64Array) {
  const { values, rowCount, columnCount } = exposures;
  const a = new Float64Array(rowCount);
  for (let i = 0, cell = 0; i < rowCount; i++) {
    let product = 0;
    for (let factor = 0; factor < columnCount; factor++) product += values[cell++] * point[factor];
    a[i] = product;
  }
  const { weights, penalty } = respond(a);
  const gradient = point.slice();
  let [specific, linear] = [0, 0];
  for (let i = 0; i < rowCount; i++) {
    if (weights[i] === 0) continue;
    specific += specificVariance[i] * weights[i] * weights[i];
    linear += a[i] * weights[i];
    for (let factor = 0; factor < columnCount; factor++)
      gradient[factor] -= values[i * columnCount + factor] * weights[i];
  }
  const common = dot(point, point);
  return { point, weights, gradient, variance: common + specific, loss: (common - specific) / 2 - linear - penalty };
}

/**
 * Minimises ½ wᵀ(BBᵀ + D)w + penalty(w). Since ½ |Bᵀw|² is the most that fᵀBᵀw − ½ |f|² can be, the stocks are separate
 * for a fixed f, and L-BFGS need only search over the few factors.
 */
function minimiseRisk(covariance: Covariance, respond: Response): Float64Array {
  const { exposures, specificVariance } = covariance;
  const { values, columnCount } = exposures;
  const curvature = new Float64Array(columnCount).fill(1);
  for (let cell = 0; cell < values.length; cell++) {
    curvature[cell % columnCount] += values[cell] ** 2 / specificVariance[Math.floor(cell / columnCount)];
  }
  const solve = (vector: Float64Array) => vector.map((value, factor) => value / curvature[factor]);
  const secants: Secant[] = [];
  let here = dualAt(covariance, respond, new Float64Array(columnCount));
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const step = lbfgsStep(here.gradient, secants.slice(-2 * columnCount), solve);
    const gain = -dot(step, here.gradient);
    if (!(gain > TOLERANCE * here.variance)) break;
    let next = here;
    for (let length = 1; !(next.loss < here.loss - 1e-4 * length * gain); length /= 2) {
      if (length < 2 ** -MAX_HALVINGS) return here.weights;
      next = dualAt(covariance, respond, addScaled(here.point.slice(), step, length));
    }
    secants.push({ step: difference(next.point, here.point), change: difference(next.gradient, here.gradient) });
    here = next;
  }
  return here.weights;
}

/** The long-only weights of least variance within the budget. */
export function minimumVariance(covariance: Covariance, budget: Budget): Float64Array {
  const slope = covariance.specificVariance.map((variance) => 1 / variance);
  const cap = slope.slice().fill(budget.maxWeight);
  const offset = new Float64Array(slope.length);
  return minimiseRisk(covariance, (a) => {
    for (let i = 0; i < a.length; i++) offset[i] = -a[i] * slope[i];
    return { weights: allocate({ offset, slope, cap }, budget), penalty: 0 };
  });
}

/** The weights at which every stock adds the same variance: those that minimise ½ wᵀΣw − Σ log wᵢ (Spinu, 2013). */
export function riskParity(covariance: Covariance): Float64Array {
  const d = covariance.specificVariance;
  return normalised(
    minimiseRisk(covariance, (a) => {
      const weights = new Float64Array(a.length);
      let penalty = 0;
      for (let i = 0; i < a.length; i++) {
        // The positive root of d w² + a w = 1.
        weights[i] = 2 / (a[i] + Math.sqrt(a[i] * a[i] + 4 * d[i]));
        penalty -= Math.log(weights[i]);
      }
      return { weights, penalty };
    }),
  );
}

/** Each gives the proportions of `count` stocks. Only those that need the covariance ask for it. */
export const BASE_WEIGHTS = {
  equal: (count) => new Float64Array(count).fill(1),
  'inverse-volatility': (_count, covariance) => covariance().volatility.map((volatility) => 1 / volatility),
  'risk-parity': (_count, covariance) => riskParity(covariance()),
  'minimum-variance': (_count, covariance, budget) => minimumVariance(covariance(), budget),
} satisfies Record<string, (count: number, covariance: () => Covariance, budget: Budget) => Float64Array>;

export type Base = keyof typeof BASE_WEIGHTS;
