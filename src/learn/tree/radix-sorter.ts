const MAX_INSERTION_SORT = 40;
/** This many values repay the larger tables of three wide digits in place of four narrow ones. */
const MIN_WIDE_DIGIT_COUNT = 1000;
const WIDE_DIGIT = 11;

/** For each value of a digit, where its next item goes. V8 reads a constant of the module faster. */
const edges = new Int32Array(2 ** WIDE_DIGIT);

/** From a float's bits to a whole number that sorts as the float does, or back. */
const flipNegative = (bits: number) => bits ^ ((bits >> 31) >>> 1);

/** Copies the items in order of one digit of their keys. */
function countingPass(from: Int32Array, to: Int32Array, length: number, shift: number, mask: number): void {
  edges.fill(0, 0, mask + 1);
  for (let i = 0; i < length; i = (i + 2) | 0) edges[(from[i] >>> shift) & mask] += 2;
  for (let digit = 0, edge = 0; digit <= mask; digit++) {
    const size = edges[digit];
    edges[digit] = edge;
    edge = (edge + size) | 0;
  }
  for (let i = 0; i < length; i = (i + 2) | 0) {
    const key = from[i];
    const digit = (key >>> shift) & mask;
    const at = edges[digit];
    edges[digit] = at + 2;
    to[at] = key;
    to[at | 1] = from[i | 1];
  }
}

/** A stable LSD radix sort of values, each with an id. Random forests take 3 times as long with the built-in sort. */
export class RadixSorter {
  readonly values: Float32Array;
  readonly ids: Int32Array;
  readonly #bits: Int32Array;
  /** Each holds a key and an id for each item. */
  readonly #items: Int32Array;
  readonly #spare: Int32Array;

  constructor(capacity: number) {
    this.values = new Float32Array(capacity);
    this.ids = new Int32Array(capacity);
    this.#bits = new Int32Array(this.values.buffer);
    this.#items = new Int32Array(2 * capacity);
    this.#spare = new Int32Array(2 * capacity);
  }

  /** Sorts from `start` up to `end`, keeping equal values in their order. */
  sort(start: number, end: number): void {
    if (end - start > MAX_INSERTION_SORT) this.#sortByDigits(start, end - start);
    else this.#insert(start, end);
  }

  #insert(start: number, end: number): void {
    const { values, ids } = this;
    for (let i = start + 1; i < end; i++) {
      const value = values[i];
      if (values[i - 1] <= value) continue;
      const id = ids[i];
      let to = i;
      for (; to > start && values[to - 1] > value; to--) {
        values[to] = values[to - 1];
        ids[to] = ids[to - 1];
      }
      values[to] = value;
      ids[to] = id;
    }
  }

  #sortByDigits(start: number, count: number): void {
    const { ids } = this;
    const bits = this.#bits;
    let items = this.#items;
    let spare = this.#spare;
    for (let i = 0; i < count; i++) {
      const key = flipNegative(bits[(start + i) | 0]);
      // Minus zero ties with zero, and a flipped sign bit puts negative keys first.
      items[i << 1] = (key + +(key === -1)) ^ (1 << 31);
      items[(i << 1) | 1] = ids[(start + i) | 0];
    }
    const width = count < MIN_WIDE_DIGIT_COUNT ? 8 : WIDE_DIGIT;
    for (let shift = 0; shift < 32; shift += width) {
      countingPass(items, spare, 2 * count, shift, (1 << width) - 1);
      const sorted = spare;
      spare = items;
      items = sorted;
    }
    for (let i = 0; i < count; i++) {
      bits[(start + i) | 0] = flipNegative(items[i << 1] ^ (1 << 31));
      ids[(start + i) | 0] = items[(i << 1) | 1];
    }
  }
}
