import { chunks, sharedArray } from '../../../core/numeric/arrays.ts';
import { Matrix } from '../../../core/numeric/matrix.ts';
import { BINS, binColumn, fitEdges, MISSING_BIN, sampleRows } from '../bins.ts';
import { BestSplitter } from './best-splitter.ts';
import type { OpenNode } from './open-node.ts';
import type { NodeSplit } from './split.ts';
import { BETTER, NO_BETTER, type SearchResult, type Splitter, type TreeConfig, thresholdAt } from './splitter.ts';

/** A histogram holds the sums of two classes, and the third's follows from the weight. */
const MAX_BINNED_CLASSES = 3;
const SAMPLED_ROWS = 4096;
const CACHED_CELLS = 2 ** 16;
/** Entries after a node's last, so that rows can be taken four at a time. They repeat it with no weight. */
const PADDING = 3;
/** A node with fewer rows merges neighbouring bins into 32 slots, so that one word marks those that it fills. */
const MIN_LARGE_ROWS = 512;
const COARSEST_SHIFT = 3;
/** This leaves the last merged slot to missing values. */
const BIN_COUNT = BINS - 2 ** COARSEST_SHIFT;

/** A slot's fields, after the sums of the first two classes. */
const WEIGHT = 2;
const ROWS = 3;
/** All zeros between searches. V8 writes faster to a constant of the module. */
const histogram = new Float64Array(4 * BINS);

/** The config with its cells binned. Entropy and more classes are left to the exact search. */
export function withBins(config: TreeConfig): TreeConfig {
  const { criterion, classCount, usableRows } = config;
  if (criterion === 'entropy' || classCount > MAX_BINNED_CLASSES) return { ...config, thresholds: 'best' };
  const x = Matrix.dense(config.x);
  const edges = new Float32Array(x.columnCount * BINS);
  fitEdges(edges, sampleRows(usableRows ? Matrix.pickRows(x, usableRows) : x, SAMPLED_ROWS, 0), BIN_COUNT);
  const bins = sharedArray(Uint8Array, x.values.length);
  for (const rows of chunks(x.rowCount, Math.ceil(bins.length / CACHED_CELLS))) {
    for (let column = 0; column < x.columnCount; column++)
      binColumn(edges, x, column, rows, bins.subarray(column), x.columnCount);
  }
  return { ...config, x, edges, bins };
}

const lowestBit = (bits: number) => 31 - Math.clz32(bits & -bits);

/**
 * Finds the best threshold among the edges of quantile bins, with no sort. In a small node the threshold then moves to
 * halfway between its neighbours. A column that the bins cannot split gets the exact search.
 */
export class BinnedSplitter implements Splitter {
  readonly #config: TreeConfig;
  readonly #exact: BestSplitter;
  #hasExactBegun = false;
  readonly #edges: Float32Array;
  /** For each of the node's rows: twice its offset in the columns, plus which sum it adds to. */
  readonly #places: Int32Array;
  /** For each of the node's rows: what it adds to that sum, and its weight. */
  readonly #amounts: Float64Array;
  /** The node's first two sums and its weight, added afresh since its own came by subtraction. */
  readonly #totals = new Float64Array(3);

  constructor(config: TreeConfig) {
    this.#config = config;
    this.#exact = new BestSplitter(config);
    this.#edges = config.edges as Float32Array;
    this.#places = new Int32Array(config.drawCount + PADDING);
    this.#amounts = new Float64Array(2 * (config.drawCount + PADDING));
  }

