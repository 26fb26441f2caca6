import type { Matrix } from '../../numeric/matrix.ts';
import { sharedArray } from '../../numeric/shared-array.ts';
import { kernelInto, pointsOf, slicePoints } from './kernel.ts';

export const MAX_ROWS_AT_ONCE = 48;
/** A multiple of the three that a product takes at once. */
const SHARD_POINTS = 840;

/** Where the thread that solves a machine posts the rows of the kernel that it needs, for any thread to fill in. */
export interface KernelBuffer {
  /** The rows wanted, then -1 in the places left over. */
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

export const shardCountOf = (rowCount: number) => Math.ceil(rowCount / SHARD_POINTS);

export const newKernelBuffer = (rowCount: number): KernelBuffer => ({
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
