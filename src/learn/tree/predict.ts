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

/** With no branch, writes a row at the low end of a gap of `last + 1` places, or else the high. Returns the new low. */
function place(row: number, goesLeft: number, low: number, last: number): number {
  rows[(low + (last & (goesLeft - 1))) | 0] = row;
  return (low + goesLeft) | 0;
}

/** Returns how many rows went left. */
function partition(threshold: number, column: number, start: number, count: number): number {
  const limit = Math.fround(threshold);
  const base = column | 0;
  const last = (start + count - 1) | 0;
  let low = start ^ HALF;
  let i = start | 0;
  for (const end = i + (count & 3); i < end; i++)
    low = place(rows[i], +(cells[(base + rows[i]) | 0] <= limit), low, (last - i) | 0);
  // Unrolled so that four cache misses overlap: deep trees take 10% longer without it.
  for (; i < last; i = (i + 4) | 0) {
    const a = rows[i];
    const b = rows[(i + 1) | 0];
    const c = rows[(i + 2) | 0];
    const d = rows[(i + 3) | 0];
    const leftA = +(cells[(base + a) | 0] <= limit);
    const leftB = +(cells[(base + b) | 0] <= limit);
    const leftC = +(cells[(base + c) | 0] <= limit);
    const leftD = +(cells[(base + d) | 0] <= limit);
    const gap = (last - i) | 0;
    low = place(a, leftA, low, gap);
    low = place(b, leftB, low, (gap - 1) | 0);
    low = place(c, leftC, low, (gap - 2) | 0);
    low = place(d, leftD, low, (gap - 3) | 0);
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

  /** Sets `leafOffsets`. */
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
      const column = (tree.nodes[at + 1] & this.#mask) * this.#rowCount;
      node = leftChild(tree, node);
      if (isLeaf(tree, node) && isLeaf(tree, node + 1)) {
        const left = tree.nodes[node * tree.wordsPerNode];
        const right = tree.nodes[(node + 1) * tree.wordsPerNode];
        chooseLeaves(this.#thresholds[at], column, left, right, start, count);
        return;
      }
      const leftCount = partition(this.#thresholds[at], column, start, count);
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
    else chooseLeaves(0, 0, tree.nodes[at], tree.nodes[at], start, count);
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

/**
 * Gives rows the offset of one of two leaves, which spares moving them. All four are read first, since on some
 * processors a read waits for a write.
 */
function chooseLeaves(threshold: number, column: number, left: number, right: number, start: number, count: number) {
  const limit = Math.fround(threshold);
  const base = column | 0;
  const change = left ^ right;
  const last = (start + count - 1) | 0;
  for (let i = start | 0; i <= last; i = (i + 4) | 0) {
    const at = Math.min(i, last - 3);
    const a = rows[at];
    const b = rows[(at + 1) | 0];
    const c = rows[(at + 2) | 0];
    const d = rows[(at + 3) | 0];
    const leftA = +(cells[(base + a) | 0] <= limit);
    const leftB = +(cells[(base + b) | 0] <= limit);
    const leftC = +(cells[(base + c) | 0] <= limit);
    const leftD = +(cells[(base + d) | 0] <= limit);
    leafOffsets[a] = right ^ (change & (0 - leftA));
    leafOffsets[b] = right ^ (change & (0 - leftB));
    leafOffsets[c] = right ^ (change & (0 - leftC));
    leafOffsets[d] = right ^ (change & (0 - leftD));
  }
}

/** Adds one of each row's leaf values to a run of `batchSums`, which has room for rows to be taken four at a time. */
function addLeaves(values: Float64Array, rowCount: number, batchSums: Float64Array, first: number): void {
  for (let row = 0, to = first | 0; row < rowCount; row = (row + 4) | 0, to = (to + 4) | 0) {
    batchSums[to] += values[leafOffsets[row]];
    batchSums[to | 1] += values[leafOffsets[row | 1]];
    batchSums[to | 2] += values[leafOffsets[row | 2]];
    batchSums[to | 3] += values[leafOffsets[row | 3]];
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
    const runLength = (end - start + 3) & ~3;
    const batchSums = new Float64Array(stride * runLength);
    leafOffsets.fill(0, end - start, runLength);
    for (const [index, tree] of trees.entries()) {
      new BatchTraversal(tree, end - start, mask).run();
      for (let k = 0; k < tree.width; k++)
        addLeaves(tree.values.subarray(k), end - start, batchSums, (outputs[index] + k) * runLength);
    }
    for (let row = start, cell = start * stride; row < end; row++) {
      for (let k = 0; k < stride; k++) sums[cell++] += batchSums[k * runLength + row - start];
    }
  }
}
