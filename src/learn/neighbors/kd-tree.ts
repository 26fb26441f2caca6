import { range, sharedArray } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';

/**
 * Points halved again and again along their widest column. Node n has the children 2n and 2n + 1, and the root is 1;
 * a node's points are a span of `points`, which `middleOf` divides.
 */
export interface KdTree {
  readonly points: Float32Array;
  /** The training row that each point came from. */
  readonly rows: Int32Array;
  /** By node: the column that divides it. */
  readonly columns: Int32Array;
  /** Points before the middle are at or below the cut; the others are at or above it. */
  readonly cuts: Float32Array;
}

export const LEAF_POINTS = 32;
const SPREAD_SAMPLE = 64;

/** Too many columns for a tree to rule much out. Such points are left undivided, and all are searched. */
export const isWide = ({ columnCount }: Matrix) => columnCount > 16;

export const middleOf = (start: number, end: number) => (start + end) >> 1;

/** Judged by the gaps within a sample of pairs of rows. Unlike the range, one outlier barely moves that. */
function widestColumn({ values, columnCount }: Matrix, rows: Int32Array): number {
  const stride = Math.ceil(rows.length / SPREAD_SAMPLE);
  let widest = 0;
  let widestSpread = 0;
  for (let column = 0; column < columnCount; column++) {
    let spread = 0;
    for (let i = 0; i < rows.length; i += stride) {
      const partner = rows[(i + (rows.length >> 1)) % rows.length];
      spread += Math.abs(values[rows[i] * columnCount + column] - values[partner * columnCount + column]);
    }
    if (spread <= widestSpread) continue;
    widest = column;
    widestSpread = spread;
  }
  return widest;
}

/**
 * Reorders rows so that none before `place` has a larger cell in the column, and none after it a smaller (Hoare's
 * selection). Rows outside `low` to `high` are on their right side already.
 */
function partitionAt({ values, columnCount }: Matrix, column: number, rows: Int32Array, place: number): void {
  const cellAt = (i: number) => values[rows[i] * columnCount + column];
  for (let low = 0, high = rows.length - 1; low < high; ) {
    const pivot = cellAt(place);
    // No cell before `left` is above the pivot, and none after `right` below it. Both stop at equal cells, so that
    // a column of few values is still halved.
    let [left, right] = [low, high];
    while (left <= right) {
      while (cellAt(left) < pivot) left++;
      while (cellAt(right) > pivot) right--;
      if (left > right) break;
      const row = rows[left];
      rows[left++] = rows[right];
      rows[right--] = row;
    }
    if (right < place) low = left;
    if (place < left) high = right;
  }
}

export function buildKdTree(view: Matrix): KdTree {
  const x = Matrix.dense(view);
  const rows = sharedArray(Int32Array, x.rowCount);
  rows.set(range(0, x.rowCount));
  const nodeCount = isWide(x) ? 0 : 2 ** Math.ceil(Math.log2(Math.ceil(x.rowCount / LEAF_POINTS)));
  const columns = sharedArray(Int32Array, nodeCount);
  const cuts = sharedArray(Float32Array, nodeCount);
  const divide = (node: number, start: number, end: number): void => {
    if (end - start <= LEAF_POINTS) return;
    const middle = middleOf(start, end);
    columns[node] = widestColumn(x, rows.subarray(start, end));
    partitionAt(x, columns[node], rows.subarray(start, end), middle - start);
    cuts[node] = x.values[rows[middle] * x.columnCount + columns[node]];
    divide(2 * node, start, middle);
    divide(2 * node + 1, middle, end);
  };
  if (isWide(x)) return { points: Matrix.fromRowMajor(x.values, x.columnCount).values, rows, columns, cuts };
  divide(1, 0, x.rowCount);
  return { points: Matrix.dense(Matrix.pickRows(x, rows)).values, rows, columns, cuts };
}
