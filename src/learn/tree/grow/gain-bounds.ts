import { purityOfTerms, term } from './impurity.ts';
import type { OpenNode } from './open-node.ts';
import { AMOUNT, ENTRY_SIZE, LABEL, ROWS, type SortedFeature, WEIGHT } from './sorted-feature.ts';
import type { TreeConfig } from './splitter.ts';

const MIN_BUCKETS = 24;
const PROBES = 7;
const ROUNDING = 1e-9;

/** A bucket's totals: its rows, their weight, then each class's sum. A regression's negative amounts take a second sum. */
const BUCKET_ROWS = 0;
const BUCKET_WEIGHT = 1;
const BUCKET_SUMS = 2;

/**
 * Branch and bound for the best split of a large node. Rows are counted into buckets by value, and only the buckets
 * whose upper bound on the gain reaches the best so far are sorted; each run of the others shrinks to one entry a
 * class. The split is the same without it, but random forests take 20% longer and bagging 40%.
 */
export class GainBounds {
  readonly #sorted: SortedFeature;
  readonly #config: TreeConfig;
  readonly #stride: number;
  readonly #bucketOf: Int32Array;
  readonly #totals: Float64Array;
  /** For each bucket, the most that a split inside it or at its edges could gain. */
  readonly #upperBounds: Float64Array;
  /** For each bucket, where its next row goes in the sorted feature, or -1 if it is skipped. */
  readonly #next: Int32Array;
  readonly #leftSums: Float64Array;
  /** A gain that some split is known to reach. */
  #lowerBound = NaN;
  #bucketCount = 0;

  constructor(config: TreeConfig, sorted: SortedFeature) {
    this.#config = config;
    this.#sorted = sorted;
    this.#stride = BUCKET_SUMS + Math.max(2, sorted.sums.length);
    const maxBuckets = this.#bucketsFor(config.drawCount);
    this.#bucketOf = new Int32Array(config.drawCount);
    this.#totals = new Float64Array(maxBuckets * this.#stride);
    this.#upperBounds = new Float64Array(maxBuckets);
    this.#next = new Int32Array(maxBuckets);
    this.#leftSums = sorted.sums.slice();
  }

