import { range } from '../../core/numeric/arrays.ts';
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { BINS } from '../tree/bins.ts';
import { TreeBuilder } from '../tree/builder.ts';
import { ROOT, type Tree } from '../tree/tree.ts';
import { type BinSplit, bestSplit, NO_SLOT, newtonStep } from './best-split.ts';
import { type BoostingOptions, sharesTrees, treeLimits } from './options.ts';
import { gradientOf, hessianOf, unitsFor } from './packing.ts';
import type { RunStep } from './steps.ts';
import { type BoostingWorkspace, reported, rowCountOf } from './workspace.ts';

/** A leaf with less curvature than this, in rows of average weight, would take a wild step. */
const MIN_HESSIAN = 1e-3;

/** What differs from one tree to the next. */
export type TreeParams = ReturnType<ReturnType<typeof treeParamsFactory>>;

/** The function that it returns reads the sums that `startRound` has just reported. */
export function treeParamsFactory(
  workspace: BoostingWorkspace,
  { l1, l2, columnShare, learningRate, seed }: BoostingOptions,
) {
  const { x, classCount, weights } = workspace.data;
  const minHessian = MIN_HESSIAN * (weights ? mean(weights) : 1);
  const columnsDrawn = Math.max(1, Math.round(columnShare * x.columnCount));
  // With a tree for every class, each correction is made partly by the other trees too.
  const damping = classCount > 2 ? classCount / (classCount - 1) : 1;
  return (round: number, output: number) => {
    const units = unitsFor(reported(workspace, 2 * output), reported(workspace, 2 * output + 1), x.rowCount);
    const hessianUnit = damping * units.hessian;
    const treeSeed = deriveSeed(seed, round, output);
    return {
      output,
      seed: treeSeed,
      columns: new Random(treeSeed).sample(x.columnCount, columnsDrawn),
      units,
      regularisation: { l1: l1 / units.gradient, l2: l2 / hessianUnit, minHessian: minHessian / hessianUnit },
      /** What one unit of a split's gain is worth. */
      gainUnit: (units.gradient / hessianUnit) * units.gradient,
      /** How far one unit of a Newton step moves a margin. */
      stepUnit: (learningRate * units.gradient) / hessianUnit,
    };
  };
}

/** Keeps a class's probability within the range of a double. */
const MAX_LOG_ODDS_STEP = 30;
/** Well above the variance that packing adds to a row, in squared units. */
const ROUNDING_NOISE = 4;

interface Leaf {
  readonly node: number;
  readonly depth: number;
  /** Of its rows' packed gradients and hessians. */
  readonly sum: number;
  /** Where its histogram is. */
  readonly slot: number;
  readonly split?: BinSplit;
}

export interface BoostedTree {
  readonly tree: Tree;
  /** By column. */
  readonly gains: Float64Array;
}

