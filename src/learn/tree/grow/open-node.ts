import type { FeatureBlock } from './feature-block.ts';

/** A node that is yet to become a split or a leaf. */
export class OpenNode {
  node = 0;
  depth = 0;
  /** Its rows are those of the block from position `start`, in order of class. */
  block: FeatureBlock;
  start = 0;
  count = 0;
  /** Whether a `Presort` holds its rows in the order of each column. */
  isPresorted = false;
  /** Rows of each class. A regression has one class. */
  readonly counts: Int32Array;
  weight = NaN;
  /** The weight of each class, or the weighted total of the targets. */
  readonly sums: Float64Array;
  /** For each column, a low and a high that all its values lie within; NaN if unknown, or if some are missing. */
  readonly bounds: Float32Array;

  constructor(block: FeatureBlock, width: number) {
    this.block = block;
    this.counts = new Int32Array(width);
    this.sums = new Float64Array(width);
    this.bounds = new Float32Array(2 * block.columns.length);
  }

  /** Sets the weight and sums from the rows. */
  sumWeights(classWeights: Float64Array): void {
    const { block, counts, sums } = this;
    this.weight = 0;
    for (let label = 0, i = this.start; label < counts.length; label++) {
      let weight = 0;
      let sum = 0;
      for (const end = i + counts[label]; i < end; i++) {
        const row = block.rows[i];
        weight += block.weightOf(row);
        sum += block.weightOf(row) * block.targetOf(row);
      }
      sums[label] = sum * classWeights[label];
      this.weight += weight * classWeights[label];
    }
  }

  /** The class of all the rows, or 0 for a regression whose targets are all equal. Otherwise -1. */
  pureLabel(): number {
    const { start, count, counts } = this;
    const { rows, targets } = this.block;
    if (targets !== undefined) {
      for (let i = start + 1; i < start + count; i++) if (targets[rows[i]] !== targets[rows[start]]) return -1;
    }
    let pure = -1;
    for (let label = 0; label < counts.length; label++) pure += (label + 1) * +(counts[label] === count);
    return pure;
  }
}
