/*
 * Exact path-dependent TreeSHAP, as an integral. Along the path to a leaf, each column has the fraction `z` of the training
 * weight that its tests let through, and `s`: 1 if the row passes them all, else 0. With f(t) = z (1 - t) + s t, the leaf
 * adds to a column's Shapley value
 *
 *     leaf value * integral from 0 to 1 of (the product of every column's f) * (s - z) / f
 *
 * That is a polynomial, so a few Gauss points give it exactly; and as the products only multiply positive numbers, deep
 * trees lose no digits. Summing leaves from the bottom up makes the cost nodes * points, not leaves * depth².
 */
import { gaussLegendre } from '../../core/numeric/quadrature.ts';
import { covers, isLeaf, leftChild, nodeCount, ROOT, splitColumn, type Tree } from '../tree/tree.ts';

/** Whether a row has passed every test on the path of the column that a node's parent tests. */
export const PASSES = 0;
export const FAILS_HERE = 1;
export const FAILED_EARLIER = 2;
export const STANDINGS = 3;

/** By node, about the step to it from its parent. */
function stepsOf(tree: Tree) {
  const count = nodeCount(tree);
  const cover = covers(tree);
  const parents = new Int32Array(count);
  const columns = new Int32Array(count);
  /** The nearest step above on the same column, or ROOT. */
  const earlier = new Int32Array(count);
  /** The part of its parent's training weight that takes the step. */
  const fractions = new Float64Array(count);
  /** How many different columns the path has tested, which is the degree of its polynomial. */
  const columnsMet = new Int32Array(count);
  for (let node = ROOT; node < count; node++) {
    if (isLeaf(tree, node)) continue;
    const column = splitColumn(tree, node);
    let same = node;
    while (same !== ROOT && columns[same] !== column) same = parents[same];
    for (const child of [leftChild(tree, node), leftChild(tree, node) + 1]) {
      parents[child] = node;
      columns[child] = column;
      earlier[child] = same;
      fractions[child] = cover[node] > 0 ? cover[child] / cover[node] : 0.5;
      columnsMet[child] = columnsMet[node] + Number(same === ROOT);
    }
  }
  return {
    parents,
    columns,
    earlier,
    fractions,
    maxColumns: columnsMet.reduce((largest, met) => Math.max(largest, met), 1),
  };
}

/** What no row changes. `factors` and `credits` go by node, then standing, then Gauss point. */
export interface ShapTables extends ReturnType<typeof stepsOf> {
  readonly pointCount: number;
  /** The f of the step's column after the step, over that before it. */
  readonly factors: Float64Array;
  /**
   * How the step changes its column's (s - z) / f, times the point's weight. Over a path these add up to the leaf's
   * own, so a step can be credited once for all the leaves below it. After a failure nothing changes any more.
   */
  readonly credits: Float64Array;
}

export function shapTables(tree: Tree): ShapTables {
  const steps = stepsOf(tree);
  const { earlier, fractions, maxColumns } = steps;
  const { points, weights } = gaussLegendre(Math.ceil(maxColumns / 2));
  const pointCount = points.length;
  const factors = new Float64Array(fractions.length * STANDINGS * pointCount);
  const credits = new Float64Array(factors.length);
  const z = new Float64Array(fractions.length).fill(1);
  for (let node = ROOT + 1; node < fractions.length; node++) {
    const zBefore = z[earlier[node]];
    z[node] = zBefore * fractions[node];
    for (let point = 0; point < pointCount; point++) {
      const t = points[point];
      const at = node * STANDINGS * pointCount + point;
      const fBefore = zBefore * (1 - t) + t;
      const fPassing = z[node] * (1 - t) + t;
      const creditBefore = (1 - zBefore) / fBefore;
      factors[at + PASSES * pointCount] = fPassing / fBefore;
      factors[at + FAILS_HERE * pointCount] = (z[node] * (1 - t)) / fBefore;
      factors[at + FAILED_EARLIER * pointCount] = fractions[node];
      credits[at + PASSES * pointCount] = weights[point] * ((1 - z[node]) / fPassing - creditBefore);
      credits[at + FAILS_HERE * pointCount] = weights[point] * (-1 / (1 - t) - creditBefore);
    }
  }
  return { ...steps, pointCount, factors, credits };
}
