import { sharedArray } from './shared-array.ts';

type NumberArray = Float64Array | Float32Array | Int32Array | Int8Array | Uint8Array;

/** The whole numbers from `start` up to `end`. */
export function range(start: number, end: number): Int32Array {
  const numbers = new Int32Array(Math.max(0, end - start));
  for (let i = 0; i < numbers.length; i++) numbers[i] = start + i;
  return numbers;
}

/** The positions below `length` that pass. */
export function positionsWhere(length: number, passes: (position: number) => boolean): Int32Array {
  const positions = new Int32Array(length);
  let count = 0;
  for (let i = 0; i < length; i++) if (passes(i)) positions[count++] = i;
  return positions.subarray(0, count);
}

/** The values at the given positions. Ask for shared memory only for workers, since it is slow to be freed. */
export function pick<Values extends NumberArray>(
  values: Values,
  positions: ArrayLike<number>,
  isShared = false,
): Values {
  const type = values.constructor as Float64ArrayConstructor;
  const picked = isShared ? sharedArray(type, positions.length) : new type(positions.length);
  for (let i = 0; i < positions.length; i++) picked[i] = values[positions[i]];
  return picked as Values;
}

/** How many of the sorted values lie below `bound`, which is also where the first one at or above it stands. */
export function countBelow(sorted: ArrayLike<number>, bound: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where the largest value from `start` up to `end` stands, counted from `start`. Ties go to the first. */
export function argMax(values: ArrayLike<number>, start = 0, end = values.length): number {
  let best = start;
  for (let i = start + 1; i < end; i++) if (values[i] > values[best]) best = i;
  return best - start;
}

/** Where the first NaN or infinity from `start` on stands, or else the length. One spoils the sum of eight. */
export function nextGap(column: Float32Array | Float64Array, start: number): number {
  let i = start;
  for (; i + 7 < column.length; i += 8) {
    const half = column[i] + column[i + 1] + column[i + 2] + column[i + 3];
    if (!Number.isFinite(half + (column[i + 4] + column[i + 5] + column[i + 6] + column[i + 7]))) break;
  }
  while (i < column.length && Number.isFinite(column[i])) i++;
  return i;
}
