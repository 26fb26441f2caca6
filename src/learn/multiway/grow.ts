import { argMax } from '../../core/numeric/arrays.ts';
import { normalQuantile } from '../../core/numeric/distributions.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { type Cases, type ColumnTable, classWeightsOf, partitionCases, type Test } from './cases.ts';
import { TOLERANCE } from './splits.ts';

/** A node while its tree is grown and pruned. A leaf has no test. */
export interface Node {
  readonly classWeights: Float64Array;
  readonly test?: Test;
  readonly children: readonly Node[];
}

/** The weight of the cases that the node would get wrong as a leaf. */
export const errorsOf = (classWeights: Float64Array) => sum(classWeights) - Math.max(...classWeights);

export function grow(
  table: ColumnTable,
  cases: Cases,
  depthLeft: number,
  choose: (cases: Cases) => Test | undefined,
): Node {
  const classWeights = classWeightsOf(table, cases);
  const test = depthLeft > 0 && errorsOf(classWeights) > TOLERANCE ? choose(cases) : undefined;
  if (!test) return { classWeights, children: [] };
  const children = partitionCases(table, cases, test).map((branch) => grow(table, branch, depthLeft - 1, choose));
  return { classWeights, test, children };
}

/** A simpler tree wins unless it is expected to make this many more errors. */
const SLACK = 0.1;

/** Quinlan's estimate of a leaf's errors on new cases: the upper confidence limit of the errors that it made. */
export function pessimisticErrors(confidence: number): (errors: number, count: number) => number {
  const z = -normalQuantile(confidence);
  return function estimate(errors, count): number {
    if (count <= 0) return 0;
    if (errors < 1) {
      // The limit is exact for no errors, where the normal approximation fails.
      const flawless = count * (1 - confidence ** (1 / count));
      return flawless + errors * (estimate(1, count) - flawless);
    }
    const corrected = errors + 0.5;
    if (corrected >= count) return errors + 0.67 * Math.max(0, count - errors);
    const margin = z * Math.sqrt(corrected * (1 - corrected / count) + (z * z) / 4);
    return (count * (corrected + (z * z) / 2 + margin)) / (count + z * z);
  };
}

/** From the leaves up, replaces a subtree by a leaf, or by its own largest branch, where that should err no more. */
export function prune(table: ColumnTable, root: Node, allCases: Cases, confidence: number): Node {
  const estimate = pessimisticErrors(confidence);
  const asLeaf = (classWeights: Float64Array) => estimate(errorsOf(classWeights), sum(classWeights));

  function errorsOn({ test, children }: Node, cases: Cases): number {
    if (!test) return asLeaf(classWeightsOf(table, cases));
    return sum(partitionCases(table, cases, test).map((branch, i) => errorsOn(children[i], branch)));
  }

  function pruned({ test, children }: Node, cases: Cases): { node: Node; errors: number } {
    const classWeights = classWeightsOf(table, cases);
    const leaf = { node: { classWeights, children: [] }, errors: asLeaf(classWeights) };
    if (!test) return leaf;
    const branches = partitionCases(table, cases, test).map((branch, i) => pruned(children[i], branch));
    const subtrees = branches.map(({ node }) => node);
    const errors = sum(branches.map((branch) => branch.errors));
    const largest = subtrees[argMax(subtrees.map((node) => sum(node.classWeights)))];
    const raisedErrors = errorsOn(largest, cases);
    if (leaf.errors <= Math.min(errors, raisedErrors) + SLACK) return leaf;
    if (raisedErrors <= errors + SLACK) return pruned(largest, cases);
    return { node: { classWeights, test, children: subtrees }, errors };
  }

  return pruned(root, { ...allCases, orders: new Map() }).node;
}
