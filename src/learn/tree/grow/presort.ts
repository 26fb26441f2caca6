import type { RadixSorter } from '../radix-sorter.ts';
import type { OpenNode } from './open-node.ts';
import type { TreeConfig } from './splitter.ts';

const MAX_CELLS = 2 ** 17;
/** Fewer rows are quicker to sort afresh than to keep in order. The first entries are left free for them. */
const MIN_ROWS = 8;
/** Sorting a column costs about as much as keeping this many in order. */
const PARTITIONS_PER_SORT = 8;

// V8 reads an array faster when it is a constant of the module.
const orders = new Int32Array(MAX_CELLS);
const spare = new Int32Array(MAX_CELLS);
const isMoving = new Uint8Array(MIN_ROWS + MAX_CELLS);

/** Moves the entries that leave to the end of a range. Both sides keep their order. */
function partition(start: number, end: number): void {
  let moved = 0;
  for (let i = start | 0; i < end; i = (i + 1) | 0) {
    const entry = orders[i];
    orders[(i - moved) | 0] = spare[moved] = entry;
    moved = (moved + isMoving[entry]) | 0;
  }
  for (let j = 0, to = (end - moved) | 0; j < moved; j++) orders[(to + j) | 0] = spare[j];
}

/**
 * Sorts a node that fits in cache once by every column, and keeps those orders through its splits. Bagging takes twice
 * as long without it.
 */
export class Presort {
  /** For each column, the entries in order of value. A node owns the same range here as in its block. */
  readonly orders = orders;
  /** By row of the block, its entry; and by entry, its row. */
  readonly entryOf: Int32Array;
  readonly rowOf: Int32Array;
  readonly #config: TreeConfig;
  readonly #sorter: RadixSorter;
  #start = 0;
  #count = 0;

  constructor(config: TreeConfig, sorter: RadixSorter) {
    this.entryOf = new Int32Array(config.drawCount);
    this.rowOf = new Int32Array(MIN_ROWS + Math.min(config.drawCount, MAX_CELLS));
    this.#config = config;
    this.#sorter = sorter;
  }

  /** Whether the node has no missing value, and will try each column often enough. */
  isWorthwhile({ block, start, count, depth }: OpenNode): boolean {
    const { x, featuresPerSplit, maxDepth, minLeaf, thresholds } = this.#config;
    if (thresholds !== 'best' || count < 4 * MIN_ROWS || count * x.columnCount > MAX_CELLS) return false;
    const levelsPerTry = x.columnCount / featuresPerSplit;
    const levelsLeft = Math.min((maxDepth - depth) / 2, Math.log2(count / (2 * minLeaf - 1)));
    return levelsPerTry <= Math.min(PARTITIONS_PER_SORT, levelsLeft) && block.isComplete(start, count);
  }

  sort(open: OpenNode): void {
    const { block, start, count } = open;
    const { values, ids } = this.#sorter;
    const { rowOf } = this;
    for (let i = 0; i < count; i++) {
      rowOf[MIN_ROWS + i] = block.rows[start + i];
      this.entryOf[block.rows[start + i]] = MIN_ROWS + i;
    }
    for (let column = 0; column < block.columns.length; column++) {
      const cells = block.columns[column];
      for (let i = 0; i < count; i++) {
        values[i] = cells[rowOf[MIN_ROWS + i]];
        ids[i] = MIN_ROWS + i;
      }
      this.#sorter.sort(0, count);
      orders.set(ids.subarray(0, count), column * count);
    }
    this.#start = start;
    this.#count = count;
    open.isPresorted = true;
  }

  /** Where the node's entries begin in `orders`. */
  startOf(open: OpenNode, column: number): number {
    return column * this.#count + open.start - this.#start;
  }

  /** Updates the orders after a split has moved some of the node's rows to `smaller`. */
  partition(open: OpenNode, smaller: OpenNode): void {
    open.isPresorted &&= open.count >= MIN_ROWS;
    smaller.isPresorted = open.isPresorted && smaller.count >= MIN_ROWS;
    if (!open.isPresorted) return;
    this.#setMoving(smaller, 1);
    for (let column = 0; column < open.block.columns.length; column++) {
      const start = this.startOf(open, column);
      partition(start, start + open.count + smaller.count);
    }
    this.#setMoving(smaller, 0);
  }

  #setMoving({ block, start, count }: OpenNode, flag: number): void {
    for (let i = start; i < start + count; i++) isMoving[this.entryOf[block.rows[i]]] = flag;
  }
}
