import { type Grid, grid } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';

/** Few enough rows to stay in the L1 cache, and a multiple of the 3 × 3 tiles of `multiplyInto`. */
export const BLOCK_ROWS = 60;

/** Copies rows from `start` on into the first columns of `block`, less `origin`. */
function loadBlock(block: Grid, x: Matrix, start: number, origin: Float64Array): Grid {
  const { values: cells, columnCount } = x;
  const { values, rowCount, rowStep } = block;
  // Four rows at a time share each turn's checks, the last standing in for those that are missing.
  for (let a = 0; a < rowCount; a += 4) {
    const b = Math.min(a + 1, rowCount - 1);
    const c = Math.min(a + 2, rowCount - 1);
    const d = Math.min(a + 3, rowCount - 1);
    const fromA = Matrix.rowStart(x, start + a);
    const fromB = Matrix.rowStart(x, start + b);
    const fromC = Matrix.rowStart(x, start + c);
    const fromD = Matrix.rowStart(x, start + d);
    const toA = a * rowStep;
    const toB = b * rowStep;
    const toC = c * rowStep;
    const toD = d * rowStep;
    for (let column = 0; column < columnCount; column++) {
      const shift = origin[column];
      values[(toA + column) | 0] = cells[(fromA + column) | 0] - shift;
      values[(toB + column) | 0] = cells[(fromB + column) | 0] - shift;
      values[(toC + column) | 0] = cells[(fromC + column) | 0] - shift;
      values[(toD + column) | 0] = cells[(fromD + column) | 0] - shift;
    }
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
