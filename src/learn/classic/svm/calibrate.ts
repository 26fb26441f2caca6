import { inline } from '../../../compute/executor.ts';
import { range } from '../../../numeric/arrays.ts';
import { clamped } from '../../../numeric/columns.ts';
import { Matrix } from '../../../numeric/matrix.ts';
import { deriveSeed } from '../../../numeric/random.ts';
import { mean } from '../../../numeric/statistics.ts';
import type { TrainingSet } from '../../definition.ts';
import { holdOutRows } from '../../training-set.ts';
import { logisticProblem } from '../linear/logistic-problem.ts';

/** The log-odds of the first class of a pair are the slope times the margin plus the intercept. */
export interface Sigmoid {
  readonly slope: number;
  readonly intercept: number;
}

const HELD_SHARE = 0.2;
const ENOUGH_HELD_ROWS = 500;
const MOST_TRIALS = 5;
/** Margins that barely differ must not earn a steep slope, which would magnify any shift in the final machine's. */
const SLOPE_PENALTY = 0.1;
/** A wild row's margin must stay finite in a matrix of 32-bit floats. */
const WIDEST_MARGIN = 1e30;

/** The rows to train on and to judge. Small tables are held out several times; one too small is judged on its own rows. */
export function trialsFor(pair: TrainingSet, seed: number): [kept: Int32Array, held: Int32Array][] {
  const hasBothSides = (rows: Int32Array) => rows.some((row) => pair.y[row] !== pair.y[rows[0]]);
  const count = pair.time ? 1 : Math.min(MOST_TRIALS, Math.ceil(ENOUGH_HELD_ROWS / (HELD_SHARE * pair.y.length)));
  const trials = Array.from({ length: count }, (_, i) => holdOutRows(pair, HELD_SHARE, deriveSeed(seed, i)));
  const usable = trials.filter((sides) => sides.every(hasBothSides));
  const all = range(0, pair.y.length);
  return usable.length > 0 ? usable : [[all, all]];
}

/** Platt's method: a logistic regression in which each row counts a little for the other side, so that it stays finite. */
export async function fitSigmoid(margins: number[], signs: number[], weights: number[]): Promise<Sigmoid> {
  const positives = signs.filter((sign) => sign > 0).length;
  const shares = signs.map((sign) => (sign > 0 ? 1 - 1 / (positives + 2) : 1 / (signs.length - positives + 2)));
  const eachTwice = Float64Array.from(margins.flatMap((margin) => [margin, margin]));
  const data = {
    x: Matrix.fromRowMajor(clamped(eachTwice, -WIDEST_MARGIN, WIDEST_MARGIN), 1),
    y: Float64Array.from(margins.flatMap(() => [0, 1])),
    weights: Float64Array.from(shares.flatMap((share, row) => [(1 - share) * weights[row], share * weights[row]])),
    classCount: 2,
  };
  const problem = await logisticProblem(data, { penalty: 'ridge', tolerance: 1e-5, maxIterations: 100 }, inline);
  const { coefficients, intercepts } = await problem.solve(SLOPE_PENALTY * mean(weights));
  if (coefficients[0] > 0) return { slope: coefficients[0], intercept: intercepts[0] };
  // A machine that was wrong on new rows knows nothing; it is not to be read backwards.
  const share = mean(shares.map((own, row) => own * weights[row])) / mean(weights);
  return { slope: 0, intercept: Math.log(share / (1 - share)) };
}
