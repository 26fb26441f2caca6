import { type Grid, grid } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';

/** Few enough rows to stay in the L1 cache, and a multiple of the 3 × 3 tiles of `multiplyInto`. */
export const BLOCK_ROWS = 60;

/** Copies rows from `start` on into the first columns of `block`, less `origin`. */
function loadBlock(block: Grid, x: Matrix, start: number, origin: Float64Array): Grid {
  const { values: cells, columnCount } = x;
  const { values, rowCount, rowStep } = block;
  for (let row = 0; row < rowCount; row++) {
    const from = Matrix.rowStart(x, start + row);
    const to = row * rowStep;
    for (let column = 0; column < columnCount; column++)
      values[(to + column) | 0] = cells[(from + column) | 0] - origin[column];
  }
  return block;
}

/** Visits the rows a block at a time, as doubles less `origin`, with room for `spare` more columns. One buffer serves all. */
export function forEachBlock(
  x: Matrix,
  origin: Float64Array,
  visit: (block: Grid, start: number) => void,
  spare = 0,
): void {
  const { values, columnCount } = grid(BLOCK_ROWS, x.columnCount + spare);
  for (let start = 0; start < x.rowCount; start += BLOCK_ROWS) {
    const block = grid(Math.min(BLOCK_ROWS, x.rowCount - start), columnCount, values);
    visit(loadBlock(block, x, start, origin), start);
  }
}
