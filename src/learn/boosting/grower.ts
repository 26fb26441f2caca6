import { sum } from '../../numeric/statistics.ts';
import { TreeBuilder } from '../tree/builder.ts';
import { ROOT, type Tree } from '../tree/tree.ts';
import { type BinSplit, bestSplit, newtonStep } from './best-split.ts';
import { BINS } from './bins.ts';
import { subtract, sumHistograms } from './histogram.ts';
import { type BoostingOptions, treeLimits } from './options.ts';
import { hessianOf } from './packing.ts';
import { NO_NODE } from './partition.ts';
import type { RunStep } from './steps.ts';
import type { TreeParams } from './tree-params.ts';
import { type BoostingWorkspace, reported, rowCountOf } from './workspace.ts';

/** Keeps a class's chance within the range of a double. */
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
export class HistogramGrower {
  readonly #workspace: BoostingWorkspace;
  readonly #options: BoostingOptions;
  readonly #run: RunStep;
  readonly #builder: TreeBuilder;
  readonly #limits: ReturnType<typeof treeLimits>;
  readonly #spareHistograms: Float64Array[] = [];

  constructor(workspace: BoostingWorkspace, options: BoostingOptions, run: RunStep) {
    this.#workspace = workspace;
    this.#options = options;
    this.#run = run;
    this.#builder = new TreeBuilder(workspace.data.x.columnCount);
    this.#limits = treeLimits(options);
  }

  /** Grows a tree for one output, and moves the rows' forecasts by it. */
  grow(params: TreeParams): BoostedTree {
    const { output, units, seed } = params;
    this.#run('startTree', output, 1 / units.gradient, 1 / units.hessian, seed);
    const histogram = this.#collect(ROOT);
    const leaves = [
      this.#findSplit({ node: ROOT, depth: 0, sum: sum(histogram.subarray(0, BINS)) }, histogram, params),
    ];
    const gains = new Float64Array(this.#workspace.data.x.columnCount);
    while (leaves.length < this.#limits.maxLeaves) {
      const chosen = leaves.reduce((best, leaf) => (this.#comesBefore(leaf, best) ? leaf : best));
      if (!chosen.next) break;
      gains[chosen.next.split.column] += chosen.next.split.gain * params.gainUnit;
      const isLast = leaves.length + 1 === this.#limits.maxLeaves || chosen.depth + 1 === this.#limits.maxDepth;
      leaves.splice(leaves.indexOf(chosen), 1, ...this.#split(chosen, chosen.next, isLast, params));
    }
    return { tree: this.#finish(leaves, params), gains };
  }

  #comesBefore(leaf: Leaf, other: Leaf): boolean {
    if (!leaf.next || !other.next) return !other.next;
    if (this.#options.growth === 'level-wise' && leaf.depth !== other.depth) return leaf.depth < other.depth;
    return leaf.next.split.gain > other.next.split.gain;
  }

  /** The step that made the node has tallied its first group of columns, while its rows were in cache. */
  #collect(node: number): Float64Array {
    for (let group = 1; group < this.#workspace.binWords.length; group++) this.#run('tally', node, group);
    const buffer = this.#spareHistograms.pop() ?? new Float64Array(this.#workspace.histograms[0].length);
    return sumHistograms(this.#workspace, buffer);
  }

  /** Histograms hold no counts, so `minLeaf` is taken as that many of the node's average hessian. */
  #findSplit(leaf: Leaf, histogram: Float64Array, { columns, regularisation, gainUnit }: TreeParams): Leaf {
    const { minLeaf, minGain, rowShare } = this.#options;
    const rowHessian = hessianOf(leaf.sum) / (rowShare * rowCountOf(this.#workspace, leaf.node));
    const minHessian = Math.max(regularisation.minHessian, (minLeaf - 0.5) * rowHessian);
    const split = bestSplit(histogram, leaf.sum, columns, { ...regularisation, minHessian });
    const gainOfNoise = (ROUNDING_NOISE * (1 + newtonStep(leaf.sum, regularisation) ** 2)) / rowHessian;
    if (split && split.gain > Math.max(gainOfNoise, minGain / gainUnit)) return { ...leaf, next: { split, histogram } };
    this.#spareHistograms.push(histogram);
    return leaf;
  }

  #split(parent: Leaf, { split, histogram }: NonNullable<Leaf['next']>, isLast: boolean, params: TreeParams): Leaf[] {
    const { column, lastLeftBin, missingGoesLeft, leftSum } = split;
    const threshold = this.#workspace.edges[column * BINS + lastLeftBin];
    const node = this.#builder.split(parent.node, column, threshold, !missingGoesLeft);
    const left = { node, depth: parent.depth + 1, sum: leftSum };
    const right = { node: node + 1, depth: left.depth, sum: parent.sum - leftSum };
    const [smaller, larger] = hessianOf(left.sum) < hessianOf(right.sum) ? [left, right] : [right, left];
    this.#run('split', parent.node, node, column, lastLeftBin, +missingGoesLeft, isLast ? NO_NODE : smaller.node);
    if (isLast) {
      this.#spareHistograms.push(histogram);
      return [smaller, larger];
    }
    const smallerHistogram = this.#collect(smaller.node);
    subtract(histogram, smallerHistogram);
    return [this.#findSplit(smaller, smallerHistogram, params), this.#findSplit(larger, histogram, params)];
  }

  #finish(leaves: readonly Leaf[], { output, regularisation, stepUnit }: TreeParams): Tree {
    const { leafValues, data } = this.#workspace;
    const maxStep = data.classCount > 0 ? MAX_LOG_ODDS_STEP : Infinity;
    leafValues.fill(NaN);
    for (const { node, sum: total, next } of leaves) {
      const step = hessianOf(total) >= regularisation.minHessian ? stepUnit * newtonStep(total, regularisation) : 0;
      leafValues[node] = Math.max(-maxStep, Math.min(maxStep, step));
      if (next) this.#spareHistograms.push(next.histogram);
    }
    this.#run('finishTree', output, 2 * leaves.length - 1);
    for (const { node } of leaves) this.#builder.leaf(node, [leafValues[node]], reported(this.#workspace, node));
    return this.#builder.finish();
  }
}
