import type { Executor, Task } from '../../core/executor.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import { softmaxRows } from '../../core/numeric/softmax.ts';
import { spreadRows } from '../parallel-rows.ts';
import { addLeafValues } from './predict.ts';
import type { Tree } from './tree.ts';

/** The state of every model on the tree core. A row's margins are `base + scale * (the sum of its leaves)`. */
export interface Ensemble {
  readonly trees: readonly Tree[];
  /** For each tree, the margin that its leaves add to; the first of them where a leaf has several values. */
  readonly treeOutputs: Int32Array;
  readonly scale: number;
  /** One for each margin. */
  readonly base: Float64Array;
  /** From margins to outputs. `logistic` turns one margin into the probabilities of classes 0 and 1. */
  readonly link: 'identity' | 'logistic' | 'softmax';
  /** Each column's fraction of the impurity that the splits removed. */
  readonly importances: Float64Array;
}

/** A walk from a root to a leaf takes about as long as this many multiplications. */
const WALK_COST = 300;

/** By row, then margin. */
export function margins({ trees, treeOutputs, scale, base }: Ensemble, x: Matrix): Float64Array {
  const sums = new Float64Array(x.rowCount * base.length);
  addLeafValues(trees, treeOutputs, x, sums);
  for (let i = 0; i < sums.length; i++) sums[i] = base[i % base.length] + scale * sums[i];
  return sums;
}

function logistic(values: Float64Array): Float64Array {
  const probabilities = new Float64Array(2 * values.length);
  for (let row = 0; row < values.length; row++) {
    probabilities[2 * row + 1] = 1 / (1 + Math.exp(-values[row]));
    probabilities[2 * row] = 1 - probabilities[2 * row + 1];
  }
  return probabilities;
}

/** Each takes margins, `width` to a row, and gives outputs. */
export const links: Record<Ensemble['link'], (margins: Float64Array, width: number) => Float64Array> = {
  identity: (values) => values,
  logistic,
  softmax: (values, width) => softmaxRows(values.slice(), width),
};

export const ensembleOutputsTask: Task<{ model: Ensemble; x: Matrix }, Float64Array> = {
  name: 'ensemble-outputs',
  run: ({ model, x }) => links[model.link](margins(model, x), model.base.length),
};

/** A learner's `outputs`. */
export function ensembleOutputs(model: Ensemble, x: Matrix, executor: Executor): Promise<Float64Array> {
  return spreadRows(executor, ensembleOutputsTask, { model, x }, WALK_COST * model.trees.length);
}
