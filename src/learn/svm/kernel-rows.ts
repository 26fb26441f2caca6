import { type ControlBlock, newControlBlock, runShards, type ShardWorker } from '../../compute/thread-team.ts';
import type { Matrix } from '../../numeric/matrix.ts';
import { sharedArray } from '../../numeric/shared-array.ts';
import { kernelInto, type Points, pointsOf, slicePoints } from './kernel.ts';

export const MAX_ROWS_AT_ONCE = 48;
/** A multiple of the three that a product takes at once. */
const SHARD_POINTS = 840;

/** Where the thread that solves a machine posts the rows of the kernel that it needs, for any thread to fill in. */
export interface KernelBuffer {
  readonly control: ControlBlock;
  /** The rows wanted, then -1 in the places left over. */
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

export const shardCountOf = (rowCount: number) => Math.ceil(rowCount / SHARD_POINTS);

export const newKernelBuffer = (rowCount: number): KernelBuffer => ({
  control: newControlBlock(shardCountOf(rowCount)),
  rows: sharedArray(Int32Array, MAX_ROWS_AT_ONCE),
  values: sharedArray(Float32Array, MAX_ROWS_AT_ONCE * rowCount),
});

/** Computes whole rows of a table's kernel with itself, which is most of a fit. A shard is a span of every row. */
export class KernelRows implements ShardWorker {
  readonly points: Points;
  readonly x: Matrix;
  readonly gamma: number;
  readonly #buffer: KernelBuffer;
  readonly #shardValues = new Float64Array(MAX_ROWS_AT_ONCE * SHARD_POINTS);

  constructor(x: Matrix, gamma: number, buffer: KernelBuffer) {
    this.points = pointsOf(x);
    this.x = x;
    this.gamma = gamma;
    this.#buffer = buffer;
  }

  /** For the leader. The results are good until the next call. */
  compute(rows: readonly number[]): Float32Array[] {
    const { rowCount } = this.x;
    const buffer = this.#buffer;
    buffer.rows.fill(-1).set(rows);
    runShards(buffer.control, this);
    return rows.map((_, i) => buffer.values.subarray(i * rowCount, (i + 1) * rowCount));
  }

  work(shard: number): void {
    const { rows, values } = this.#buffer;
    const start = shard * SHARD_POINTS;
    const wanted = pointsOf(
      this.x,
      rows.filter((row) => row >= 0),
    );
    const span = slicePoints(this.points, start, start + SHARD_POINTS);
    kernelInto(this.#shardValues, wanted, span, this.gamma);
    for (let i = 0, from = 0; i < wanted.rowCount; i++, from += span.rowCount)
      values.set(this.#shardValues.subarray(from, from + span.rowCount), i * this.x.rowCount + start);
  }

  /** Its values are on the board already. */
  finish(): void {}
}
