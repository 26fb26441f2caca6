import type { Executor, Task } from '../../core/executor.ts';
import { argMax } from '../../core/numeric/arrays.ts';
import { grid } from '../../core/numeric/grid.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import { spreadRows } from '../parallel-rows.ts';
import type { Sigmoid } from './calibrate.ts';
import { kernelSums } from './kernel.ts';

/** One machine for a regression, or one for each pair of classes in the order of `pairsOf`. */
export interface SvmState {
  /** Those that had rows; none for a regression. */
  readonly classes: Int32Array;
  /** 0 for the linear kernel. */
  readonly gamma: number;
  /** The support vectors, row after row. */
  readonly supports: Float32Array;
  /** By machine, then support vector. */
  readonly coefficients: Float64Array;
  readonly biases: Float64Array;
  readonly sigmoids: readonly Sigmoid[];
}

/** A positive margin favours the first of a pair. */
export function pairsOf(count: number): [first: number, second: number][] {
  const pairs: [number, number][] = [];
  for (let first = 0; first < count; first++)
    for (let second = first + 1; second < count; second++) pairs.push([first, second]);
  return pairs;
}

export const marginsTask: Task<{ model: SvmState; x: Matrix }, Float64Array> = {
  name: 'svm-margins',
  run({ model: { supports: values, coefficients, biases, gamma }, x }) {
    const { columnCount } = x;
    const supports = { values, rowCount: values.length / columnCount, columnCount, storedRows: null };
    const sums = kernelSums(x, supports, grid(biases.length, supports.rowCount, coefficients), gamma);
    return sums.map((sum, cell) => sum + biases[cell % biases.length]);
  },
};

/** By row, then machine. */
export function marginsOf(model: SvmState, x: Matrix, executor: Executor): Promise<Float64Array> {
  return spreadRows(executor, marginsTask, { model, x }, model.gamma === 0 ? x.columnCount : model.supports.length);
}

/** The class that wins most of its pairs. Ties go to the lowest. */
export function votedClasses({ classes }: SvmState, margins: Float64Array, rowCount: number): Float64Array {
  const pairs = pairsOf(classes.length);
  const votes = new Int32Array(classes.length);
  return Float64Array.from({ length: rowCount }, (_, row) => {
    votes.fill(0);
    for (const [i, [first, second]] of pairs.entries()) votes[margins[row * pairs.length + i] > 0 ? first : second]++;
    return classes[argMax(votes)];
  });
}

const MIN_PROBABILITY = 1e-7;

/** The probabilities whose ratios best fit the probability that each class beats each other (Wu, Lin and Weng, 2004). */
function couple(pairwise: Float64Array, probabilities: Float64Array): void {
  const count = probabilities.length;
  const system = new Float64Array(count * count);
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < count; j++) {
      system[i * count + j] += 1 - pairwise[i * count + j] * pairwise[j * count + i];
      system[i * count + i] += pairwise[j * count + i] ** 2;
    }
  }
  // Adding 1 throughout makes the system definite and only rescales its answer, so elimination needs no pivoting.
  probabilities.fill(1);
  for (let pivot = 0; pivot < count; pivot++) {
    for (let i = 0; i < count; i++) {
      const factor = i === pivot ? 0 : system[i * count + pivot] / system[pivot * (count + 1)];
      for (let j = pivot; j < count; j++) system[i * count + j] -= factor * system[pivot * count + j];
      probabilities[i] -= factor * probabilities[pivot];
    }
  }
  let total = 0;
  for (let i = 0; i < count; i++) {
    probabilities[i] = Math.max(0, probabilities[i] / system[i * (count + 1)]);
    total += probabilities[i];
  }
  for (let i = 0; i < count; i++) probabilities[i] /= total;
}

/** By row, then present class. */
export function coupledProbabilities(
  { classes, sigmoids }: SvmState,
  margins: Float64Array,
  rowCount: number,
): Float64Array {
  const count = classes.length;
  const pairs = pairsOf(count);
  const probabilities = new Float64Array(rowCount * count);
  const pairwise = new Float64Array(count * count);
  for (let row = 0; row < rowCount; row++) {
    pairs.forEach(([first, second], i) => {
      const probability =
        1 / (1 + Math.exp(-sigmoids[i].slope * margins[row * pairs.length + i] - sigmoids[i].intercept));
      pairwise[first * count + second] = Math.min(1 - MIN_PROBABILITY, Math.max(MIN_PROBABILITY, probability));
      pairwise[second * count + first] = 1 - pairwise[first * count + second];
    });
    couple(pairwise, probabilities.subarray(row * count, (row + 1) * count));
  }
  return probabilities;
}