/** The leader's part in growing trees: it chooses among the splits, and leaves rows and histograms to the steps. */
export function histogramGrower(workspace: BoostingWorkspace, options: BoostingOptions, run: RunStep) {
  const { data, partCount, isDrawn, leafValues } = workspace;
  const width = sharesTrees(options, data.classCount) ? data.classCount : 1;
  const builder = new TreeBuilder(data.x.columnCount, width);
  const limits = treeLimits(options);

  /** Grows a tree on one output's gradients, and moves the rows' forecasts by it. */
  function grow(params: TreeParams): BoostedTree {
    const { output, units, seed, columns } = params;
    isDrawn.fill(0);
    for (const column of columns) isDrawn[column] = 1;
    run('startTree', output, 1 / units.gradient, 1 / units.hessian, seed);
    const leaves = findSplits([{ node: ROOT, depth: 0, sum: reported(workspace, 0), slot: partCount - 1 }], params);
    const gains = new Float64Array(data.x.columnCount);
    while (leaves.length < limits.maxLeaves) {
      const chosen = leaves.reduce((best, leaf) => (comesBefore(leaf, best) ? leaf : best));
      if (!chosen.split) break;
      gains[chosen.split.column] += chosen.split.gain * params.gainUnit;
      const children = splitLeaf(chosen, chosen.split, partCount - 1 + leaves.length);
      const isLast = leaves.length + 1 === limits.maxLeaves || chosen.depth + 1 === limits.maxDepth;
      leaves.splice(leaves.indexOf(chosen), 1, ...(isLast ? children : findSplits(children, params)));
    }
    return { tree: finish(leaves, params), gains };
  }

  function comesBefore(leaf: Leaf, other: Leaf): boolean {
    if (!leaf.split || !other.split) return !other.split;
    if (options.growth === 'level-wise' && leaf.depth !== other.depth) return leaf.depth < other.depth;
    return leaf.split.gain > other.split.gain;
  }

  /** For the root, or for two children with the smaller first. */
  function findSplits(leaves: readonly Leaf[], { regularisation, gainUnit }: TreeParams): Leaf[] {
    const { minLeaf, minGain, rowShare } = options;
    const rowHessians = leaves.map(({ sum, node }) => hessianOf(sum) / (rowShare * rowCountOf(workspace, node)));
    // Histograms hold no counts, so `minLeaf` is taken as that many of the node's average hessian.
    const [least, siblingLeast = 0] = rowHessians.map((one) =>
      Math.max(regularisation.minHessian, (minLeaf - 0.5) * one),
    );
    const [{ node, slot, sum }, sibling = { slot: NO_SLOT, sum: 0 }] = leaves;
    run('buildHistogram', node, slot);
    run(
      'searchSplits',
      regularisation.l1,
      regularisation.l2,
      slot,
      sum,
      least,
      sibling.slot,
      sibling.sum,
      siblingLeast,
    );
    return leaves.map(({ node, depth, sum, slot }, side) => {
      const split = bestSplit(workspace, side);
      const gainOfNoise =
        (ROUNDING_NOISE * (1 + newtonStep(gradientOf(sum), hessianOf(sum), regularisation) ** 2)) / rowHessians[side];
      return {
        node,
        depth,
        sum,
        slot,
        split: split.gain > Math.max(gainOfNoise, minGain / gainUnit) ? split : undefined,
      };
    });
  }

  /** The smaller child comes first, and takes the free slot. */
  function splitLeaf(parent: Leaf, split: BinSplit, freeSlot: number): Leaf[] {
    const { column, lastLeftBin, missingGoesLeft, leftSum } = split;
    const left = builder.split(parent.node, column, workspace.edges[column * BINS + lastLeftBin], !missingGoesLeft);
    run('partition', parent.node, left, column, lastLeftBin, +missingGoesLeft);
    const sums = [leftSum, parent.sum - leftSum];
    const smaller = hessianOf(sums[0]) < hessianOf(sums[1]) ? 0 : 1;
    const child = (side: number, slot: number) => ({
      node: left + side,
      depth: parent.depth + 1,
      sum: sums[side],
      slot,
    });
    return [child(smaller, freeSlot), child(1 - smaller, parent.slot)];
  }

  function finish(leaves: readonly Leaf[], params: TreeParams): Tree {
    const { units, regularisation, stepUnit } = params;
    const nodeCount = 2 * leaves.length - 1;
    const maxStep = data.classCount > 0 ? MAX_LOG_ODDS_STEP : Infinity;
    const limitedStep = (gradient: number, hessian: number) =>
      hessian >= regularisation.minHessian
        ? Math.max(-maxStep, Math.min(maxStep, stepUnit * newtonStep(gradient, hessian, regularisation)))
        : 0;
    leafValues.fill(NaN);
    for (const { node, sum } of leaves) leafValues[node] = limitedStep(gradientOf(sum), hessianOf(sum));
    const outputs = width === 1 ? [params.output] : [...range(0, width)];
    const steps = outputs.map((output) => {
      if (output === params.output) return leaves.map(({ node }) => leafValues[node]);
      run('sumLeaves', output, nodeCount);
      return leaves.map(({ node }) =>
        limitedStep(reported(workspace, 2 * node) / units.gradient, reported(workspace, 2 * node + 1) / units.hessian),
      );
    });
    for (const [i, output] of outputs.entries()) {
      for (const [leaf, { node }] of leaves.entries()) leafValues[node] = steps[i][leaf];
      run('finishTree', output, nodeCount);
    }
    for (const [leaf, { node }] of leaves.entries()) {
      builder.leaf(
        node,
        steps.map((byLeaf) => byLeaf[leaf]),
        reported(workspace, node),
      );
    }
    return builder.finish();
  }

  return grow;
}
