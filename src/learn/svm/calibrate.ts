import { inline } from '../../core/executor.ts';
import { range } from '../../core/numeric/arrays.ts';
import { clamped } from '../../core/numeric/columns.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { deriveSeed } from '../../core/numeric/random.ts';
import { mean } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { logisticProblem } from '../linear/logistic-problem.ts';
import { holdOutRows } from '../training-set.ts';

/** The log-odds of the first class of a pair are the slope times the margin plus the intercept. */
export interface Sigmoid {
  readonly slope: number;
  readonly intercept: number;
}

const VALIDATION_FRACTION = 0.2;
const MIN_VALIDATION_ROWS = 500;
const MAX_FOLDS = 5;
/** Margins that barely differ must not earn a steep slope, which would magnify any shift in the final machine's. */
const SLOPE_PENALTY = 0.1;
/** A wild row's margin must stay finite in a matrix of 32-bit floats. */
const MAX_MARGIN = 1e30;

/** The rows to train on and to judge. Small tables are held out several times; one too small is judged on its own rows. */
export function calibrationFolds(pair: TrainingSet, seed: number): [train: Int32Array, validation: Int32Array][] {
  const hasBothSides = (rows: Int32Array) => rows.some((row) => pair.y[row] !== pair.y[rows[0]]);
  const count = pair.time
    ? 1
    : Math.min(MAX_FOLDS, Math.ceil(MIN_VALIDATION_ROWS / (VALIDATION_FRACTION * pair.y.length)));
  const folds = Array.from({ length: count }, (_, i) => holdOutRows(pair, VALIDATION_FRACTION, deriveSeed(seed, i)));
  const usable = folds.filter((sides) => sides.every(hasBothSides));
  const all = range(0, pair.y.length);
  return usable.length > 0 ? usable : [[all, all]];
}

/** Platt scaling: a logistic regression on the smoothed targets (N₊ + 1) / (N₊ + 2) and 1 / (N₋ + 2). */
export async function fitSigmoid(margins: number[], signs: number[], weights: number[]): Promise<Sigmoid> {
  const positives = signs.filter((sign) => sign > 0).length;
  const targets = signs.map((sign) => (sign > 0 ? 1 - 1 / (positives + 2) : 1 / (signs.length - positives + 2)));
  const eachTwice = Float64Array.from(margins.flatMap((margin) => [margin, margin]));
  const data = {
    x: Matrix.fromRowMajor(clamped(eachTwice, -MAX_MARGIN, MAX_MARGIN), 1),
    y: Float64Array.from(margins.flatMap(() => [0, 1])),
    weights: Float64Array.from(targets.flatMap((target, row) => [(1 - target) * weights[row], target * weights[row]])),
    classCount: 2,
  };
  const problem = await logisticProblem(data, { penalty: 'ridge', tolerance: 1e-5, maxIterations: 100 }, inline);
  const { coefficients, intercepts } = await problem.solve(SLOPE_PENALTY * mean(weights));
  if (coefficients[0] > 0) return { slope: coefficients[0], intercept: intercepts[0] };
  // A machine that was wrong on the validation rows gets the base rate, not a negative slope.
  const target = mean(targets.map((own, row) => own * weights[row])) / mean(weights);
  return { slope: 0, intercept: Math.log(target / (1 - target)) };
}
