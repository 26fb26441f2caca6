import { deriveSeed, Random } from '../../core/numeric/random.ts';
import { mean, sum } from '../../core/numeric/statistics.ts';
import { TreeBuilder } from '../tree/builder.ts';
import { ROOT, type Tree } from '../tree/tree.ts';
import { type BinSplit, bestSplit, newtonStep } from './best-split.ts';
import { BINS } from './bins.ts';
import { subtract, sumHistograms } from './histogram.ts';
import { type BoostingOptions, treeLimits } from './options.ts';
import { hessianOf, unitsFor } from './packing.ts';
import { NO_NODE } from './partition.ts';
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
  readonly next?: { readonly split: BinSplit; readonly histogram: Float64Array };
}

export interface BoostedTree {
  readonly tree: Tree;
  /** By column. */
  readonly gains: Float64Array;
}

/** The leader's part in growing trees: it chooses splits from histograms, and leaves the rows to the steps. */
export function histogramGrower(workspace: BoostingWorkspace, options: BoostingOptions, run: RunStep) {
  const builder = new TreeBuilder(workspace.data.x.columnCount);
  const limits = treeLimits(options);
  const spareHistograms: Float64Array[] = [];

  /** Grows a tree for one output, and moves the rows' forecasts by it. */
  function grow(params: TreeParams): BoostedTree {
    const { output, units, seed } = params;
    run('startTree', output, 1 / units.gradient, 1 / units.hessian, seed);
    const histogram = histogramOf(ROOT);
    const leaves = [findSplit({ node: ROOT, depth: 0, sum: sum(histogram.subarray(0, BINS)) }, histogram, params)];
    const gains = new Float64Array(workspace.data.x.columnCount);
    while (leaves.length < limits.maxLeaves) {
      const chosen = leaves.reduce((best, leaf) => (comesBefore(leaf, best) ? leaf : best));
      if (!chosen.next) break;
      gains[chosen.next.split.column] += chosen.next.split.gain * params.gainUnit;
      const isLast = leaves.length + 1 === limits.maxLeaves || chosen.depth + 1 === limits.maxDepth;
      leaves.splice(leaves.indexOf(chosen), 1, ...splitLeaf(chosen, chosen.next, isLast, params));
    }
    return { tree: finish(leaves, params), gains };
  }

  function comesBefore(leaf: Leaf, other: Leaf): boolean {
    if (!leaf.next || !other.next) return !other.next;
    if (options.growth === 'level-wise' && leaf.depth !== other.depth) return leaf.depth < other.depth;
    return leaf.next.split.gain > other.next.split.gain;
  }

  /** The step that made the node has already built the histogram of its first column group. */
  function histogramOf(node: number): Float64Array {
    for (let group = 1; group < workspace.binWords.length; group++) run('buildHistogram', node, group);
    const buffer = spareHistograms.pop() ?? new Float64Array(workspace.histograms[0].length);
    return sumHistograms(workspace, buffer);
  }

  /** Histograms hold no counts, so `minLeaf` is taken as that many of the node's average hessian. */
  function findSplit(leaf: Leaf, histogram: Float64Array, { columns, regularisation, gainUnit }: TreeParams): Leaf {
    const { minLeaf, minGain, rowShare } = options;
    const rowHessian = hessianOf(leaf.sum) / (rowShare * rowCountOf(workspace, leaf.node));
    const minHessian = Math.max(regularisation.minHessian, (minLeaf - 0.5) * rowHessian);
    const split = bestSplit(histogram, leaf.sum, columns, { ...regularisation, minHessian });
    const gainOfNoise = (ROUNDING_NOISE * (1 + newtonStep(leaf.sum, regularisation) ** 2)) / rowHessian;
    if (split && split.gain > Math.max(gainOfNoise, minGain / gainUnit)) return { ...leaf, next: { split, histogram } };
    spareHistograms.push(histogram);
    return leaf;
  }

  function splitLeaf(
    parent: Leaf,
    { split, histogram }: NonNullable<Leaf['next']>,
    isLast: boolean,
    params: TreeParams,
  ): Leaf[] {
    const { column, lastLeftBin, missingGoesLeft, leftSum } = split;
    const threshold = workspace.edges[column * BINS + lastLeftBin];
    const node = builder.split(parent.node, column, threshold, !missingGoesLeft);
    const left = { node, depth: parent.depth + 1, sum: leftSum };
    const right = { node: node + 1, depth: left.depth, sum: parent.sum - leftSum };
    const [smaller, larger] = hessianOf(left.sum) < hessianOf(right.sum) ? [left, right] : [right, left];
    run('partition', parent.node, node, column, lastLeftBin, +missingGoesLeft, isLast ? NO_NODE : smaller.node);
    if (isLast) {
      spareHistograms.push(histogram);
      return [smaller, larger];
    }
    const smallerHistogram = histogramOf(smaller.node);
    subtract(histogram, smallerHistogram);
    return [findSplit(smaller, smallerHistogram, params), findSplit(larger, histogram, params)];
  }

  function finish(leaves: readonly Leaf[], { output, regularisation, stepUnit }: TreeParams): Tree {
    const { leafValues, data } = workspace;
    const maxStep = data.classCount > 0 ? MAX_LOG_ODDS_STEP : Infinity;
    leafValues.fill(NaN);
    for (const { node, sum: total, next } of leaves) {
      const step = hessianOf(total) >= regularisation.minHessian ? stepUnit * newtonStep(total, regularisation) : 0;
      leafValues[node] = Math.max(-maxStep, Math.min(maxStep, step));
      if (next) spareHistograms.push(next.histogram);
    }
    run('finishTree', output, 2 * leaves.length - 1);
    for (const { node } of leaves) builder.leaf(node, [leafValues[node]], reported(workspace, node));
    return builder.finish();
  }

  return grow;
}
