import { difference } from '../../../numeric/columns.ts';
import { addScaled, dot } from '../../../numeric/grid.ts';

/** A step taken, and how the gradient changed over it: together they tell the curvature along it. */
export interface Secant {
  readonly step: Float64Array;
  readonly change: Float64Array;
}

export interface Evaluated {
  readonly point: Float64Array;
  readonly loss: number;
  readonly gradient: Float64Array;
}

/** A smooth convex loss plus, perhaps, a penalty with corners. */
export interface Objective {
  evaluate(point: Float64Array): Promise<Evaluated>;
  corneredPenalty(point: Float64Array): number;
  /** The step to the lowest point of a quadratic model of the objective. */
  propose(from: Evaluated, secants: readonly Secant[]): Float64Array;
}

const SECANTS_KEPT = 30;
const MOST_HALVINGS = 30;

/** Descends until the next step promises to gain less than `leastGain`. */
export async function minimize(
  objective: Objective,
  start: Float64Array,
  { leastGain, maxIterations }: { leastGain: number; maxIterations: number },
): Promise<Float64Array> {
  const { evaluate, corneredPenalty, propose } = objective;
  const valueAt = ({ loss, point }: Evaluated) => loss + corneredPenalty(point);
  const along = (from: Evaluated, step: Float64Array, share = 1) => addScaled(from.point.slice(), step, share);

  async function backtrack(from: Evaluated, step: Float64Array, gain: number): Promise<Evaluated | undefined> {
    for (let halvings = 0, share = 1; halvings < MOST_HALVINGS; halvings++, share /= 2) {
      const trial = await evaluate(along(from, step, share));
      if (valueAt(trial) < valueAt(from) - 1e-4 * share * gain) return trial;
    }
    return undefined;
  }

  let secants: Secant[] = [];
  let here = await evaluate(start);
  for (let iteration = 0; iteration < maxIterations; iteration++) {
    const step = propose(here, secants);
    const gain = corneredPenalty(here.point) - corneredPenalty(along(here, step)) - dot(step, here.gradient);
    const next = gain > leastGain && (await backtrack(here, step, gain));
    if (!next) break;
    const secant = { step: difference(next.point, here.point), change: difference(next.gradient, here.gradient) };
    if (dot(secant.step, secant.change) > 0) secants = [...secants, secant].slice(-SECANTS_KEPT);
    here = next;
  }
  return here.point;
}

/** The L-BFGS step. `solve` applies the inverse of a first guess at the curvature, which the secants correct. */
export function smoothStep(
  gradient: Float64Array,
  secants: readonly Secant[],
  solve: (vector: Float64Array) => Float64Array,
): Float64Array {
  const downhill = gradient.map((slope) => -slope);
  const shares = secants.toReversed().map(({ step, change }) => {
    const share = dot(step, downhill) / dot(step, change);
    addScaled(downhill, change, -share);
    return share;
  });
  const last = secants.at(-1);
  const scale = last ? dot(last.step, last.change) / dot(last.change, solve(last.change)) : 1;
  const proposal = solve(downhill).map((value) => value * scale);
  secants.forEach(({ step, change }, i) => {
    addScaled(proposal, step, shares[secants.length - 1 - i] - dot(change, proposal) / dot(step, change));
  });
  return proposal;
}
