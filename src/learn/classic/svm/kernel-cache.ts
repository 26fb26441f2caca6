import { grid } from '../../../numeric/grid.ts';
import type { Matrix } from '../../../numeric/matrix.ts';
import { kernelInto, kernelSums, type Points, pointsOf, slicePoints } from './kernel.ts';

const CACHE_BYTES = 192 * 2 ** 20;
/** As many as a product computes at once. */
const ROWS_AT_ONCE = 3;

/** The kernel among the members of a working set, which go by their places in it. */
export interface WorkingKernel {
  readonly diagonal: Float64Array;
  /** Most members never move, so a row is filled in only when it is first asked for. */
  row(place: number): Float64Array;
}

/** A table's kernel with itself. Its rows are computed on demand, and the least recently used make way for new ones. */
export class KernelCache {
  readonly x: Matrix;
  readonly #gamma: number;
  readonly #points: Points;
  readonly #fresh: Float64Array;
  /** One allocation for all cached rows, since thousands of them would keep the garbage collector busy. */
  readonly #store: Float32Array;
  /** The least recently used first. */
  readonly #cached = new Map<number, Float32Array>();
  #workingStore = new Float64Array();

  constructor(x: Matrix, gamma: number) {
    const { rowCount } = x;
    this.x = x;
    this.#gamma = gamma;
    this.#points = pointsOf(x);
    this.#fresh = new Float64Array(ROWS_AT_ONCE * rowCount);
    const capacity = Math.max(ROWS_AT_ONCE, Math.floor(CACHE_BYTES / (Float32Array.BYTES_PER_ELEMENT * rowCount)));
    this.#store = new Float32Array(gamma === 0 ? 0 : Math.min(capacity, rowCount) * rowCount);
  }

  /** The kernel among the given rows, good until the next call. */
  among(rows: Int32Array): WorkingKernel {
    const size = rows.length;
    if (this.#workingStore.length < size ** 2) this.#workingStore = new Float64Array(2 * size ** 2);
    const points = pointsOf(this.x, rows);
    const filled = new Array<Float64Array | undefined>(size);
    const fill = (place: number) => {
      const values = this.#workingStore.subarray(place * size, (place + 1) * size);
      const whole = this.#cached.get(rows[place]);
      if (whole) for (let i = 0; i < size; i++) values[i] = whole[rows[i]];
      else kernelInto(values, slicePoints(points, place, place + 1), points, this.#gamma);
      return values;
    };
    return {
      diagonal: this.#gamma === 0 ? points.squares : new Float64Array(size).fill(1),
      row: (place) => (filled[place] ??= fill(place)),
    };
  }

  /** The sum of the given rows of the kernel, each times its factor. */
  combine(rows: Int32Array, factors: Float64Array): Float64Array {
    if (this.#gamma === 0) return kernelSums(this.#points, pointsOf(this.x, rows), grid(1, rows.length, factors), 0);
    const sums = new Float64Array(this.x.rowCount);
    const placesOf = (isCached: boolean) => [...rows.keys()].filter((i) => this.#cached.has(rows[i]) === isCached);
    // Cached rows go first, before new ones can push them out.
    for (const group of [placesOf(true), placesOf(false)]) {
      for (let first = 0; first < group.length; first += ROWS_AT_ONCE) {
        const few = group.slice(first, first + ROWS_AT_ONCE);
        const fewFactors = few.map((place) => factors[place]);
        addThree(sums, this.#fetch(few.map((place) => rows[place])), fewFactors);
      }
    }
    return sums;
  }

  #fetch(rows: number[]): Float32Array[] {
    const { rowCount } = this.x;
    const missing = [...new Set(rows)].filter((row) => !this.#touch(row));
    kernelInto(this.#fresh, pointsOf(this.x, missing), this.#points, this.#gamma);
    for (const [i, row] of missing.entries()) {
      const values = this.#makeRoom();
      values.set(this.#fresh.subarray(i * rowCount, (i + 1) * rowCount));
      this.#cached.set(row, values);
    }
    return rows.map((row) => this.#cached.get(row) as Float32Array);
  }

  /** Makes a row the most recently used. False if it is not cached. */
  #touch(row: number): boolean {
    const values = this.#cached.get(row);
    if (!values) return false;
    this.#cached.delete(row);
    this.#cached.set(row, values);
    return true;
  }

  #makeRoom(): Float32Array {
    const used = this.#cached.size * this.x.rowCount;
    if (used < this.#store.length) return this.#store.subarray(used, used + this.x.rowCount);
    const [[oldest, values]] = this.#cached;
    this.#cached.delete(oldest);
    return values;
  }
}

/** Up to three rows in one pass over the sums. */
function addThree(sums: Float64Array, [a, b = a, c = a]: Float32Array[], factors: number[]): void {
  const [ofA, ofB, ofC] = Float64Array.of(...factors, 0, 0);
  for (let i = 0; i < sums.length; i++) sums[i] += ofA * a[i] + ofB * b[i] + ofC * c[i];
}
