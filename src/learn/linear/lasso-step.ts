import { addScaled, dot, type Grid, grid, multiplied } from '../../core/numeric/grid.ts';
import type { Evaluated, Secant } from './quasi-newton.ts';

const MAX_SWEEPS = 100;
/** Sweeps end once one gains less than this fraction of what the first gained. */
const TOLERANCE = 1e-5;

/** A Hessian estimate: scale · guess + Σ factor · vector · vectorᵀ. */
interface Hessian {
  readonly scale: number;
  readonly terms: { readonly vector: Float64Array; readonly factor: number }[];
}

/** The BFGS updates of a guess that holds alike for each score's parameters. */
function bfgsHessian(guess: Grid, secants: readonly Secant[]): Hessian {
  const timesGuess = (vector: Float64Array) =>
    multiplied(grid(vector.length / guess.rowCount, guess.rowCount, vector), guess).values;
  const last = secants.at(-1);
  const scale = last ? dot(last.step, last.change) / dot(last.step, timesGuess(last.step)) : 1;
  const terms: Hessian['terms'] = [];
  for (const { step, change } of secants) {
    const expected = timesGuess(step).map((value) => value * scale);
    for (const { vector, factor } of terms) addScaled(expected, vector, factor * dot(vector, step));
    const along = dot(step, expected);
    if (along > 0)
      terms.push({ vector: expected, factor: -1 / along }, { vector: change, factor: 1 / dot(step, change) });
  }
  return { scale, terms };
}

/** Adding one amount to a column's coefficient in every class changes no probability, and the median costs least. */
function centreOnMedians(parameters: Float64Array, width: number): void {
  for (let column = 0; column < width - 1; column++) {
    const sorted = Float64Array.from({ length: parameters.length / width }, (_, i) => parameters[i * width + column]);
    sorted.sort();
    const median = Math.min(Math.max(0, sorted[(sorted.length - 1) >> 1]), sorted[sorted.length >> 1]);
    for (let cell = column; cell < parameters.length; cell += width) parameters[cell] -= median;
  }
}

/** A proximal Newton step: coordinate descent on the quadratic model plus the L1 penalty. */
export function lassoStep(from: Evaluated, secants: readonly Secant[], guess: Grid, strength: number): Float64Array {
  const width = guess.rowCount;
  const { scale, terms } = bfgsHessian(guess, secants);
  const target = from.point.slice();
  const gradient = from.gradient.slice();
  const termGradients = new Float64Array(terms.length);
  const diagonal = target.map((_, i) =>
    terms.reduce(
      (sum, term) => sum + term.factor * term.vector[i] ** 2,
      scale * guess.values[(i % width) * (width + 1)],
    ),
  );

  function updateCoordinate(i: number): number {
    if (!(diagonal[i] > 0)) return 0;
    const column = i % width;
    let derivative = gradient[i];
    for (let term = 0; term < terms.length; term++) derivative += terms[term].vector[i] * termGradients[term];
    const free = target[i] - derivative / diagonal[i];
    const threshold = column === width - 1 ? 0 : strength / diagonal[i];
    const updated = free - Math.max(-threshold, Math.min(threshold, free));
    const move = updated - target[i];
    if (move === 0) return 0;
    target[i] = updated;
    for (let j = 0; j < width; j++) gradient[i - column + j] += move * scale * guess.values[column * width + j];
    for (let term = 0; term < terms.length; term++)
      termGradients[term] += move * terms[term].factor * terms[term].vector[i];
    return diagonal[i] * move * move;
  }

  for (let sweep = 0, firstGain = 0; sweep < MAX_SWEEPS; sweep++) {
    let gain = 0;
    for (let i = 0; i < target.length; i++) gain += updateCoordinate(i);
    firstGain ||= gain;
    if (gain <= TOLERANCE * firstGain) break;
  }
  if (target.length > width) centreOnMedians(target, width);
  return addScaled(target, from.point, -1);
}
