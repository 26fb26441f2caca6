import { type Grid, grid, multiplied, multiplyInto, transposed } from '../../numeric/grid.ts';
import { Matrix } from '../../numeric/matrix.ts';
import { decay } from '../../numeric/softmax.ts';

/** Rows as doubles, with the squared length of each. */
export interface Points extends Grid {
  readonly squares: Float64Array;
}

/** The given rows, or all. */
export function pointsOf(x: Matrix, rows?: ArrayLike<number>): Points {
  const { columnCount } = x;
  const squares = new Float64Array(rows?.length ?? x.rowCount);
  const points = grid(squares.length, columnCount);
  for (let point = 0, cell = 0; point < squares.length; point++) {
    const start = Matrix.rowStart(x, rows ? rows[point] : point);
    for (let column = 0; column < columnCount; column++, cell++) {
      const value = x.values[start + column];
      points.values[cell] = value;
      squares[point] += value * value;
    }
  }
  return { ...points, squares };
}

export function slicePoints({ values, columnCount, squares }: Points, start: number, end: number): Points {
  const own = squares.subarray(start, end);
  return { ...grid(own.length, columnCount, values.subarray(start * columnCount)), squares: own };
}

/** The kernel of each left point with each right one: exp(-gamma · distance²) or, where gamma is 0, their product. */
export function kernelInto(out: Float64Array, left: Points, right: Points, gamma: number): void {
  multiplyInto(out, left, transposed(right));
  if (gamma === 0) return;
  const { squares } = right;
  for (let row = 0, cell = 0; row < left.rowCount; row++) {
    const square = left.squares[row];
    for (let point = 0; point < squares.length; point++, cell++)
      out[cell] = decay(gamma * Math.abs(square + squares[point] - 2 * out[cell]));
  }
}

/** About as many kernel values as stay in cache. */
const TILE_CELLS = 3600;

/** For each point, its kernel with the supports times each row of coefficients: by point, then by that row. */
export function kernelSums(points: Points, supports: Points, coefficients: Grid, gamma: number): Float64Array {
  // Without a curve the supports collapse into one direction for each row of coefficients.
  if (gamma === 0) return multiplied(points, transposed(multiplied(coefficients, supports))).values;
  const sums = new Float64Array(points.rowCount * coefficients.rowCount);
  const kernel = grid(Math.ceil(TILE_CELLS / (supports.rowCount + 1) / 3) * 3, supports.rowCount);
  for (let start = 0; start < points.rowCount; start += kernel.rowCount) {
    const tile = slicePoints(points, start, start + kernel.rowCount);
    kernelInto(kernel.values, tile, supports, gamma);
    const out = sums.subarray(start * coefficients.rowCount);
    multiplyInto(out, grid(tile.rowCount, supports.rowCount, kernel.values), transposed(coefficients));
  }
  return sums;
}
