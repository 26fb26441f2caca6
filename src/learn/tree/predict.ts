/*
 * Batch prediction, 3 to 4 times as fast as walking each row down alone. While many rows share a node, one pass over a
 * column partitions them between its children (boosted trees take 2.6 times as long without this). Once few do, each
 * gets a cursor, and the cursors advance in turn so that their cache misses overlap (deep trees take a third longer
 * without this).
 */
import { chunks, range } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { isLeaf, leftChild, nodeCount, ROOT, ruleMask, type Tree } from './tree.ts';

/** A small batch stays in cache; a large one keeps its rows together deep into a large tree. */
const BATCH_ROWS = { min: 4000, max: 60_000 };
const MAX_CELLS = 2 ** 22;
const MIN_PARTITION_ROWS = 12;
const MAX_CURSORS = 256;
const WORDS_PER_CACHE_LINE = 16;
const HALF = 2 ** 16;

// V8 reads an array faster when it is a constant of the module.
/** The batch's values, a column for each rule. A missing value is -Infinity where the rule sends it left. */
const cells = new Float32Array(MAX_CELLS);
/** Each node's rows. Partitioning moves them from one half of the array to the same place in the other. */
const rows = new Uint16Array(2 * HALF);
const rowsInOrder = Uint16Array.from(range(0, BATCH_ROWS.max));
const cursorRow = new Int32Array(MAX_CURSORS + MIN_PARTITION_ROWS);
/** Where each cursor's node begins in `nodes`. */
const cursorAt = new Int32Array(cursorRow.length);
/** By row: where its leaf's values begin. */
const leafOffsets = new Int32Array(BATCH_ROWS.max);

/** Fills `cells`, and returns whether any value is missing. If none is, the columns of odd rules are left unused. */
function loadBatch(x: Matrix): boolean {
  const { values, rowCount, columnCount } = x;
  let hasMissing = false;
  for (let row = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    for (let column = 0, to = row; column < columnCount; column++, to += 2 * rowCount) {
      cells[to] = values[start + column];
      if (Number.isNaN(cells[to])) hasMissing = true;
    }
  }
  for (let start = 0; hasMissing && start < 2 * columnCount * rowCount; start += 2 * rowCount) {
    cells.copyWithin(start + rowCount, start, start + rowCount);
    for (let i = start; i < start + rowCount; i++) if (Number.isNaN(cells[i])) cells[i] = -Infinity;
  }
  return hasMissing;
}

/** Each row is written at both ends of the gap, and only its own end moves on. Returns how many went left. */
function partition(threshold: number, column: number, start: number, count: number): number {
  const limit = Math.fround(threshold);
  const base = column | 0;
  let low = start ^ HALF;
  let high = (low + count - 1) | 0;
  let i = start | 0;
  for (const end = i + (count & 3); i < end; i++) {
    const left = +(cells[(base + rows[i]) | 0] <= limit);
    rows[low] = rows[high] = rows[i];
    low = (low + left) | 0;
    high = (high + left - 1) | 0;
  }
  // Unrolled so that four cache misses overlap: deep trees take 10% longer without it.
  for (const end = (start + count) | 0; i < end; i = (i + 4) | 0) {
    const a = rows[i];
    const b = rows[(i + 1) | 0];
    const c = rows[(i + 2) | 0];
    const d = rows[(i + 3) | 0];
    const leftA = +(cells[(base + a) | 0] <= limit);
    const leftB = +(cells[(base + b) | 0] <= limit);
    const leftC = +(cells[(base + c) | 0] <= limit);
    const leftD = +(cells[(base + d) | 0] <= limit);
    rows[low] = rows[high] = a;
    low = (low + leftA) | 0;
    high = (high + leftA - 1) | 0;
    rows[low] = rows[high] = b;
    low = (low + leftB) | 0;
    high = (high + leftB - 1) | 0;
    rows[low] = rows[high] = c;
    low = (low + leftC) | 0;
    high = (high + leftC - 1) | 0;
    rows[low] = rows[high] = d;
    low = (low + leftD) | 0;
    high = (high + leftD - 1) | 0;
  }
  return low - (start ^ HALF);
}

/** Advances every cursor as if its node were a split; one at a leaf is overwritten. Returns how many remain. */
function advanceCursors(
  nodes: Int32Array,
  thresholds: Float32Array,
  wordsPerNode: number,
  pairShift: number,
  mask: number,
  rowCount: number,
  cursorCount: number,
): number {
  let remaining = 0;
  for (let i = 0; i < cursorCount; i = (i + 1) | 0) {
    const at = cursorAt[i];
    const row = cursorRow[i];
    const rule = nodes[(at + 1) | 0];
    leafOffsets[row] = nodes[at];
    const left = +(cells[(Math.imul(rule & mask, rowCount) + row) | 0] <= thresholds[at]);
    const pair = nodes[(at + wordsPerNode - 1) | 0] >> pairShift;
    cursorAt[remaining] = Math.imul((pair << 1) + 2 - left, wordsPerNode);
    cursorRow[remaining] = row;
    remaining = (remaining + 1 + (rule >> 31)) | 0;
  }
  return remaining;
}

