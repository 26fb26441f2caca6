import { sum } from '../../core/numeric/statistics.ts';
import { branchOf, type Cases, type ColumnTable, type Test } from './cases.ts';

/** Gains and weights this close count as equal, so that rounding never makes a split. */
export const TOLERANCE = 1e-9;

export interface ScoredTest extends Test {
  /** In bits a case. */
  readonly gain: number;
  readonly gainRatio: number;
}

export const isUseful = (split: ScoredTest | undefined): split is ScoredTest =>
  split !== undefined && split.gain > TOLERANCE;

const timesLog = (weight: number) => (weight > 0 ? weight * Math.log2(weight) : 0);

/** Entropy in bits times the total weight: W log₂ W - Σ w log₂ w. */
export function information(weights: ArrayLike<number>): number {
  let bits = timesLog(sum(weights));
  for (let i = 0; i < weights.length; i++) bits -= timesLog(weights[i]);
  return bits;
}

/** Cases without a value gain nothing, and count as one more branch in the ratio's divisor. */
function rate(test: Test, bitsGained: number, branchWeights: readonly number[], total: number): ScoredTest {
  const splitBits = information([...branchWeights, total - sum(branchWeights)]);
  return { ...test, gain: bitsGained / total, gainRatio: bitsGained / splitBits };
}

/** The test without its empty branches. Undefined unless two branches have `minLeaf` cases. */
export function multiwaySplit(
  table: ColumnTable,
  { rows, weights }: Cases,
  test: Test,
  minLeaf: number,
): ScoredTest | undefined {
  const cells = table.columns[test.column];
  const known = new Float64Array(table.classCount);
  const candidates = Array.from(test.values, (value) => ({ value, classWeights: new Float64Array(table.classCount) }));
  rows.forEach((row, i) => {
    const branch = branchOf(test, cells[row]);
    if (branch < 0) return;
    candidates[branch].classWeights[table.y[row]] += weights[i];
    known[table.y[row]] += weights[i];
  });
  const branches = candidates.filter(({ classWeights }) => sum(classWeights) > 0);
  const branchWeights = branches.map(({ classWeights }) => sum(classWeights));
  if (branchWeights.filter((weight) => weight >= minLeaf - TOLERANCE).length < 2) return undefined;
  const values = branches.map(({ value }) => value);
  if (!test.isCategorical) values[values.length - 1] = Infinity;
  const bitsLeft = sum(branches.map(({ classWeights }) => information(classWeights)));
  return rate({ ...test, values }, information(known) - bitsLeft, branchWeights, sum(weights));
}

/**
 * The best cut of a numeric column, midway between two values. As in C4.5 release 8, each side needs a tenth of an
 * average class (25 cases at most), and the gain pays the bits that name one cut among all those tried.
 */
export function thresholdSplit(
  table: ColumnTable,
  cases: Cases,
  column: number,
  minLeaf: number,
): ScoredTest | undefined {
  const { rows, weights } = cases;
  const { y, classCount } = table;
  const cells = table.columns[column];
  const order = cases.orders.get(column) as Int32Array;
  const below = new Float64Array(classCount);
  const above = new Float64Array(classCount);
  for (const position of order) above[y[rows[position]]] += weights[position];
  const knownWeight = sum(above);
  const knownBits = information(above);
  const smallestSide = Math.max(minLeaf, Math.min(25, (0.1 * knownWeight) / classCount)) - TOLERANCE;

  let best = { bitsLeft: Infinity, threshold: NaN, weightBelow: 0 };
  let cutCount = 0;
  for (let i = 0, weightBelow = 0; i + 1 < order.length; i++) {
    const row = rows[order[i]];
    const weight = weights[order[i]];
    below[y[row]] += weight;
    above[y[row]] -= weight;
    weightBelow += weight;
    const next = cells[rows[order[i + 1]]];
    if (next === cells[row] || Math.min(weightBelow, knownWeight - weightBelow) < smallestSide) continue;
    cutCount++;
    const bitsLeft = information(below) + information(above);
    if (bitsLeft < best.bitsLeft - TOLERANCE) best = { bitsLeft, threshold: (cells[row] + next) / 2, weightBelow };
  }
  const bitsGained = knownBits - best.bitsLeft - Math.log2(cutCount);
  if (cutCount === 0 || bitsGained <= 0) return undefined;
  const test = { column, isCategorical: false, values: [best.threshold, Infinity] };
  return rate(test, bitsGained, [best.weightBelow, knownWeight - best.weightBelow], sum(weights));
}