  begin({ block, start, count, counts, sums, weight }: OpenNode): void {
    const { classCount, classWeights } = this.#config;
    const { rows, offsets } = block;
    const places = this.#places;
    const amounts = this.#amounts;
    const centre = classCount === 0 ? sums[0] / weight : 0;
    let totalWeight = 0;
    for (let label = 0, i = 0; label < counts.length; label++) {
      const counted = +(label < 2);
      const classWeight = classWeights[label];
      let sum = 0;
      for (const end = i + counts[label]; i < end; i++) {
        const row = rows[(start + i) | 0];
        const rowWeight = block.weightOf(row) * classWeight;
        const amount = counted * rowWeight * (block.targetOf(row) - centre);
        places[i] = (offsets[(start + i) | 0] << 1) | (label & 1);
        amounts[i << 1] = amount;
        amounts[(i << 1) | 1] = rowWeight;
        sum += amount;
        totalWeight += rowWeight;
      }
      this.#totals[label] = sum;
    }
    for (let i = count; i < count + PADDING; i++) {
      places[i] = places[count - 1];
      amounts[i << 1] = amounts[(i << 1) | 1] = 0;
    }
    this.#totals[WEIGHT] = totalWeight;
    this.#hasExactBegun = false;
  }

  propose(open: OpenNode, candidate: NodeSplit, best: NodeSplit): SearchResult {
    candidate.gain = best.gain;
    candidate.hasMissing = false;
    const hasSearched =
      open.count < MIN_LARGE_ROWS ? this.#searchSmall(open, candidate) : this.#searchLarge(open, candidate);
    if (hasSearched) return candidate.gain > best.gain ? BETTER : NO_BETTER;
    if (!this.#hasExactBegun) this.#exact.begin(open);
    this.#hasExactBegun = true;
    return this.#exact.propose(open, candidate, best);
  }

  finalise(open: OpenNode, best: NodeSplit): void {
    if (open.count < MIN_LARGE_ROWS && !best.hasMissing) centreThreshold(open, best);
    this.#exact.finalise(open, best);
  }

  /** False if a value is missing, or all lie in one bin. */
  #searchSmall(open: OpenNode, candidate: NodeSplit): boolean {
    const { count } = open;
    let firstBin = 0;
    let shift = COARSEST_SHIFT;
    let filled = this.#addRows(open, candidate.column, firstBin, shift);
    const hasMissing = filled < 0;
    const span = 32 - Math.clz32(filled) - lowestBit(filled);
    // Rows that crowd into a few slots are spread over narrower ones.
    if (!hasMissing && 2 * span <= Math.min(count, 16)) {
      clear(filled);
      firstBin = lowestBit(filled) << COARSEST_SHIFT;
      shift = +(span > 4);
      filled = this.#addRows(open, candidate.column, firstBin, shift);
    }
    const canSplit = !hasMissing && (filled & (filled - 1)) !== 0;
    if (canSplit) this.#scan(open, candidate, filled, 1, firstBin, shift);
    else clear(filled);
    return canSplit;
  }

