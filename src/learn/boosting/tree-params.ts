import { deriveSeed, Random } from '../../numeric/random.ts';
import { mean } from '../../numeric/statistics.ts';
import type { Regularisation } from './best-split.ts';
import type { BoostingOptions } from './options.ts';
import { type Units, unitsFor } from './packing.ts';
import { type BoostingWorkspace, reported } from './workspace.ts';

/** A leaf with less curvature than this, in rows of average weight, would take a wild step. */
const MIN_HESSIAN = 1e-3;

/** What differs from one tree to the next. */
export interface TreeParams {
  readonly output: number;
  readonly seed: number;
  readonly columns: Int32Array;
  readonly units: Units;
  readonly regularisation: Regularisation;
  /** What one unit of a split's gain is worth. */
  readonly gainUnit: number;
  /** How far one unit of a Newton step moves a margin. */
  readonly stepUnit: number;
}

/** The function that it returns reads the sums that `startRound` has just reported. */
export function treeParamsFactory(
  workspace: BoostingWorkspace,
  { l1, l2, columnShare, learningRate, seed }: BoostingOptions,
) {
  const { x, classCount, weights } = workspace.data;
  const minHessian = MIN_HESSIAN * (weights ? mean(weights) : 1);
  const columnsDrawn = Math.max(1, Math.round(columnShare * x.columnCount));
  // With a tree for every class, each correction is made partly by the other trees too.
  const damping = classCount > 2 ? classCount / (classCount - 1) : 1;
  return (round: number, output: number): TreeParams => {
    const units = unitsFor(reported(workspace, 2 * output), reported(workspace, 2 * output + 1), x.rowCount);
    const hessianUnit = damping * units.hessian;
    const treeSeed = deriveSeed(seed, round, output);
    return {
      output,
      seed: treeSeed,
      columns: new Random(treeSeed).sample(x.columnCount, columnsDrawn),
      units,
      regularisation: { l1: l1 / units.gradient, l2: l2 / hessianUnit, minHessian: minHessian / hessianUnit },
      gainUnit: (units.gradient / hessianUnit) * units.gradient,
      stepUnit: (learningRate * units.gradient) / hessianUnit,
    };
  };
}
