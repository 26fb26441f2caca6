import { pick } from '../../core/numeric/arrays.ts';
import { grid } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { type KernelWorker, kernelInto, kernelSums, MAX_ROWS_AT_ONCE, pointsOf } from './kernel.ts';

const CACHE_BYTES = 192 * 2 ** 20;

/** The kernel among the members of a working set, which go by their places in it. */
export interface WorkingKernel {
  readonly diagonal: Float64Array;
  /** Most members never move, so a row is filled in only when it is first asked for. */
  row(place: number): Float64Array;
}

/** A table's kernel with itself. Its rows are computed on demand, and the least recently used make way for new ones. */
export class KernelCache {
  readonly rowCount: number;
  readonly #source: KernelWorker;
  readonly #step: () => void;
  /** One allocation for all cached rows, since thousands of them would keep the garbage collector busy. */
  readonly #store: Float32Array;
  /** The least recently used first. */
  readonly #cached = new Map<number, Float32Array>();
  #workingStore = new Float64Array();

  constructor(source: KernelWorker, step: () => void) {
    const { rowCount } = source.x;
    this.rowCount = rowCount;
    this.#source = source;
    this.#step = step;
    const capacity = Math.min(rowCount, Math.ceil(CACHE_BYTES / (Float32Array.BYTES_PER_ELEMENT * rowCount)));
    this.#store = new Float32Array(source.gamma === 0 ? 0 : capacity * rowCount);
  }

  /** The kernel among the given rows, good until the next call. */
  among(rows: Int32Array): WorkingKernel {
    const { x, gamma } = this.#source;
    const size = rows.length;
    if (this.#workingStore.length < size ** 2) this.#workingStore = new Float64Array(2 * size ** 2);
    const points = pointsOf(x, rows);
    const filled = new Array<Float64Array | undefined>(size);
    const fill = (place: number) => {
      const values = this.#workingStore.subarray(place * size, (place + 1) * size);
      const whole = this.#cached.get(rows[place]);
      if (whole) for (let i = 0; i < size; i++) values[i] = whole[rows[i]];
      else kernelInto(values, pointsOf(x, [rows[place]]), points, gamma);
      return values;
    };
    return {
      diagonal: gamma === 0 ? points.squares : new Float64Array(size).fill(1),
      row: (place) => (filled[place] ??= fill(place)),
    };
  }

  /** The sum of the given rows of the kernel, each times its factor. */
  combine(rows: Int32Array, factors: Float64Array): Float64Array {
    const { x, gamma } = this.#source;
    if (gamma === 0) return kernelSums(x, Matrix.pickRows(x, rows), grid(1, rows.length, factors), 0);
    const sums = new Float64Array(x.rowCount);
    const placesOf = (isCached: boolean) => [...rows.keys()].filter((i) => this.#cached.has(rows[i]) === isCached);
    const [known, missing] = [placesOf(true), placesOf(false)];
    // Cached rows go first, before new ones can push them out.
    const reused = known.map((place) => this.#reuse(rows[place]));
    addRows(sums, reused, pick(factors, known));
    for (let first = 0; first < missing.length; first += MAX_ROWS_AT_ONCE) {
      const places = missing.slice(first, first + MAX_ROWS_AT_ONCE);
      const computed = this.#source.compute([...pick(rows, places)], this.#step);
      addRows(sums, computed, pick(factors, places));
      for (const [i, place] of places.entries()) this.#keep(rows[place], computed[i]);
    }
    return sums;
  }

  /** A cached row, which becomes the most recently used. */
  #reuse(row: number): Float32Array {
    const values = this.#cached.get(row) as Float32Array;
    this.#cached.delete(row);
    this.#cached.set(row, values);
    return values;
  }

  /** A regression has two coefficients to a row, so it may bring the same one twice. */
  #keep(row: number, values: Float32Array): void {
    const room = this.#cached.get(row) ?? this.#makeRoom();
    room.set(values);
    this.#cached.set(row, room);
  }

  #makeRoom(): Float32Array {
    const used = this.#cached.size * this.rowCount;
    if (used < this.#store.length) return this.#store.subarray(used, used + this.rowCount);
    const [[oldest, values]] = this.#cached;
    this.#cached.delete(oldest);
    return values;
  }
}

/** Adds each row times its factor, three in one pass: fits take 5% longer one at a time. */
function addRows(sums: Float64Array, rows: Float32Array[], factors: Float64Array): void {
  for (let first = 0; first < rows.length; first += 3) {
    const [a, b = a, c = a] = rows.slice(first, first + 3);
    const [ofA, ofB, ofC] = Float64Array.of(...factors.subarray(first, first + 3), 0, 0);
    for (let i = 0; i < sums.length; i++) sums[i] += ofA * a[i] + ofB * b[i] + ofC * c[i];
  }
}
