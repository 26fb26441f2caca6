import type { Executor, Task } from '../../core/executor.ts';
import { range } from '../../core/numeric/arrays.ts';
import { addScaled, dot, type Grid, grid, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import { crossEntropy } from '../../core/numeric/softmax.ts';
import { mean, sum } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { BLOCK_ROWS, forEachBlock } from '../linalg/blocks.ts';
import { type Moments, momentsOf } from '../linalg/moments.ts';
import { solverFor } from '../linalg/whitening.ts';
import { sumOverChunks } from '../parallel-rows.ts';
import { presentClasses, renumbered } from '../targets.ts';
import { pickTrainingRows, type WeightedRows, weightedRows } from '../training-set.ts';
import { lassoStep } from './lasso-step.ts';
import { type LinearState, linearState } from './linear-model.ts';
import type { LogisticOptions } from './logistic.ts';
import { type Descent, lbfgsStep, minimize, type Objective } from './quasi-newton.ts';

interface LossInput extends WeightedRows {
  readonly means: Float64Array;
  /** For each class, its coefficients and then its score at the mean row. */
  readonly parameters: Float64Array;
}

/** The gradient of the cross-entropy, and last the cross-entropy itself. */
export const logisticLossTask: Task<LossInput, Float64Array> = {
  name: 'logistic-loss',
  run({ x, y, weights, means, parameters }) {
    const width = x.columnCount + 1;
    const classCount = parameters.length / width;
    const byColumn = transposed(grid(classCount, width, parameters));
    const scoreValues = new Float64Array(BLOCK_ROWS * classCount);
    const total = new Float64Array(parameters.length + 1);
    const part = new Float64Array(total.length);
    const targets = { y, weights };
    forEachBlock(
      x,
      means,
      (block, start) => {
        for (let row = 1; row <= block.rowCount; row++) block.values[row * width - 1] = 1;
        const scores = grid(block.rowCount, classCount, scoreValues);
        multiplyInto(scoreValues, block, byColumn);
        part[parameters.length] = crossEntropy(scores, targets, start);
        multiplyInto(part, transposed(scores), block);
        addScaled(total, part);
      },
      1,
    );
    return total;
  },
};

/** One score for each class that had rows. Two classes share one: the log-odds of the second. */
export interface LogisticState extends LinearState {
  readonly classes: Int32Array;
  readonly strength: number;
}

type SolverOptions = Pick<LogisticOptions, 'penalty' | 'tolerance' | 'maxIterations'>;

/** A ridge never empties a model, so its path starts higher than the lasso's and has farther to fall. */
const PATH_RATIO = { lasso: 1e-3, ridge: 1e-7, none: 1 };

/** A prime, so that it seldom falls in step with the stocks of a day. */
const SAMPLE_STEP = 17;
const MIN_SAMPLE_ROWS = 50;

/**
 * variance · scatter + ridge · I, a preconditioner, so that neither the columns' sizes nor their correlations slow the
 * descent.
 */
function initialHessian({ scatter, weight }: Moments, variance: number, ridge: number): Grid {
  const size = scatter.rowCount;
  const guess = grid(size + 1, size + 1);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) guess.values[i * (size + 1) + j] = variance * scatter.values[i * size + j];
    guess.values[i * (size + 2)] += ridge;
  }
  guess.values[size * (size + 2)] = variance * weight;
  return guess;
}

/** Parameters are, for each score, its coefficients and then its value at the mean row. They start at the class fractions. */
function startingPoint(totals: Float64Array, width: number): Float64Array {
  const logs = totals.map(Math.log);
  const scores = logs.length === 2 ? [logs[1] - logs[0]] : logs.map((log) => log - mean(logs));
  const point = new Float64Array(scores.length * width);
  for (let i = 0; i < scores.length; i++) point[(i + 1) * width - 1] = scores[i];
  return point;
}