  /** Sorts enough to find any split that gains more than `best`. False for few rows, heavy ties or missing values. */
  sortCandidates(open: OpenNode, column: number, best: { gain: number }): boolean {
    this.#bucketCount = this.#bucketsFor(open.count);
    if (this.#bucketCount < MIN_BUCKETS || !this.#assignBuckets(open, column)) return false;
    this.#lowerBound = best.gain;
    this.#totalBuckets(open);
    this.#boundGains(open);
    this.#layOut(open);
    this.#sortBuckets(open, column);
    return true;
  }

  #bucketsFor(count: number): number {
    return Math.min(count / (2 * this.#stride - 4), 8 * Math.sqrt(count)) | 0;
  }

  /** Values are squashed around a guess at their median, so that heavy tails do not crowd the rest into one bucket. */
  #assignBuckets({ block, start, count }: OpenNode, column: number): boolean {
    const { sorter } = this.#sorted;
    const { offsets } = block;
    const cells = block.columns[column];
    for (let i = 0; i < PROBES; i++) sorter.values[i] = cells[offsets[start + ((((i + 0.5) * count) / PROBES) | 0)]];
    sorter.sort(0, PROBES);
    const centre = sorter.values[PROBES >> 1];
    const spread = (sorter.values[PROBES - 2] - sorter.values[1]) / 2;
    if (!(spread > 0)) return false;
    const bucketOf = this.#bucketOf;
    const half = (this.#bucketCount - 0.01) / 2;
    for (let i = 0; i < count; i++) {
      const offset = cells[offsets[(start + i) | 0]] - centre;
      if (Number.isNaN(offset)) return false;
      bucketOf[i] = half + (half * offset) / (spread + Math.abs(offset));
    }
    return true;
  }

  #totalBuckets({ counts }: OpenNode): void {
    const { entries } = this.#sorted;
    const stride = this.#stride;
    const totals = this.#totals.fill(0, 0, this.#bucketCount * stride);
    const bucketOf = this.#bucketOf;
    const isRegression = this.#config.classCount === 0;
    for (let label = 0, i = 0; label < counts.length; label++) {
      for (const end = i + counts[label]; i < end; i++) {
        const at = Math.imul(bucketOf[i], stride);
        const entry = Math.imul(ENTRY_SIZE, i);
        const amount = entries[(entry + AMOUNT) | 0];
        const weight = entries[(entry + WEIGHT) | 0];
        totals[at + BUCKET_ROWS]++;
        totals[(at + BUCKET_WEIGHT) | 0] += weight;
        totals[(at + BUCKET_SUMS + (isRegression ? +(amount < 0) : label)) | 0] += amount;
      }
    }
  }

  /**
   * With excess = leftSum - fraction · leftWeight for each class, a split's Gini or squared-error gain is Σ excess² ·
   * weight / (leftWeight · rightWeight), and its entropy gain is at most that with each square divided by fraction · ln
   * 2. Inside a bucket, the excess moves no further than the bucket's own rows take it.
   */
  #boundGains({ count, weight }: OpenNode): void {
    const { sums, isEntropy, purity } = this.#sorted;
    const { minLeaf, classCount } = this.#config;
    const totals = this.#totals;
    const leftSums = this.#leftSums;
    const perWeight = 1 / weight;
    for (let label = 0; label < sums.length; label++) leftSums[label] = 0;
    for (let bucket = 0, leftCount = 0, leftWeight = 0; bucket < this.#bucketCount; bucket++) {
      const at = bucket * this.#stride;
      const ownWeight = totals[at + BUCKET_WEIGHT];
      const negative = classCount === 0 ? totals[at + BUCKET_SUMS + 1] : 0;
      let squares = 0;
      let leftTerms = 0;
      let rightTerms = 0;
      for (let label = 0; label < sums.length; label++) {
        const fraction = sums[label] * perWeight;
        const own = totals[at + BUCKET_SUMS + label];
        const rise = own * (1 - fraction);
        const fall = fraction * (ownWeight - own) - negative;
        const excess = Math.abs(leftSums[label] - fraction * leftWeight + (rise - fall) / 2) + (rise + fall) / 2;
        squares += isEntropy && fraction > 0 ? (excess * excess * Math.LOG2E) / fraction : excess * excess;
        leftSums[label] += own + negative;
        leftTerms += term(leftSums[label], isEntropy);
        rightTerms += term(sums[label] - leftSums[label], isEntropy);
      }
      const before = leftWeight * (weight - leftWeight);
      leftWeight += ownWeight;
      leftCount += totals[at + BUCKET_ROWS];
      this.#upperBounds[bucket] =
        (squares * weight) / Math.max(0, Math.min(before, leftWeight * (weight - leftWeight)));
      const gain =
        purityOfTerms(leftTerms, leftWeight, isEntropy) +
        purityOfTerms(rightTerms, weight - leftWeight, isEntropy) -
        purity;
      if (gain > this.#lowerBound && leftCount >= minLeaf && count - leftCount >= minLeaf) this.#lowerBound = gain;
    }
  }

  /** Makes room for the buckets to sort, and writes the entries for the others, whose NaN values rule out a split. */
  #layOut({ count }: OpenNode): void {
    const { entries, sorter, sums, purity } = this.#sorted;
    const totals = this.#totals;
    const lowerBound = this.#lowerBound - ROUNDING * (Math.abs(this.#lowerBound) + Math.abs(purity));
    let length = 0;
    let entry = count - sums.length;
    let isInRun = false;
    for (let bucket = 0; bucket < this.#bucketCount; bucket++) {
      const at = bucket * this.#stride;
      const rows = totals[at + BUCKET_ROWS] | 0;
      this.#next[bucket] = -1;
      if (rows === 0) continue;
      if (!(this.#upperBounds[bucket] < lowerBound)) {
        this.#next[bucket] = length;
        length += rows;
        isInRun = false;
        continue;
      }
      if (!isInRun) {
        entry += sums.length;
        for (let label = 0; label < sums.length; label++) {
          const first = ENTRY_SIZE * (entry + label);
          entries[first + LABEL] = label;
          entries[first + AMOUNT] = entries[first + WEIGHT] = entries[first + ROWS] = 0;
          sorter.values[length] = NaN;
          sorter.ids[length++] = entry + label;
        }
        isInRun = true;
      }
      entries[ENTRY_SIZE * entry + ROWS] += rows;
      entries[ENTRY_SIZE * entry + WEIGHT] += totals[at + BUCKET_WEIGHT];
      if (sums.length === 1) entries[ENTRY_SIZE * entry + AMOUNT] += totals[at + BUCKET_SUMS + 1];
      for (let k = 0; k < sums.length; k++) entries[ENTRY_SIZE * (entry + k) + AMOUNT] += totals[at + BUCKET_SUMS + k];
    }
    this.#sorted.length = length;
  }

  #sortBuckets({ block, start, count }: OpenNode, column: number): void {
    const { sorter } = this.#sorted;
    const cells = block.columns[column];
    const bucketOf = this.#bucketOf;
    const next = this.#next;
    for (let i = 0; i < count; i++) {
      const to = next[bucketOf[i]];
      if (to < 0) continue;
      next[bucketOf[i]]++;
      sorter.values[to] = cells[block.offsets[start + i]];
      sorter.ids[to] = i;
    }
    for (let bucket = 0; bucket < this.#bucketCount; bucket++) {
      const rows = this.#totals[bucket * this.#stride + BUCKET_ROWS] | 0;
      if (next[bucket] >= 0) sorter.sort(next[bucket] - rows, next[bucket]);
    }
  }
}