  /** False if all values lie in one bin. */
  #searchLarge(open: OpenNode, candidate: NodeSplit): boolean {
    const { block, start, count } = open;
    this.#addRows(open, candidate.column, 0, 0);
    if (histogram[4 * block.binColumns[candidate.column][block.offsets[start]] + ROWS] === count) {
      histogram.fill(0);
      return false;
    }
    candidate.hasMissing = histogram[4 * MISSING_BIN + ROWS] > 0;
    if (candidate.hasMissing) {
      // Missing values are tried in the first bin, and then after the last.
      const kept = histogram.slice();
      for (let field = 0; field < 4; field++) histogram[field] += kept[4 * MISSING_BIN + field];
      histogram.fill(0, 4 * MISSING_BIN);
      this.#scan(open, candidate, -1, BINS / 32, 0, 0);
      histogram.set(kept);
    }
    const gainBefore = candidate.gain;
    this.#scan(open, candidate, -1, BINS / 32, 0, 0);
    candidate.missingGoesRight = candidate.gain > gainBefore;
    return true;
  }

  /** Adds each row to slot (bin − firstBin) >> shift. Returns a bit for each slot that it fills, of the first 32. */
  #addRows({ block, count }: OpenNode, column: number, firstBin: number, shift: number): number {
    const bins = block.binColumns[column];
    const places = this.#places;
    const amounts = this.#amounts;
    let filled = 0;
    let d = 0;
    // All four bins are read before any slot is written: on some processors a read waits for the writes before it.
    for (let i = 0; i < count; i = (i + 4) | 0) {
      const placeA = places[i];
      const placeB = places[i | 1];
      const placeC = places[i | 2];
      const placeD = places[i | 3];
      const a = ((bins[placeA >>> 1] - firstBin) >> shift) & 255;
      const b = ((bins[placeB >>> 1] - firstBin) >> shift) & 255;
      const c = ((bins[placeC >>> 1] - firstBin) >> shift) & 255;
      d = ((bins[placeD >>> 1] - firstBin) >> shift) & 255;
      filled |= (1 << a) | (1 << b) | (1 << c) | (1 << d);
      addRow(a, placeA, amounts, i);
      addRow(b, placeB, amounts, i | 1);
      addRow(c, placeC, amounts, i | 2);
      addRow(d, placeD, amounts, i | 3);
    }
    histogram[(d << 2) | ROWS] -= (0 - count) & PADDING;
    return filled;
  }

  /**
   * Tries a threshold after each slot that `filled` marks in each of `words` runs of 32, and empties the slots. With
   * excess = leftSum − fraction · leftWeight for each class, gain = Σ excess² · weight / (leftWeight · rightWeight).
   */
  #scan(open: OpenNode, candidate: NodeSplit, filled: number, words: number, firstBin: number, shift: number): void {
    const { count } = open;
    const weight = this.#totals[WEIGHT];
    const { minLeaf, classCount } = this.#config;
    const fractionA = this.#totals[0] / weight;
    const fractionB = this.#totals[1] / weight;
    const third = +(classCount > 0);
    let best = Math.max(-1, candidate.gain / weight);
    let bestSlot = -1;
    let sumA = 0;
    let sumB = 0;
    let leftWeight = 0;
    let leftRows = 0;
    for (let word = 0; word < words; word++) {
      for (let bits = filled | 0; bits !== 0; bits &= bits - 1) {
        const slot = ((word << 5) | lowestBit(bits)) & 255;
        const at = slot << 2;
        sumA += histogram[at];
        sumB += histogram[at | 1];
        leftWeight += histogram[at | WEIGHT];
        leftRows += histogram[at | ROWS];
        histogram[at] = histogram[at | 1] = histogram[at | WEIGHT] = histogram[at | ROWS] = 0;
        const a = sumA - fractionA * leftWeight;
        const b = sumB - fractionB * leftWeight;
        const squares = a * a + b * b + third * (a + b) * (a + b);
        const weights = leftWeight * (weight - leftWeight);
        if (squares > best * weights && leftRows >= minLeaf && count - leftRows >= minLeaf && weights > 0) {
          best = squares / weights;
          bestSlot = slot;
        }
      }
    }
    if (bestSlot < 0) return;
    candidate.gain = best * weight;
    candidate.threshold = this.#edges[candidate.column * BINS + firstBin + ((bestSlot + 1) << shift) - 1];
  }
}

function addRow(slot: number, place: number, amounts: Float64Array, i: number): void {
  histogram[(slot << 2) | (place & 1)] += amounts[i << 1];
  histogram[(slot << 2) | WEIGHT] += amounts[(i << 1) | 1];
  histogram[(slot << 2) | ROWS] += 1;
}

function clear(filled: number): void {
  histogram.fill(0, 4 * lowestBit(filled), 4 * (32 - Math.clz32(filled)));
}

/** Moves the threshold to halfway between the nearest values on its two sides. */
function centreThreshold({ block, start, count }: OpenNode, split: NodeSplit): void {
  const cells = block.columns[split.column];
  const { threshold } = split;
  let low = -Infinity;
  let high = Infinity;
  for (let i = start; i < start + count; i++) {
    const value = cells[block.offsets[i]];
    // One test that seldom passes is predicted better than a test of the side.
    if (+(value > low) & +(value < high)) {
      if (value > threshold) high = value;
      else low = value;
    }
  }
  split.threshold = thresholdAt(0.5, low, high);
}