export async function logisticProblem(
  data: TrainingSet,
  { penalty, tolerance, maxIterations }: SolverOptions,
  executor: Executor,
) {
  const { classes, totals } = presentClasses(data);
  const numbered = renumbered(data, classes);
  const rows = weightedRows(numbered);
  const moments = await momentsOf(rows, executor);
  const { means, weight } = moments;
  const width = means.length + 1;
  const start = startingPoint(totals, width);
  const isCoefficient = (_: number, i: number) => i % width < width - 1;
  const coefficientsOnly = (point: Float64Array) => point.map((value, i) => (isCoefficient(value, i) ? value : 0));
  const impurity = 1 - dot(totals, totals) / weight ** 2;
  const variance = impurity / Math.max(2, classes.length - 1);

  const limits = { minGain: tolerance ** 2 * weight * variance, maxIterations };

  /** A sample's sums are scaled up to stand for all the rows. */
  async function evaluate(point: Float64Array, ridge: number, some = rows, factor = 1) {
    const parameters = new Float64Array(classes.length * width);
    parameters.set(point, parameters.length - point.length);
    const totals = await sumOverChunks(executor, logisticLossTask, some, { means, parameters });
    const sums = totals.map((total) => total * factor);
    const penalized = coefficientsOnly(point);
    const gradient = addScaled(sums.slice(-point.length - 1, -1), penalized, ridge);
    return { point, gradient, loss: sums[parameters.length] + (ridge * dot(penalized, penalized)) / 2 };
  }

  function objectiveAt(strength: number) {
    const ridge = penalty === 'ridge' ? strength : 0;
    const guess = initialHessian(moments, variance, ridge);
    const solve = penalty === 'lasso' ? undefined : solverFor(guess);
    return (some = rows, factor = 1): Objective => ({
      evaluate: (point) => evaluate(point, ridge, some, factor),
      l1Penalty: (point) => (solve ? 0 : strength * sum(coefficientsOnly(point).map(Math.abs))),
      propose: (from, secants) =>
        solve ? lbfgsStep(from.gradient, secants, solve) : lassoStep(from, secants, guess, strength),
    });
  }

  /** Most of the way is found on a sample, if that has plenty of rows of each class for each coefficient. */
  async function firstDescent(objectiveOn: ReturnType<typeof objectiveAt>): Promise<Descent> {
    const descent = { point: solution, secants: [] };
    const sampleSize = Math.floor(rows.y.length / SAMPLE_STEP);
    if (solution !== start || (sampleSize * Math.min(...totals)) / weight < MIN_SAMPLE_ROWS * width) return descent;
    const positions = range(0, sampleSize).map((i) => i * SAMPLE_STEP);
    const sample = weightedRows(pickTrainingRows(numbered, positions));
    if (presentClasses({ ...numbered, ...sample }).classes.length < classes.length) return descent;
    return minimize(objectiveOn(sample, weight / sum(sample.weights)), descent, limits);
  }

  let solution = start;
  return {
    /** Starts from the last solution, so a path of strengths costs little more than one. */
    async solve(strength: number): Promise<LogisticState> {
      if (classes.length > 1) {
        const objectiveOn = objectiveAt(strength);
        solution = (await minimize(objectiveOn(), await firstDescent(objectiveOn), limits)).point;
      }
      const meanScores = solution.filter((value, i) => !isCoefficient(value, i));
      const state = linearState(solution.filter(isCoefficient), meanScores, means);
      // Among several scores only differences matter, so the intercepts are made to add up to 0.
      const shift = classes.length > 2 ? mean(state.intercepts) : 0;
      return { ...state, intercepts: state.intercepts.map((intercept) => intercept - shift), classes, strength };
    },
    /** Falling strengths, evenly spaced in their logarithm, from one that leaves (nearly) no coefficient. */
    async strengths(count: number): Promise<number[]> {
      const { gradient } = await evaluate(start, 0);
      const steepest = gradient
        .filter(isCoefficient)
        .reduce((largest, derivative) => Math.max(largest, Math.abs(derivative)), 0);
      const strongest = penalty === 'lasso' ? steepest * (1 + 1e-9) : 10 * weight;
      return Array.from({ length: count }, (_, i) => strongest * PATH_RATIO[penalty] ** (i / (count - 1)));
    },
  };
}
