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
  let i = start | 0;
  for (const end = (column.length - 7) | 0; i < end; i = (i + 8) | 0) {
    const half = column[i] + column[(i + 1) | 0] + (column[(i + 2) | 0] + column[(i + 3) | 0]);
    const rest = column[(i + 4) | 0] + column[(i + 5) | 0] + (column[(i + 6) | 0] + column[(i + 7) | 0]);
    if (!Number.isFinite(half + rest)) break;
  }
  while (i < column.length && Number.isFinite(column[i])) i++;
  return i;
}

interface TypedArrayConstructor<Values> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike): Values;
}

/** Zeros that worker threads can read without a copy. Browsers offer shared memory only to isolated pages. */
export function sharedArray<Values>(type: TypedArrayConstructor<Values>, length: number): Values {
  const Memory = globalThis.SharedArrayBuffer ?? ArrayBuffer;
  return new type(new Memory(length * type.BYTES_PER_ELEMENT));
}

/** The items that share each key, in their order. It is `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The positions below `length` in `count` chunks of nearly one size, or fewer if some would be empty. */
export function chunks(length: number, count: number): { start: number; end: number }[] {
  const partCount = Math.min(length, count);
  const edge = (part: number) => Math.floor((part * length) / partCount);
  return Array.from({ length: partCount }, (_, part) => ({ start: edge(part), end: edge(part + 1) }));
}

export function concatenated(parts: readonly ArrayLike<number>[]): Float64Array {
  return joinInto(new Float64Array(parts.reduce((length, part) => length + part.length, 0)), parts);
}

/** Copies the parts into `whole`, end to end from its start. */
export function joinInto<Values extends NumberArray>(whole: Values, parts: readonly ArrayLike<number>[]): Values {
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}

/** Builds an array value by value. `Float64Array.from` does the same several times slower. */
export function series(length: number, valueAt: (i: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = valueAt(i);
  return values;
}

/** Visits each run of equal days in an ascending column. */
export function forEachDay(days: Int32Array, visit: (start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < days.length; start = end) {
    while (end < days.length && days[end] === days[start]) end++;
    visit(start, end);
  }
}
