import { difference } from '../../core/numeric/columns.ts';
import { addScaled, dot } from '../../core/numeric/grid.ts';

/** A BFGS correction pair (s, y): a step, and the change in the gradient over it. */
export interface Secant {
  readonly step: Float64Array;
  readonly change: Float64Array;
}

export interface Evaluated {
  readonly point: Float64Array;
  readonly loss: number;
  readonly gradient: Float64Array;
}

/** A smooth convex loss plus, perhaps, an L1 penalty. */
export interface Objective {
  evaluate(point: Float64Array): Promise<Evaluated>;
  l1Penalty(point: Float64Array): number;
  /** The step to the lowest point of a quadratic model of the objective. */
  propose(from: Evaluated, secants: readonly Secant[]): Float64Array;
}

/** A point, and what the steps to it showed of the curvature. */
export interface Descent {
  readonly point: Float64Array;
  readonly secants: readonly Secant[];
}

const HISTORY_SIZE = 30;
const MAX_HALVINGS = 30;

/** Descends, with Armijo backtracking, until the next step's predicted gain is below `minGain`. */
export async function minimize(
  objective: Objective,
  start: Descent,
  { minGain, maxIterations }: { minGain: number; maxIterations: number },
): Promise<Descent> {
  const { evaluate, l1Penalty, propose } = objective;
  const valueAt = ({ loss, point }: Evaluated) => loss + l1Penalty(point);
  const along = (from: Evaluated, step: Float64Array, stepSize = 1) => addScaled(from.point.slice(), step, stepSize);

  async function backtrack(from: Evaluated, step: Float64Array, gain: number): Promise<Evaluated | undefined> {
    for (let halvings = 0, stepSize = 1; halvings < MAX_HALVINGS; halvings++, stepSize /= 2) {
      const trial = await evaluate(along(from, step, stepSize));
      if (valueAt(trial) < valueAt(from) - 1e-4 * stepSize * gain) return trial;
    }
    return undefined;
  }

  let { secants } = start;
  let here = await evaluate(start.point);
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    const step = propose(here, secants);
    const gain = l1Penalty(here.point) - l1Penalty(along(here, step)) - dot(step, here.gradient);
    const next = gain > minGain && (await backtrack(here, step, gain));
    if (!next) break;
    const secant = { step: difference(next.point, here.point), change: difference(next.gradient, here.gradient) };
    if (dot(secant.step, secant.change) > 0) secants = [...secants, secant].slice(-HISTORY_SIZE);
    here = next;
  }
  return { point: here.point, secants };
}

/** The L-BFGS step. `solve` applies the inverse of a first guess at the curvature, which the secants correct. */
export function lbfgsStep(
  gradient: Float64Array,
  secants: readonly Secant[],
  solve: (vector: Float64Array) => Float64Array,
): Float64Array {
  const direction = gradient.map((derivative) => -derivative);
  const alphas = secants.toReversed().map(({ step, change }) => {
    const stepSize = dot(step, direction) / dot(step, change);
    addScaled(direction, change, -stepSize);
    return stepSize;
  });
  const last = secants.at(-1);
  const scale = last ? dot(last.step, last.change) / dot(last.change, solve(last.change)) : 1;
  const proposal = solve(direction).map((value) => value * scale);
  secants.forEach(({ step, change }, i) => {
    addScaled(proposal, step, alphas[secants.length - 1 - i] - dot(change, proposal) / dot(step, change));
  });
  return proposal;
}
