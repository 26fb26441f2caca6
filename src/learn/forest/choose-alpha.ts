import type { Executor } from '../../compute/executor.ts';
import { InputError } from '../../input/input-error.ts';
import { argMax, countBelow, positionsWhere, range } from '../../numeric/arrays.ts';
import { Matrix } from '../../numeric/matrix.ts';
import { deriveSeed, Random } from '../../numeric/random.ts';
import { stretches } from '../../numeric/stretches.ts';
import type { TrainingSet } from '../definition.ts';
import type { GrowthPlan } from '../tree/plan.ts';
import { childFor, isLeaf, leftChild, ROOT, splitColumn } from '../tree/tree.ts';
import { growTrees } from './grow-forest.ts';
import { type Prunable, pathOf, prunable } from './pruning.ts';

interface Fold {
  readonly kept: Int32Array;
  readonly held: Int32Array;
}

/** Rows in time order are held out by period, and rows whose targets overlap the period are not learnt from. */
export function validationFolds({ y, time }: TrainingSet, count: number, seed: number): Fold[] {
  const order = time ? range(0, y.length) : new Random(seed).shuffle(range(0, y.length));
  return stretches(y.length, count).map(({ start, end }) => {
    const held = order.slice(start, end);
    if (!time) return { held, kept: order.filter((_, i) => i < start || i >= end).sort() };
    const lastKnown = held.reduce((last, row) => Math.max(last, time.known[row]), -Infinity);
    const isApart = (row: number) =>
      row < start ? time.known[row] <= time.at[start] : row >= end && time.at[row] >= lastKnown;
    return { held, kept: positionsWhere(y.length, isApart) };
  });
}

/** For each node, the loss on the held rows that pass through it if it were a leaf: wrong classes, or squared error. */
function lossesAsLeaf({ tree, values }: Prunable, plan: GrowthPlan, held: Int32Array): Float64Array {
  const { x, y, classCount, weights, classWeights } = plan;
  const losses = new Float64Array(values.length / tree.width);
  const calls = losses.map((_, node) =>
    classCount > 0 ? argMax(values, node * classCount, (node + 1) * classCount) : values[node],
  );
  for (const row of held) {
    const weight = (weights?.[row] ?? 1) * classWeights[classCount && y[row]];
    for (let node = ROOT; ; node = childFor(tree, node, x.values[Matrix.rowStart(x, row) + splitColumn(tree, node)])) {
      losses[node] += weight * (classCount > 0 ? +(calls[node] !== y[row]) : (calls[node] - y[row]) ** 2);
      if (isLeaf(tree, node)) break;
    }
  }
  return losses;
}

/** Of one alpha for each subtree on the whole tree's path, that with the least loss over the folds; the larger on a tie. */
export async function chooseAlpha(
  whole: Prunable,
  plan: GrowthPlan,
  folds: readonly Fold[],
  seed: number,
  executor: Executor,
): Promise<number> {
  const { alphas } = pathOf(whole);
  const candidates = alphas.map((alpha, i) => Math.sqrt(alpha * (alphas[i + 1] ?? 4 * alpha)));
  const usable = plan.usableRows && new Set(plan.usableRows);
  const judge = async ({ kept, held }: Fold, fold: number) => {
    const usableRows = usable ? kept.filter((row) => usable.has(row)) : kept;
    if (usableRows.length === 0) throw new InputError('Too few rows to choose alpha by folds. Leave out alphaFolds.');
    const foldPlan = { ...plan, usableRows, drawCount: usableRows.length };
    const [{ tree }] = await growTrees(foldPlan, [deriveSeed(seed, fold)], executor);
    const judged = prunable(tree, plan.criterion === 'entropy');
    return { ...judged, losses: lossesAsLeaf(judged, plan, held) };
  };
  // How much more each candidate loses than the one before it.
  const rises = new Float64Array(candidates.length + 1);
  for (const { tree, alphas: collapses, losses } of await Promise.all(folds.map(judge))) {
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
