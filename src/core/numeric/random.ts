import { joinInto, pick, positionsWhere, range } from './arrays.ts';

function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** One seed from several whole numbers, such as (seed, cut-off date, tree), so that no result depends on the order of work. */
export function deriveSeed(...parts: number[]): number {
  return (
    parts.reduce((seed, part) => scramble(scramble(seed ^ part) + Math.floor(part / 2 ** 32) + 0x9e3779b9), 1) >>> 0
  );
}

/** Seeded random numbers (sfc32). The state is a typed array so that drawing in a hot loop never allocates. */
export class Random {
  readonly #state: Int32Array;

  constructor(seed: number) {
    this.#state = Int32Array.of(deriveSeed(seed, 1), deriveSeed(seed, 2), deriveSeed(seed, 3), 1);
  }

  /** Uniform from 0 up to 1. */
  next(): number {
    const state = this.#state;
    const b = state[1];
    const c = state[2];
    const bits = (state[0] + b + state[3]++) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + bits;
    return (bits >>> 0) / 2 ** 32;
  }

  /** A whole number from 0 up to `count`. */
  below(count: number): number {
    return (this.next() * count) | 0;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** Shuffles in place, stopping once the first `count` items are a uniform sample. */
  shuffle<Items extends { length: number; [index: number]: unknown }>(items: Items, count = items.length): Items {
    for (let i = 0; i < count; i++) {
      const j = i + this.below(items.length - i);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
    return items;
  }

  /** `count` different whole numbers below `population`, ascending. */
  sample(population: number, count: number): Int32Array {
    return this.shuffle(range(0, population), count).slice(0, count).sort();
  }
}

/** `size` rows of each group, ascending. */
export function stratifiedSample(groups: readonly Int32Array[], size: number, random: Random, withReplacement = false) {
  const drawn = (count: number) =>
    withReplacement ? range(0, size).map(() => random.below(count)) : random.sample(count, size);
  const samples = groups.map((rows) => pick(rows, drawn(rows.length)));
  return joinInto(new Int32Array(size * groups.length), samples).sort();
}

/** All the rows or, if there are more than `most`, that many of them at random, in their order. */
export function atMost(most: number, rows: Int32Array, seed: number): Int32Array {
  return rows.length > most ? pick(rows, new Random(seed).sample(rows.length, most)) : rows;
}

/**
 * Like `atMost`, but it keeps the rows that hash lowest (bottom-k sampling). Samples of overlapping sets of rows then
 * share as many as they can.
 */
export function bottomSample(most: number, rows: Int32Array, seed: number): Int32Array {
  if (rows.length <= most) return rows;
  const key = deriveSeed(seed);
  const hashOf = (row: number) => scramble(scramble(row) ^ key) >>> 0;
  const upTo = (some: Int32Array, limit: number) =>
    pick(
      some,
      positionsWhere(some.length, (i) => hashOf(some[i]) <= limit),
    );
  // Eight standard deviations more than are needed, so that only these have to be sorted.
  const candidates = upTo(rows, (2 ** 32 * (most + 8 * Math.sqrt(most))) / rows.length);
  const hashes = new Uint32Array(candidates).map(hashOf).sort();
  return upTo(candidates, hashes[most - 1] ?? Infinity).subarray(0, most);
}
