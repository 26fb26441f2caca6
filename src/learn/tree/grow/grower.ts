import { range } from '../../../core/numeric/arrays.ts';
import { Random } from '../../../core/numeric/random.ts';
import { TreeBuilder } from '../builder.ts';
import { ROOT, type Tree } from '../tree.ts';
import { BestSplitter } from './best-splitter.ts';
import { BinnedSplitter } from './binned-splitter.ts';
import { BlockPool } from './block-pool.ts';
import { OpenNode } from './open-node.ts';
import { MIN_ROWS_FOR_BOUNDS, RandomSplitter } from './random-splitter.ts';
import { SmallNodeBuilder } from './small-node-builder.ts';
import { NodeSplit } from './split.ts';
import { BETTER, CONSTANT, drawColumn, type Splitter, type TreeConfig } from './splitter.ts';

const SPLITTERS = { random: RandomSplitter, best: BestSplitter, binned: BinnedSplitter };

export interface GrownTree {
  readonly tree: Tree;
  /** The impurity that each column's splits removed. */
  readonly gains: Float64Array;
}

/** Grows trees from one config, reusing its working memory from one to the next. */
export class TreeGrower {
  readonly #config: TreeConfig;
  readonly #pool: BlockPool;
  readonly #splitter: Splitter;
  readonly #builder: TreeBuilder;
  /** One for each level of recursion. */
  readonly #openNodes: OpenNode[];
  #best: NodeSplit;
  #candidate: NodeSplit;
  #random = new Random(0);
  #columns: Int32Array = new Int32Array(0);
  #gains = new Float64Array(0);

  constructor(config: TreeConfig) {
    const width = config.classWeights.length;
    this.#config = config;
    this.#pool = new BlockPool(config);
    this.#splitter = new SPLITTERS[config.thresholds](config);
    this.#builder = new TreeBuilder(config.x.columnCount, width);
    const levels = 2 + Math.ceil(Math.log2(config.drawCount));
    this.#openNodes = Array.from({ length: levels }, () => new OpenNode(this.#pool.blocks[0], width));
    this.#best = new NodeSplit(config.drawCount, width);
    this.#candidate = new NodeSplit(config.drawCount, width);
  }

  grow(seed: number): GrownTree {
    this.#random = new Random(seed);
    this.#columns = range(0, this.#config.x.columnCount);
    this.#gains = new Float64Array(this.#config.x.columnCount);
    const [root] = this.#openNodes;
    this.#pool.fill(root, this.#random);
    root.node = ROOT;
    root.depth = 0;
    root.isPresorted = false;
    root.bounds.fill(NaN);
    root.sumWeights(this.#config.classWeights);
    this.#growFrom(0, new SmallNodeBuilder(this.#config, this.#builder, this.#random, this.#columns, this.#gains));
    return { tree: this.#builder.finish(), gains: this.#gains };
  }

  /** Recurses into the smaller child and carries on with the larger, so the stack stays shallow however deep the tree. */
  #growFrom(level: number, smallNodes: SmallNodeBuilder): void {
    const open = this.#openNodes[level];
    while (this.#hasRoom(open) && open.pureLabel() < 0) {
      if (smallNodes.accepts(open)) {
        smallNodes.grow(open);
        return;
      }
      this.#pool.shrink(open);
      if (!this.#findSplit(open)) break;
      this.#splitNode(open, this.#openNodes[level + 1]);
      this.#growFrom(level + 1, smallNodes);
    }
    this.#makeLeaf(open);
  }

  #hasRoom({ count, depth }: OpenNode): boolean {
    const { maxDepth, minSplit, minLeaf } = this.#config;
    return count >= minSplit && count >= 2 * minLeaf && depth < maxDepth;
  }

  /** Constant columns count as tried, but the search goes on until one column has varied. */
  #findSplit(open: OpenNode): boolean {
    const columns = this.#columns;
    // Every split of two rows is perfect.
    const wanted = open.count === 2 ? 1 : this.#config.featuresPerSplit;
    let hasVaried = false;
    this.#splitter.begin(open);
    this.#best.gain = -Infinity;
    for (let tried = 0; tried < columns.length && (tried < wanted || !hasVaried); tried++) {
      const candidate = this.#candidate;
      candidate.column = drawColumn(columns, tried, this.#random);
      const result = this.#splitter.propose(open, candidate, this.#best, this.#random);
      if (result !== CONSTANT) hasVaried = true;
      if (result === BETTER) {
        this.#candidate = this.#best;
        this.#best = candidate;
      }
    }
    return this.#best.gain > -Infinity;
  }

  /** The node becomes its own larger child. */
  #splitNode(open: OpenNode, smaller: OpenNode): void {
    const split = this.#best;
    this.#splitter.finalise?.(open, split);
    const { column, threshold, smallerSide } = split;
    this.#gains[column] += Math.max(0, split.gain);
    split.partition(open, smaller, this.#pool.spare);
    this.#splitter.afterPartition?.(open, smaller);
    const missingGoesRight = split.hasMissing ? split.missingGoesRight : smallerSide === 0;
    const left = this.#builder.split(open.node, column, threshold, missingGoesRight);
    smaller.node = left + smallerSide;
    open.node = left + 1 - smallerSide;
    smaller.depth = ++open.depth;
    if (smaller.count >= MIN_ROWS_FOR_BOUNDS) smaller.bounds.set(open.bounds);
    if (split.hasMissing) return;
    smaller.bounds[2 * column + 1 - smallerSide] = threshold;
    open.bounds[2 * column + smallerSide] = threshold;
  }

  #makeLeaf(open: OpenNode): void {
    const { node, sums, block } = open;
    const pureLabel = open.pureLabel();
    if (pureLabel >= 0 && this.#config.classCount > 0) {
      this.#builder.pureLeaf(node, pureLabel, open.weight);
      return;
    }
    // The sums came by subtraction, and may have drifted.
    open.sumWeights(this.#config.classWeights);
    for (let label = 0; label < sums.length; label++) sums[label] /= open.weight;
    if (pureLabel >= 0) sums[0] = block.targetOf(block.rows[open.start]);
    this.#builder.leaf(node, sums, open.weight);
  }
}
