import { BINS, MISSING_BIN } from './bins.ts';
import { gradientOf, hessianOf } from './packing.ts';

/** Penalties and limits, in the units of packed sums. */
export interface Regularisation {
  readonly l1: number;
  readonly l2: number;
  /** The least hessian on either side; above 0. */
  readonly minHessian: number;
}

export interface BinSplit {
  readonly gain: number;
  readonly column: number;
  readonly lastLeftBin: number;
  readonly missingGoesLeft: boolean;
  /** The packed sum of the rows that go left. */
  readonly leftSum: number;
}

const softThreshold = (gradient: number, l1: number) =>
  l1 === 0 ? gradient : Math.sign(gradient) * Math.max(0, Math.abs(gradient) - l1);

/** The leaf value that minimises the loss to second order: -softThreshold(G, l1) / (H + l2). */
export function newtonStep(sum: number, { l1, l2 }: Regularisation): number {
  return -softThreshold(gradientOf(sum), l1) / (hessianOf(sum) + l2);
}

/**
 * The split with the highest gain, GL²/(HL + l2) + GR²/(HR + l2) - G²/(H + l2), if any is above 0. Where a node has no
 * missing values, later ones follow the side with the larger hessian.
 */
export function bestSplit(
  histogram: Float64Array,
  sum: number,
  columns: Int32Array,
  regularisation: Regularisation,
): BinSplit | undefined {
  const { l1, l2, minHessian } = regularisation;
  const gradient = gradientOf(sum);
  const hessian = hessianOf(sum);
  if (hessian < 2 * minHessian) return undefined;
  const unsplitScore = softThreshold(gradient, l1) ** 2 / (hessian + l2);
  let bestScore = unsplitScore;
  let bestCell = -1;
  let bestSum = 0;
  let bestStart = 0;
  for (const column of columns) {
    const missingCell = column * BINS + MISSING_BIN;
    const missing = histogram[missingCell];
    for (let pass = missing === 0 ? 1 : 0; pass < 2; pass++) {
      const startSum = pass === 0 ? missing : 0;
      for (let cell = column * BINS, leftSum = startSum; cell < missingCell; cell++) {
        leftSum += histogram[cell];
        const leftHessian = hessianOf(leftSum);
        if (leftHessian < minHessian) continue;
        if (hessian - leftHessian < minHessian) break;
        const leftGradient = softThreshold(gradientOf(leftSum), l1);
        const rightGradient = softThreshold(gradient - gradientOf(leftSum), l1);
        const score =
          (leftGradient * leftGradient) / (leftHessian + l2) +
          (rightGradient * rightGradient) / (hessian - leftHessian + l2);
        if (score <= bestScore) continue;
        bestScore = score;
        bestCell = cell;
        bestSum = leftSum;
        bestStart = startSum;
      }
    }
  }
  if (bestCell < 0) return undefined;
  const column = Math.floor(bestCell / BINS);
  const hasMissing = histogram[column * BINS + MISSING_BIN] !== 0;
  return {
    gain: bestScore - unsplitScore,
    column,
    lastLeftBin: bestCell % BINS,
    missingGoesLeft: hasMissing ? bestStart !== 0 : 2 * hessianOf(bestSum) >= hessian,
    leftSum: bestSum,
  };
}
