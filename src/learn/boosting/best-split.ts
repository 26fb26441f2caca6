import { BINS, MISSING_BIN } from '../tree/bins.ts';
import { addCells, cellsOf } from './histogram.ts';
import { gradientOf, hessianOf } from './packing.ts';
import { type BoostingWorkspace, GROUP_COLUMNS, SPLIT_FIELDS } from './workspace.ts';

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

export const NO_SLOT = -1;

const softThreshold = (gradient: number, l1: number) =>
  l1 === 0 ? gradient : Math.sign(gradient) * Math.max(0, Math.abs(gradient) - l1);

/** The leaf value that minimises the loss to second order: -softThreshold(G, l1) / (H + l2). */
export function newtonStep(gradient: number, hessian: number, { l1, l2 }: Regularisation): number {
  return -softThreshold(gradient, l1) / (hessian + l2);
}

/**
 * Writes to `splits` the group's split with the highest gain, GL²/(HL + l2) + GR²/(HR + l2) - G²/(H + l2), or a gain of
 * 0. Where a node has no missing values, later ones follow the side with the larger hessian.
 */
function searchGroup(
  workspace: BoostingWorkspace,
  group: number,
  side: number,
  slot: number,
  sum: number,
  { l1, l2, minHessian }: Regularisation,
): void {
  const { histograms, isDrawn, splits } = workspace;
  const first = cellsOf(workspace, slot, group);
  const gradient = gradientOf(sum);
  const hessian = hessianOf(sum);
  const unsplitScore = softThreshold(gradient, l1) ** 2 / (hessian + l2);
  let bestScore = unsplitScore;
  let bestCell = first;
  let bestSum = 0;
  let bestStart = 0;
  for (let column = 0; column < GROUP_COLUMNS && hessian >= 2 * minHessian; column++) {
    if (!isDrawn[group * GROUP_COLUMNS + column]) continue;
    const missingCell = (first + column * BINS + MISSING_BIN) | 0;
    const missing = histograms[missingCell];
    for (let pass = missing === 0 ? 1 : 0; pass < 2; pass++) {
      const startSum = pass === 0 ? missing : 0;
      for (let cell = missingCell - MISSING_BIN, leftSum = startSum; cell < missingCell; cell++) {
        leftSum += histograms[cell];
        const leftHessian = hessianOf(leftSum);
        if (leftHessian < minHessian) continue;
        if (hessian - leftHessian < minHessian) break;
        const leftGradient = softThreshold(gradientOf(leftSum), l1);
        const rightGradient = softThreshold(gradient - gradientOf(leftSum), l1);
        const left = leftHessian + l2;
        const right = hessian - leftHessian + l2;
        // Multiplied out, so that only a better score takes a division.
        const numerator = leftGradient * leftGradient * right + rightGradient * rightGradient * left;
        if (numerator <= bestScore * left * right) continue;
        const score = numerator / (left * right);
        if (score <= bestScore) continue;
        bestScore = score;
        bestCell = cell;
        bestSum = leftSum;
        bestStart = startSum;
      }
    }
  }
  const hasMissing = histograms[bestCell | MISSING_BIN] !== 0;
  const at = (2 * group + side) * SPLIT_FIELDS;
  splits[at] = bestScore - unsplitScore;
  splits[at + 1] = group * GROUP_COLUMNS * BINS + bestCell - first;
  splits[at + 2] = +(hasMissing ? bestStart !== 0 : 2 * hessianOf(bestSum) >= hessian);
  splits[at + 3] = bestSum;
}

/**
 * Seeks one group's splits of the leaf whose histogram was just built, and of its sibling if it has one. The sibling's
 * slot holds their parent's histogram, and parent - leaf = sibling.
 */
export function searchSplits(
  workspace: BoostingWorkspace,
  group: number,
  l1: number,
  l2: number,
  slot: number,
  sum: number,
  minHessian: number,
  siblingSlot: number,
  siblingSum: number,
  siblingMinHessian: number,
): void {
  const { histograms, partCount } = workspace;
  const cells = cellsOf(workspace, slot, group);
  for (let part = 1; part < partCount; part++) addCells(histograms, cells, cellsOf(workspace, part - 1, group), 1);
  searchGroup(workspace, group, 0, slot, sum, { l1, l2, minHessian });
  if (siblingSlot === NO_SLOT) return;
  addCells(histograms, cellsOf(workspace, siblingSlot, group), cells, -1);
  searchGroup(workspace, group, 1, siblingSlot, siblingSum, { l1, l2, minHessian: siblingMinHessian });
}

/** The best that any group found for the leaf (side 0) or its sibling (side 1). */
export function bestSplit({ splits }: BoostingWorkspace, side: number): BinSplit {
  let best = side * SPLIT_FIELDS;
  for (let at = best; at < splits.length; at += 2 * SPLIT_FIELDS) if (splits[at] > splits[best]) best = at;
  return {
    gain: splits[best],
    column: Math.floor(splits[best + 1] / BINS),
    lastLeftBin: splits[best + 1] % BINS,
    missingGoesLeft: splits[best + 2] === 1,
    leftSum: splits[best + 3],
  };
}
