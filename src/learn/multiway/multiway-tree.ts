import { Matrix } from '../../core/numeric/matrix.ts';
import { normalised, sum } from '../../core/numeric/statistics.ts';
import type { Fitted, ModelMethods } from '../definition.ts';
import type { Outline } from '../explain/describe-tree.ts';
import { branchOf, type Test } from './cases.ts';
import type { Node } from './grow.ts';
import { information } from './splits.ts';

/** A tree whose nodes have any number of children, stored level by level. */
export interface MultiwayTree {
  /** By node: the column that it tests, or -1 for a leaf. */
  readonly columns: Int32Array;
  /** A node's children run from its entry up to the next. */
  readonly firstChildren: Int32Array;
  /** By node: its value in its parent's test. */
  readonly branchValues: Float32Array;
  /** By node, then class: the weight of the training rows that reached it. */
  readonly classWeights: Float64Array;
  readonly categoricalColumns: readonly number[];
}

export function flatten(root: Node, categoricalColumns: readonly number[]): MultiwayTree {
  const nodes = [root];
  const branchValues = [NaN];
  const firstChildren = [1];
  for (const { test, children } of nodes) {
    nodes.push(...children);
    branchValues.push(...Array.from(test?.values ?? []));
    firstChildren.push(nodes.length);
  }
  return {
    columns: Int32Array.from(nodes, ({ test }) => test?.column ?? -1),
    firstChildren: Int32Array.from(firstChildren),
    branchValues: Float32Array.from(branchValues),
    classWeights: Float64Array.from(nodes.flatMap(({ classWeights }) => [...classWeights])),
    categoricalColumns,
  };
}

/** Each node's test, or undefined for a leaf. */
export function testsOf({ columns, firstChildren, branchValues, categoricalColumns }: MultiwayTree) {
  return Array.from(columns, (column, node): Test | undefined => {
    if (column < 0) return undefined;
    const values = branchValues.subarray(firstChildren[node], firstChildren[node + 1]);
    return { column, isCategorical: categoricalColumns.includes(column), values };
  });
}

function classWeightsAt({ state, classCount }: Fitted<MultiwayTree>, node: number): Float64Array {
  return state.classWeights.subarray(node * classCount, (node + 1) * classCount);
}

/** A missing value takes every branch, by its fraction of the training rows. A category new to a node stops there. */
function outputs(fitted: Fitted<MultiwayTree>, x: Matrix): Float64Array {
  const { classCount, state } = fitted;
  const tests = testsOf(state);
  const totals = tests.map((_, node) => sum(classWeightsAt(fitted, node)));
  const outputs = new Float64Array(x.rowCount * classCount);

  function descend(row: number, node: number, fraction: number): void {
    const test = tests[node];
    if (test) {
      const value = x.values[Matrix.rowStart(x, row) + test.column];
      const branch = branchOf(test, value);
      const first = state.firstChildren[node];
      if (branch >= 0) {
        descend(row, first + branch, fraction);
        return;
      }
      if (Number.isNaN(value)) {
        for (let child = first; child < first + test.values.length; child++)
          descend(row, child, (fraction * totals[child]) / totals[node]);
        return;
      }
    }
    for (let k = 0; k < classCount; k++)
      outputs[row * classCount + k] += (fraction * state.classWeights[node * classCount + k]) / totals[node];
  }

  for (let row = 0; row < x.rowCount; row++) descend(row, 0, 1);
  return outputs;
}

function importances(fitted: Fitted<MultiwayTree>): Float64Array {
  const { columns, firstChildren } = fitted.state;
  const removed = new Float64Array(fitted.columnCount);
  columns.forEach((column, node) => {
    if (column < 0) return;
    removed[column] += information(classWeightsAt(fitted, node));
    for (let child = firstChildren[node]; child < firstChildren[node + 1]; child++)
      removed[column] -= information(classWeightsAt(fitted, child));
  });
  return normalised(removed);
}

function outline(fitted: Fitted<MultiwayTree>): Outline[] {
  const tests = testsOf(fitted.state);
  const nodes = tests.map((_, node): Outline => {
    const totals = [...classWeightsAt(fitted, node)];
    return { weight: sum(totals), totals, children: [] };
  });
  tests.forEach((test, node) => {
    if (!test) return;
    const { column, isCategorical, values } = test;
    for (let i = 0; i < values.length; i++) {
      const child = fitted.state.firstChildren[node] + i;
      const limits = { ...(i > 0 && { above: values[i - 1] }), ...(i + 1 < values.length && { atMost: values[i] }) };
      nodes[child].condition = isCategorical ? { column, equals: values[i] } : { column, ...limits };
      nodes[node].children.push(child);
    }
  });
  return nodes;
}

export const multiwayMethods: ModelMethods<MultiwayTree> = { outputs, importances, outline };
