import type { Random } from '../../../core/numeric/random.ts';
import { FeatureBlock } from './feature-block.ts';
import type { OpenNode } from './open-node.ts';
import { groupByClass, RowSampler } from './row-sampler.ts';
import type { TreeConfig } from './splitter.ts';

/** The cells in each block: about the size of an L3 cache, then of an L2 cache. */
const BLOCK_CELLS = [2 ** 23, 2 ** 19];

/**
 * Moves a node's rows to ever smaller blocks, which fit a nearer cache. Fits on 300,000 rows take 50% longer without.
 */
export class BlockPool {
  /** The first holds all of a tree's rows. */
  readonly blocks: readonly FeatureBlock[];
  /** Room for all of a tree's rows, free between calls. */
  readonly spare: Int32Array;
  readonly #config: TreeConfig;
  readonly #draw: RowSampler;
  /** A smaller node would not read its cells often enough to repay copying them. */
  readonly #minRowsToCopy: number;
  /** The rows last drawn: how many of each class, and in all. */
  readonly #counts: Int32Array;
  #rowCount = 0;

  constructor(config: TreeConfig) {
    const { x, drawCount, minLeaf, featuresPerSplit } = config;
    const capacities = new Set(BLOCK_CELLS.map((cells) => Math.min(drawCount, Math.floor(cells / x.columnCount))));
    const copies = [...capacities].map((capacity) => new FeatureBlock(config, capacity, true));
    this.blocks = capacities.has(drawCount) ? copies : [new FeatureBlock(config, drawCount, false), ...copies];
    this.spare = new Int32Array(drawCount);
    this.#config = config;
    this.#counts = new Int32Array(config.classWeights.length);
    this.#draw = new RowSampler(config);
    this.#minRowsToCopy = Math.max(256, minLeaf * 4 ** (x.columnCount / featuresPerSplit));
  }

  /** Draws a tree's rows and gives them to its root. */
  fill(root: OpenNode, random: Random): void {
    const [block] = this.blocks;
    if (this.#rowCount > 0 && this.#draw.takesAll) block.rewind(this.#rowCount);
    else {
      const rows = groupByClass(this.#draw.next(random), this.#config, this.#counts, this.spare);
      this.#rowCount = rows.length;
      block.load(rows, this.#draw.weights);
      block.gatherCells(rows.length);
    }
    root.counts.set(this.#counts);
    root.block = block;
    root.start = 0;
    root.count = this.#rowCount;
  }

  /** Moves the node to the smallest block that holds it, if that pays. No other node is still using that one. */
  shrink(open: OpenNode): void {
    if (open.count < this.#minRowsToCopy || open.isPresorted) return;
    const smallest = this.blocks.findLast(({ capacity }) => open.count <= capacity) as FeatureBlock;
    if (smallest === open.block) return;
    smallest.copy(open.block, open.start, open.count);
    smallest.gatherCells(open.count);
    open.block = smallest;
    open.start = 0;
  }
}
