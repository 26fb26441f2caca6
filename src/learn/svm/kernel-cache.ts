import { pick } from '../../numeric/arrays.ts';
import { grid } from '../../numeric/grid.ts';
import { kernelInto, kernelSums, type kernelWorker, MAX_ROWS_AT_ONCE, pointsOf, slicePoints } from './kernel.ts';

const CACHE_BYTES = 192 * 2 ** 20;

/** The kernel among the members of a working set, which go by their places in it. */
export interface WorkingKernel {
  readonly diagonal: Float64Array;
  /** Most members never move, so a row is filled in only when it is first asked for. */
  row(place: number): Float64Array;
}

/** A table's kernel with itself. Its rows are computed on demand, and the least recently used make way for new ones. */
export function kernelCache({ x, gamma, points, compute }: ReturnType<typeof kernelWorker>, step: () => void) {
  const { rowCount } = x;
  const capacity = Math.min(rowCount, Math.ceil(CACHE_BYTES / (Float32Array.BYTES_PER_ELEMENT * rowCount)));
  /** One allocation for all cached rows, since thousands of them would keep the garbage collector busy. */
  const store = new Float32Array(gamma === 0 ? 0 : capacity * rowCount);
  /** The least recently used first. */
  const cached = new Map<number, Float32Array>();
  let workingStore = new Float64Array();

  /** The kernel among the given rows, good until the next call. */
  function among(rows: Int32Array): WorkingKernel {
    const size = rows.length;
    if (workingStore.length < size ** 2) workingStore = new Float64Array(2 * size ** 2);
    const members = pointsOf(x, rows);
    const filled = new Array<Float64Array | undefined>(size);
    const fill = (place: number) => {
      const values = workingStore.subarray(place * size, (place + 1) * size);
      const whole = cached.get(rows[place]);
      if (whole) for (let i = 0; i < size; i++) values[i] = whole[rows[i]];
      else kernelInto(values, slicePoints(members, place, place + 1), members, gamma);
      return values;
    };
    return {
      diagonal: gamma === 0 ? members.squares : new Float64Array(size).fill(1),
      row: (place) => (filled[place] ??= fill(place)),
    };
  }

  /** The sum of the given rows of the kernel, each times its factor. */
  function combine(rows: Int32Array, factors: Float64Array): Float64Array {
    if (gamma === 0) return kernelSums(points, pointsOf(x, rows), grid(1, rows.length, factors), 0);
    const sums = new Float64Array(x.rowCount);
    const placesOf = (isCached: boolean) => [...rows.keys()].filter((i) => cached.has(rows[i]) === isCached);
    const [known, missing] = [placesOf(true), placesOf(false)];
    // Cached rows go first, before new ones can push them out.
    addRows(sums, Array.from(pick(rows, known), reuse), pick(factors, known));
    for (let first = 0; first < missing.length; first += MAX_ROWS_AT_ONCE) {
      const places = missing.slice(first, first + MAX_ROWS_AT_ONCE);
      const computed = compute([...pick(rows, places)], step);
      addRows(sums, computed, pick(factors, places));
      for (const [i, place] of places.entries()) keep(rows[place], computed[i]);
    }
    return sums;
  }

  /** A cached row, which becomes the most recently used. */
  function reuse(row: number): Float32Array {
    const values = cached.get(row) as Float32Array;
    cached.delete(row);
    cached.set(row, values);
    return values;
  }

  /** A regression has two coefficients to a row, so it may bring the same one twice. */
  function keep(row: number, values: Float32Array): void {
    const room = cached.get(row) ?? makeRoom();
    room.set(values);
    cached.set(row, room);
  }

  function makeRoom(): Float32Array {
    const used = cached.size * rowCount;
    if (used < store.length) return store.subarray(used, used + rowCount);
    const [[oldest, values]] = cached;
    cached.delete(oldest);
    return values;
  }

  return { rowCount, among, combine };
}

export type KernelCache = ReturnType<typeof kernelCache>;

/** Adds each row times its factor, three in one pass: fits take 5% longer one at a time. */
function addRows(sums: Float64Array, rows: Float32Array[], factors: Float64Array): void {
  for (let first = 0; first < rows.length; first += 3) {
    const [a, b = a, c = a] = rows.slice(first, first + 3);
    const [ofA, ofB, ofC] = Float64Array.of(...factors.subarray(first, first + 3), 0, 0);
    for (let i = 0; i < sums.length; i++) sums[i] += ofA * a[i] + ofB * b[i] + ofC * c[i];
  }
}
