import { GainBounds } from './gain-bounds.ts';
import { purityOfTerms, term, termsOf } from './impurity.ts';
import type { OpenNode } from './open-node.ts';
import { AMOUNT, ENTRY_SIZE, LABEL, ROWS, SortedFeature, WEIGHT } from './sorted-feature.ts';
import type { NodeSplit } from './split.ts';
import { BETTER, CONSTANT, NO_BETTER, type SearchResult, type Splitter, type TreeConfig } from './splitter.ts';

/** Finds the best threshold halfway between two neighbouring values, with the missing ones on either side. */
export class BestSplitter implements Splitter {
  readonly #config: TreeConfig;
  readonly #sorted: SortedFeature;
  readonly #gainBounds: GainBounds;
  readonly #leftSums: Float64Array;

  constructor(config: TreeConfig) {
    this.#config = config;
    this.#sorted = new SortedFeature(config);
    this.#gainBounds = new GainBounds(config, this.#sorted);
    this.#leftSums = this.#sorted.sums.slice();
  }

  begin(open: OpenNode): void {
    this.#sorted.begin(open);
  }

  propose(open: OpenNode, candidate: NodeSplit, best: NodeSplit): SearchResult {
    const sorted = this.#sorted;
    let missingCount = 0;
    if (open.isPresorted || !this.#gainBounds.sortCandidates(open, candidate.column, best)) {
      missingCount = sorted.sortAll(open, candidate.column);
      if (sorted.valueAt(0) === sorted.valueAt(open.count - 1)) return CONSTANT;
    }
    candidate.gain = best.gain;
    candidate.hasMissing = missingCount > 0;
    this.#scan(open, candidate, true);
    if (candidate.hasMissing) {
      sorted.putMissingFirst(missingCount);
      this.#scan(open, candidate, false);
    }
    return candidate.gain > best.gain ? BETTER : NO_BETTER;
  }

  finalise(open: OpenNode, best: NodeSplit): void {
    best.mark(open);
    best.sumWeights(open, this.#config.classWeights);
  }

  afterPartition(open: OpenNode, smaller: OpenNode): void {
    this.#sorted.presort.partition(open, smaller);
  }

  /** Scans the thresholds in order, moving one entry at a time to the left, and records a better one in `candidate`. */
  #scan({ count, weight }: OpenNode, candidate: NodeSplit, missingGoesRight: boolean): void {
    const sorted = this.#sorted;
    const { ids, first, entries, sums, isEntropy, purity } = sorted;
    const { minLeaf } = this.#config;
    const last = first + sorted.length - 1;
    const leftSums = this.#leftSums;
    for (let label = 0; label < leftSums.length; label++) leftSums[label] = 0;
    let leftCount = 0;
    let leftWeight = 0;
    let leftTerms = 0;
    let rightTerms = termsOf(sums, isEntropy);
    let bestPurity = candidate.gain + purity;
    let firstRight = 0;
    for (let i = first | 0; i < last; ) {
      let nextAt = Math.imul(ENTRY_SIZE, ids[i]);
      let nextLabel = entries[nextAt | LABEL] | 0;
      let mayBeBetter = false;
      // V8 hoists its checks only out of a small loop, so this one does nothing but seek a better purity. Each label
      // is read a turn early, since on some processors all later reads wait for the write that it steers.
      do {
        const at = nextAt;
        const label = nextLabel;
        i = (i + 1) | 0;
        nextAt = Math.imul(ENTRY_SIZE, ids[i]);
        nextLabel = entries[nextAt | LABEL] | 0;
        const before = leftSums[label];
        const after = before + entries[at | AMOUNT];
        const sum = sums[label];
        leftCount += entries[at | ROWS];
        leftWeight += entries[at | WEIGHT];
        leftSums[label] = after;
        leftTerms += term(after, isEntropy) - term(before, isEntropy);
        rightTerms += term(sum - after, isEntropy) - term(sum - before, isEntropy);
        const rightWeight = weight - leftWeight;
        mayBeBetter =
          isEntropy || leftTerms * rightWeight + rightTerms * leftWeight > bestPurity * leftWeight * rightWeight;
      } while (!mayBeBetter && i < last);
      const both =
        purityOfTerms(leftTerms, leftWeight, isEntropy) + purityOfTerms(rightTerms, weight - leftWeight, isEntropy);
      const isAllowed = leftCount >= minLeaf && count - leftCount >= minLeaf;
      if (both > bestPurity && isAllowed && sorted.valueAt(i - first - 1) < sorted.valueAt(i - first)) {
        bestPurity = both;
        firstRight = i - first;
      }
    }
    if (firstRight === 0) return;
    candidate.gain = bestPurity - purity;
    candidate.threshold = (sorted.valueAt(firstRight - 1) + sorted.valueAt(firstRight)) / 2;
    candidate.missingGoesRight = missingGoesRight;
  }
}
