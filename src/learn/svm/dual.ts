import { InputError } from '../../core/input-error.ts';
import { pick, positionsWhere } from '../../core/numeric/arrays.ts';
import { difference } from '../../core/numeric/columns.ts';
import { addScaled } from '../../core/numeric/grid.ts';
import { mean } from '../../core/numeric/statistics.ts';
import type { KernelCache } from './kernel-cache.ts';
import { type DualVariables, SmoSolver } from './smo.ts';
import { isFree, kktViolation, nextWorkingSet, pickMembers } from './working-set.ts';

/** Coefficients, and for each the kernel of its row with all rows times theirs. */
export interface DualPoint {
  readonly coefficients: Float64Array;
  readonly outputs: Float64Array;
}

/**
 * The dual of every kind of SVM: minimise ½ cᵀKc − targetsᵀc over coefficients c from 0 to their signed limits, keeping
 * each group's sum as it starts. Coefficient i belongs to row i modulo the row count: a regression has two for each.
 */
interface Dual {
  readonly targets: Float64Array;
  readonly limits: Float64Array;
  readonly groups: readonly Int32Array[];
  /** Default: all 0. */
  readonly start?: DualPoint;
}

/** A working set is solved only to this fraction of the overall KKT violation, since the rest will still move. */
const INNER_TOLERANCE_FRACTION = 0.3;
/** Unscaled columns under a linear kernel would go on for hours. */
const maxSteps = (rowCount: number) => 1e7 + 200 * rowCount;
/** Roughly what choosing a working set and updating all residuals cost. */
const STEPS_PER_ROUND = 100;

function biasOf(all: DualVariables, group: Int32Array): number {
  const free = group.filter((i) => isFree(all, i));
  if (free.length > 0) return mean(pick(all.residuals, free));
  const { highest, lowest } = kktViolation(all, group);
  return mean([highest, lowest].filter(Number.isFinite));
}

/** Solves the working sets on their own, then updates all residuals. Returns the steps taken. */
function improve(all: DualVariables, kernel: KernelCache, workingSets: number[][], tolerance: number): number {
  const { rowCount } = kernel;
  const members = new Int32Array(workingSets.flat());
  const rows = members.map((i) => i % rowCount);
  const part = pickMembers(all, members);
  const sizes = workingSets.map((set) => set.length);
  const steps = new SmoSolver(part, kernel.among(rows)).solve(sizes, tolerance);

  const changes = difference(part.coefficients, pick(all.coefficients, members));
  const moved = positionsWhere(members.length, (place) => changes[place] !== 0);
  for (const place of moved) all.coefficients[members[place]] = part.coefficients[place];
  const outputChanges = kernel.combine(pick(rows, moved), pick(changes, moved));
  for (let first = 0; first < all.residuals.length; first += rowCount)
    addScaled(all.residuals.subarray(first, first + rowCount), outputChanges, -1);
  return steps;
}

/**
 * Decomposition: solves one small working set after another, until the KKT violation is within `tolerance`. A group's
 * bias is the residual that its free coefficients share.
 */
export function solveDual(kernel: KernelCache, { targets, limits, groups, start }: Dual, tolerance: number) {
  const all = {
    coefficients: start ? start.coefficients.slice() : new Float64Array(targets.length),
    residuals: start ? difference(targets, start.outputs) : targets.slice(),
    lower: limits.map((limit) => Math.min(0, limit)),
    upper: limits.map((limit) => Math.max(0, limit)),
  };
  let workingSets: number[][] = groups.map(() => []);
  for (let steps = 0; ; ) {
    const violations = groups.map((group) => kktViolation(all, group));
    const gap = Math.max(...violations.map(({ highest, lowest }) => highest - lowest));
    if (gap <= tolerance) break;
    if (steps > maxSteps(kernel.rowCount))
      throw new InputError('svm did not settle. Scale the columns, or lower cost or the weights.');
    workingSets = workingSets.map((last, i) => nextWorkingSet(all, last, violations[i].violators));
    steps +=
      STEPS_PER_ROUND + improve(all, kernel, workingSets, Math.max(tolerance / 2, INNER_TOLERANCE_FRACTION * gap));
  }
  const biases = groups.map((group) => biasOf(all, group));
  return { coefficients: all.coefficients, outputs: difference(targets, all.residuals), biases };
}
