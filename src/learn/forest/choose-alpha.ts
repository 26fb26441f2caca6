import type { Executor } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { argMax, chunks, countBelow, positionsWhere, range } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import type { TrainingSet } from '../definition.ts';
import type { TreeConfig } from '../tree/grow/splitter.ts';
import { childFor, isLeaf, leftChild, ROOT, splitColumn } from '../tree/tree.ts';
import { growTrees } from './grow-forest.ts';
import { type Prunable, pathOf, prunable } from './pruning.ts';

interface Fold {
  readonly train: Int32Array;
  readonly validation: Int32Array;
}

/** Rows in time order are held out by period, and rows whose targets overlap the period are not learnt from. */
export function validationFolds({ y, time }: TrainingSet, count: number, seed: number): Fold[] {
  const order = time ? range(0, y.length) : new Random(seed).shuffle(range(0, y.length));
  return chunks(y.length, count).map(({ start, end }) => {
    const validation = order.slice(start, end);
    if (!time) return { validation, train: order.filter((_, i) => i < start || i >= end).sort() };
    const lastKnown = validation.reduce((last, row) => Math.max(last, time.known[row]), -Infinity);
    const isApart = (row: number) =>
      row < start ? time.known[row] <= time.at[start] : row >= end && time.at[row] >= lastKnown;
    return { validation, train: positionsWhere(y.length, isApart) };
  });
}

/** For each node, the loss on the validation rows that pass through it if it were a leaf: wrong classes, or squared error. */
function lossesAsLeaf({ tree, values }: Prunable, config: TreeConfig, validation: Int32Array): Float64Array {
  const { x, y, classCount, weights, classWeights } = config;
  const losses = new Float64Array(values.length / tree.width);
  const predictions = losses.map((_, node) =>
    classCount > 0 ? argMax(values, node * classCount, (node + 1) * classCount) : values[node],
  );
  for (const row of validation) {
    const weight = (weights?.[row] ?? 1) * classWeights[classCount && y[row]];
    for (let node = ROOT; ; node = childFor(tree, node, x.values[Matrix.rowStart(x, row) + splitColumn(tree, node)])) {
      losses[node] += weight * (classCount > 0 ? +(predictions[node] !== y[row]) : (predictions[node] - y[row]) ** 2);
      if (isLeaf(tree, node)) break;
    }
  }
  return losses;
}

/**
 * The alpha with the least cross-validated loss, the larger on a tie. As in CART, the candidates are the geometric
 * means of consecutive alphas on the pruning path.
 */
export async function chooseAlpha(
  whole: Prunable,
  config: TreeConfig,
  folds: readonly Fold[],
  seed: number,
  executor: Executor,
): Promise<number> {
  const { alphas } = pathOf(whole);
  const candidates = alphas.map((alpha, i) => Math.sqrt(alpha * (alphas[i + 1] ?? 4 * alpha)));
  const usable = config.usableRows && new Set(config.usableRows);
  const scoreFold = async ({ train, validation }: Fold, fold: number) => {
    const usableRows = usable ? train.filter((row) => usable.has(row)) : train;
    if (usableRows.length === 0) throw new InputError('Too few rows to choose alpha by folds. Leave out alphaFolds.');
    const foldConfig = { ...config, usableRows, drawCount: usableRows.length };
    const [{ tree }] = await growTrees(foldConfig, [deriveSeed(seed, fold)], executor);
    const grown = prunable(tree, config.criterion === 'entropy');
    return { ...grown, losses: lossesAsLeaf(grown, config, validation) };
  };
  // How much more each candidate loses than the one before it.
  const rises = new Float64Array(candidates.length + 1);
  for (const { tree, alphas: collapses, losses } of await Promise.all(folds.map(scoreFold))) {
    for (let node = ROOT; node < losses.length; node++) {
      if (isLeaf(tree, node)) continue;
      const left = leftChild(tree, node);
      rises[countBelow(candidates, collapses[node])] += losses[node] - losses[left] - losses[left + 1];
    }
  }
  let best = 0;
  for (let i = 1, aboveBest = 0; i < candidates.length; i++) {
    aboveBest += rises[i];
    if (aboveBest <= 0) [best, aboveBest] = [i, 0];
  }
  return candidates[best];
}
