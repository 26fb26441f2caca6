import type { Random } from '../../../core/numeric/random.ts';
import { purity, purityOfTerms, term } from './impurity.ts';
import type { OpenNode } from './open-node.ts';
import type { NodeSplit } from './split.ts';
import {
  BETTER,
  CONSTANT,
  greater,
  lesser,
  NO_BETTER,
  type SearchResult,
  type Splitter,
  type TreeConfig,
  thresholdAt,
} from './splitter.ts';

/** Fewer rows than this are scanned whole, and their node inherits no bounds. */
export const MIN_ROWS_FOR_BOUNDS = 96;

/** Sets the bounds of a few rows. A missing value makes them NaN. */
function boundFewRows({ block, start, count, bounds }: OpenNode, column: number): void {
  const { offsets } = block;
  const cells = block.columns[column];
  let low = cells[offsets[start]];
  let high = low;
  // In pairs, which halves the wait for each result. With an odd count the first row is left over, and is in already.
  for (let i = start + (count & 1), end = start + count; i < end; i = (i + 2) | 0) {
    const a = cells[offsets[i]];
    const b = cells[offsets[(i + 1) | 0]];
    low = lesser(low, lesser(a, b));
    high = greater(high, greater(a, b));
  }
  bounds[2 * column] = low;
  bounds[2 * column + 1] = high;
}

/** Stops once it has seen a value on each side of the candidate's threshold. Failing that, it sets the exact bounds. */
function fallsBetweenValues({ block, start, count, bounds }: OpenNode, candidate: NodeSplit): boolean {
  const { offsets } = block;
  const { column, threshold } = candidate;
  const cells = block.columns[column];
  const last = start + count - 1;
  let low = Infinity;
  let high = -Infinity;
  for (let i = start; i <= last; i++) {
    const value = cells[offsets[i]];
    if (value >= low && value <= high) {
      // Skips four values at a time. With the block's prefetching, that saves about 5% of a fit.
      for (; i + 4 <= last; i = (i + 4) | 0) {
        const a = cells[offsets[(i + 1) | 0]];
        const b = cells[offsets[(i + 2) | 0]];
        const c = cells[offsets[(i + 3) | 0]];
        const d = cells[offsets[(i + 4) | 0]];
        if (!(a >= low && a <= high && b >= low && b <= high && c >= low && c <= high && d >= low && d <= high)) break;
      }
      continue;
    }
    if (value < low) low = value;
    if (value > high) high = value;
    if (Number.isNaN(value)) candidate.hasMissing = true;
    // Both are always compared: V8 would deoptimise on first reaching the second later.
    if (+(low <= threshold) & +(threshold < high)) return true;
  }
  bounds[2 * column] = low;
  bounds[2 * column + 1] = high;
  return false;
}

function drawWithin(bounds: Float32Array, candidate: NodeSplit, random: Random): void {
  candidate.threshold = thresholdAt(random.next(), bounds[2 * candidate.column], bounds[2 * candidate.column + 1]);
}

/**
 * Draws a threshold uniformly between the column's lowest and highest value in the node, or returns false if it is
 * constant. Rejection sampling: a draw between the looser bounds inherited from the parent is accepted once a row is
 * seen on each side. That saves up to 20% of a fit, and a seed's trees depend on it.
 */
function drawThreshold(open: OpenNode, candidate: NodeSplit, random: Random): boolean {
  const { bounds } = open;
  const at = 2 * candidate.column;
  const isSmall = open.count < MIN_ROWS_FOR_BOUNDS;
  candidate.hasMissing = false;
  if (isSmall) boundFewRows(open, candidate.column);
  drawWithin(bounds, candidate, random);
  if (isSmall && !Number.isNaN(bounds[at])) return bounds[at] < bounds[at + 1];
  if (fallsBetweenValues(open, candidate)) return true;
  drawWithin(bounds, candidate, random);
  if (!candidate.hasMissing) return bounds[at] < bounds[at + 1];
  const hasValues = bounds[at] <= bounds[at + 1];
  const hasOneValue = bounds[at] === bounds[at + 1];
  if (hasOneValue) candidate.threshold = Infinity;
  candidate.missingGoesRight = hasOneValue || random.next() < 0.5;
  bounds[at] = NaN;
  return hasValues;
}

/** Tries one random threshold for each column. */
export class RandomSplitter implements Splitter {
  readonly #config: TreeConfig;
  readonly #isEntropy: boolean;
  /** Subtracted from a regression's targets, since large ones would drown the gains in rounding errors. */
  #centre = NaN;
  #purity = NaN;

  constructor(config: TreeConfig) {
    this.#config = config;
    this.#isEntropy = config.criterion === 'entropy';
  }

  begin({ sums, weight }: OpenNode): void {
    const isRegression = this.#config.classCount === 0;
    this.#centre = isRegression ? sums[0] / weight : 0;
    this.#purity = isRegression ? 0 : purity(sums, weight, this.#isEntropy);
  }

  propose(open: OpenNode, candidate: NodeSplit, best: NodeSplit, random: Random): SearchResult {
    if (!drawThreshold(open, candidate, random)) return CONSTANT;
    candidate.mark(open);
    if (candidate.smallerCount < this.#config.minLeaf) return NO_BETTER;
    candidate.sumWeights(open, this.#config.classWeights);
    const { smallerSums, smallerWeight } = candidate;
    const largerWeight = open.weight - smallerWeight;
    const isEntropy = this.#isEntropy;
    let smallerTerms = 0;
    let largerTerms = 0;
    for (let label = 0; label < smallerSums.length; label++) {
      smallerTerms += term(smallerSums[label] - this.#centre * smallerWeight, isEntropy);
      largerTerms += term(open.sums[label] - smallerSums[label] - this.#centre * largerWeight, isEntropy);
    }
    candidate.gain =
      purityOfTerms(smallerTerms, smallerWeight, isEntropy) +
      purityOfTerms(largerTerms, largerWeight, isEntropy) -
      this.#purity;
    return candidate.gain > best.gain ? BETTER : NO_BETTER;
  }
}
