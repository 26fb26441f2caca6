import { sharedArray } from '../../core/numeric/arrays.ts';
import { type Grid, grid, multiplied, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { decay } from '../../core/numeric/softmax.ts';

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

export const MAX_ROWS_AT_ONCE = 48;
/** A multiple of the three that a product takes at once. */
const SHARD_POINTS = 840;

/** Where the thread that solves a machine posts the rows of the kernel that it needs, for any thread to fill in. */
export type KernelBuffer = ReturnType<typeof newKernelBuffer>;

export const shardCountOf = (rowCount: number) => Math.ceil(rowCount / SHARD_POINTS);

export const newKernelBuffer = (rowCount: number) => ({
  /** The rows wanted, then -1 in the places left over. */
  rows: sharedArray(Int32Array, MAX_ROWS_AT_ONCE),
  values: sharedArray(Float32Array, MAX_ROWS_AT_ONCE * rowCount),
});

/** Computes whole rows of a table's kernel with itself, which is most of a fit. A shard is a span of every row. */
export function kernelWorker(x: Matrix, gamma: number, { rows, values }: KernelBuffer) {
  const points = pointsOf(x);
  const shardValues = new Float64Array(MAX_ROWS_AT_ONCE * SHARD_POINTS);
  function work(shard: number): void {
    const start = shard * SHARD_POINTS;
    const wantedRows = rows.filter((row) => row >= 0);
    const span = slicePoints(points, start, start + SHARD_POINTS);
    kernelInto(shardValues, pointsOf(x, wantedRows), span, gamma);
    for (let i = 0, from = 0; i < wantedRows.length; i++, from += span.rowCount)
      values.set(shardValues.subarray(from, from + span.rowCount), i * x.rowCount + start);
  }
  /** For the leader, whose `step` runs `work` on every shard. The results are good until the next call. */
  function compute(wanted: readonly number[], step: () => void): Float32Array[] {
    rows.fill(-1).set(wanted);
    step();
    return wanted.map((_, i) => values.subarray(i * x.rowCount, (i + 1) * x.rowCount));
  }
  return { x, gamma, points, work, compute };
}

export type KernelWorker = ReturnType<typeof kernelWorker>;
