import { sharedArray } from '../../core/numeric/arrays.ts';
import { addScaled, type Grid, grid, multiplied, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { decay } from '../../core/numeric/softmax.ts';
import { simdMultiplyInto } from '../linalg/simd-product.ts';
import { linearScores } from '../linear/linear-model.ts';

export const MAX_ROWS_AT_ONCE = 48;
/** The kernel is computed against this many points at a time, so that they stay in the processor's cache. */
const SHARD_POINTS = 840;

/** Rows as doubles, with the squared length of each. They are column-major, as the right side of a product wants them. */
export interface Points extends Grid {
  readonly squares: Float64Array;
}

/** The given rows, or all. */
export function pointsOf(x: Matrix, rows?: ArrayLike<number>): Points {
  const { values, columnCount } = x;
  const count = rows?.length ?? x.rowCount;
  const squares = new Float64Array(count);
  const cells = new Float64Array(count * columnCount);
  for (let point = 0; point < count; point++) {
    const start = Matrix.rowStart(x, rows ? rows[point] : point);
    let square = 0;
    for (let column = 0; column < columnCount; column++) {
      const value = values[start + column];
      cells[column * count + point] = value;
      square += value * value;
    }
    squares[point] = square;
  }
  return { ...transposed(grid(columnCount, count, cells)), squares };
}

const pointsFrom = (x: Matrix, start: number, most: number) =>
  pointsOf(Matrix.sliceRows(x, start, Math.min(x.rowCount, start + most)));

export const shardCountOf = (rowCount: number) => Math.ceil(rowCount / SHARD_POINTS);

const shardsOf = (x: Matrix) =>
  Array.from({ length: shardCountOf(x.rowCount) }, (_, shard) => pointsFrom(x, shard * SHARD_POINTS, SHARD_POINTS));

/** The kernel of each left point with each right one: exp(-gamma · distance²) or, where gamma is 0, their product. */
export function kernelInto(out: Float64Array, left: Points, right: Points, gamma: number): void {
  simdMultiplyInto(out, left, transposed(right));
  if (gamma === 0) return;
  const { squares } = right;
  for (let row = 0, cell = 0; row < left.rowCount; row++) {
    const square = left.squares[row];
    for (let point = 0; point < squares.length; point++, cell++)
      out[cell] = decay(gamma * Math.abs(square + squares[point] - 2 * out[cell]));
  }
}

/** Σ coefficient · kernel(row, support vector), by row of `x` and then by row of `coefficients`. */
export function kernelSums(x: Matrix, supports: Matrix, coefficients: Grid, gamma: number): Float64Array {
  const count = coefficients.rowCount;
  if (gamma === 0) {
    // A linear kernel has primal weights, w = Σ coefficient · support vector, so the sum is row · w.
    const weights = multiplied(coefficients, pointsOf(supports)).values;
    return linearScores({ coefficients: weights, intercepts: new Float64Array(count) }, x);
  }
  const shards = shardsOf(supports);
  const sums = new Float64Array(x.rowCount * count);
  const kernel = new Float64Array(MAX_ROWS_AT_ONCE * SHARD_POINTS);
  const part = new Float64Array(MAX_ROWS_AT_ONCE * count);
  for (let start = 0; start < x.rowCount; start += MAX_ROWS_AT_ONCE) {
    const points = pointsFrom(x, start, MAX_ROWS_AT_ONCE);
    shards.forEach((shard, i) => {
      kernelInto(kernel, points, shard, gamma);
      const shardCoefficients = {
        ...coefficients,
        columnCount: shard.rowCount,
        values: coefficients.values.subarray(i * SHARD_POINTS),
      };
      multiplyInto(part, grid(points.rowCount, shard.rowCount, kernel), transposed(shardCoefficients));
      addScaled(sums.subarray(start * count, (start + points.rowCount) * count), part);
    });
  }
  return sums;
}

/** Where the thread that solves a machine posts the rows of the kernel that it needs, for any thread to fill in. */
export type KernelBuffer = ReturnType<typeof newKernelBuffer>;

export const newKernelBuffer = (rowCount: number) => ({
  /** The rows wanted, then -1 in the places left over. */
  rows: sharedArray(Int32Array, MAX_ROWS_AT_ONCE),
  values: sharedArray(Float32Array, MAX_ROWS_AT_ONCE * rowCount),
});

/** Computes whole rows of a table's kernel with itself, which is most of a fit. A shard is a span of every row. */
export function kernelWorker(x: Matrix, gamma: number, { rows, values }: KernelBuffer) {
  const shards = shardsOf(x);
  const shardValues = new Float64Array(MAX_ROWS_AT_ONCE * SHARD_POINTS);
  function work(shard: number): void {
    const start = shard * SHARD_POINTS;
    const wantedRows = rows.filter((row) => row >= 0);
    const span = shards[shard];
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
  return { x, gamma, work, compute };
}

export type KernelWorker = ReturnType<typeof kernelWorker>;