/** The loaded batch's way down one tree. */
class BatchTraversal {
  readonly #tree: Tree;
  readonly #thresholds: Float32Array;
  readonly #rowCount: number;
  readonly #mask: number;
  #cursorCount = 0;

  constructor(tree: Tree, rowCount: number, mask: number) {
    this.#tree = tree;
    this.#thresholds = new Float32Array(tree.nodes.buffer, tree.nodes.byteOffset, tree.nodes.length);
    this.#rowCount = rowCount;
    this.#mask = ruleMask(tree) & mask;
  }

  /** Sets `leafPlaces`. */
  run(): void {
    const { nodes } = this.#tree;
    // Prefetches the tree in order, which saves 5 to 10% on deep trees.
    if (4 * this.#rowCount * WORDS_PER_CACHE_LINE > nodes.length) {
      for (let at = 0; at < nodes.length; at += WORDS_PER_CACHE_LINE) cursorAt[0] = nodes[at];
    }
    rows.set(rowsInOrder.subarray(0, this.#rowCount));
    this.#descend(ROOT, 0, this.#rowCount);
    while (this.#cursorCount > 0) this.#advance();
  }

  /** Recurses into the smaller child and loops on the larger, so the stack stays shallow however deep the tree. */
  #descend(node: number, start: number, count: number): void {
    const tree = this.#tree;
    while (count >= MIN_PARTITION_ROWS && !isLeaf(tree, node)) {
      const at = node * tree.wordsPerNode;
      const leftCount = partition(
        this.#thresholds[at],
        (tree.nodes[at + 1] & this.#mask) * this.#rowCount,
        start,
        count,
      );
      node = leftChild(tree, node);
      start ^= HALF;
      if (2 * leftCount < count) {
        this.#descend(node++, start, leftCount);
        start += leftCount;
        count -= leftCount;
      } else {
        this.#descend(node + 1, start + leftCount, count - leftCount);
        count = leftCount;
      }
    }
    const at = node * tree.wordsPerNode;
    if (count < MIN_PARTITION_ROWS) this.#addCursors(at, start, count);
    else for (let i = start, offset = tree.nodes[at]; i < start + count; i++) leafOffsets[rows[i]] = offset;
  }

  #addCursors(at: number, start: number, count: number): void {
    for (let i = start; i < start + count; i++) {
      cursorAt[this.#cursorCount] = at;
      cursorRow[this.#cursorCount++] = rows[i];
    }
    while (this.#cursorCount > MAX_CURSORS) this.#advance();
  }

  #advance(): void {
    const { nodes, wordsPerNode, pairShift } = this.#tree;
    const count = this.#cursorCount;
    this.#cursorCount = advanceCursors(
      nodes,
      this.#thresholds,
      wordsPerNode,
      pairShift,
      this.#mask,
      this.#rowCount,
      count,
    );
  }
}

function addLeaves({ values, width }: Tree, rowCount: number, sums: Float64Array, first: number, stride: number): void {
  for (let k = 0; k < width; k++) {
    for (let row = 0, to = first + k; row < rowCount; row++, to = (to + stride) | 0)
      sums[to] += values[(leafOffsets[row] + k) | 0];
  }
}

/** Adds each tree's leaf values to each row's part of `sums`, at the offset that `outputs` gives the tree. */
export function addLeafValues(trees: readonly Tree[], outputs: ArrayLike<number>, x: Matrix, sums: Float64Array): void {
  if (trees.length === 0) return;
  const stride = sums.length / x.rowCount;
  const wanted = Math.max(BATCH_ROWS.min, nodeCount(trees[0]));
  // A power of two, so that whatever bits a cursor takes for a rule at a leaf, it reads inside `cells`.
  const ruleCount = 2 ** Math.ceil(Math.log2(2 * x.columnCount));
  const batchRows = Math.min(wanted, BATCH_ROWS.max, MAX_CELLS / ruleCount);
  for (const { start, end } of chunks(x.rowCount, Math.ceil(x.rowCount / batchRows))) {
    const mask = ruleCount - (loadBatch(Matrix.sliceRows(x, start, end)) ? 1 : 2);
    for (const [index, tree] of trees.entries()) {
      new BatchTraversal(tree, end - start, mask).run();
      addLeaves(tree, end - start, sums, start * stride + outputs[index], stride);
    }
  }
}
