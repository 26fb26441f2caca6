import type { Random } from '../../core/numeric/random.ts';

/** How many subsets there are of each size from 0 to `count`. */
function binomials(count: number): bigint[] {
  const row = [1n];
  for (let size = 1; size <= count; size++) row.push((row[size - 1] * BigInt(count - size + 1)) / BigInt(size));
  return row;
}

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? a : gcd(b, a % b));

function randomBelow(bound: bigint, random: Random): bigint {
  let value = 0n;
  for (let reach = 1n; reach < bound << 16n; reach <<= 16n) value = (value << 16n) + BigInt(random.below(2 ** 16));
  return value % bound;
}

/** Unranking: the subset at a rank in the lexicographic order of all `ways` subsets of a size. */
function subsetAt(rank: bigint, ways: bigint, size: number, columnCount: number): number[] {
  const columns: number[] = [];
  let [rest, remaining] = [rank, ways];
  for (let column = 0; columns.length < size; column++) {
    const holding = (remaining * BigInt(size - columns.length)) / BigInt(columnCount - column);
    if (rest < holding) {
      columns.push(column);
      remaining = holding;
    } else {
      rest -= holding;
      remaining -= holding;
    }
  }
  return columns;
}

/**
 * Every subset of `least` to `most` columns once, in a scattered order. Striding through them by a step that shares no
 * factor with their number never repeats one, with no record kept of those already seen.
 */
export function subsetOrder(columnCount: number, minSize: number, maxSize: number, random: Random) {
  const ways = binomials(columnCount);
  const total = ways.slice(minSize, maxSize + 1).reduce((a, b) => a + b);
  const start = randomBelow(total, random);
  let step = randomBelow(total, random);
  while (gcd(step, total) !== 1n) step++;
  return {
    total: Number(total),
    at(index: number): number[] {
      let rank = (start + BigInt(index) * step) % total;
      let size = minSize;
      while (rank >= ways[size]) rank -= ways[size++];
      return subsetAt(rank, ways[size], size, columnCount);
    },
  };
}
