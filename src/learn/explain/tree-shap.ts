// The method and its symbols are set out in shap-tables.ts.

import { addScaled } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import type { Explanation, Fitted } from '../definition.ts';
import type { Ensemble } from '../tree/ensemble.ts';
import { childFor, covers, isLeaf, leafValue, nodeCount, ROOT, type Tree } from '../tree/tree.ts';
import { FAILED_EARLIER, FAILS_HERE, PASSES, type ShapTables, STANDINGS, shapTables } from './shap-tables.ts';
import { toProbabilities } from './to-probabilities.ts';

/** Explains one row at a time. Siblings are adjacent and follow their parent, so both passes simply run over pairs. */
class TreeExplainer {
  readonly #tree: Tree;
  readonly #tables: ShapTables;
  readonly #standings: Uint8Array;
  /** By node, then point: the product of every column's f on the path to it. */
  readonly #products: Float64Array;
  /** By branching node, output and point: the sum over the leaves below of value * product. */
  readonly #sums: Float64Array;

  constructor(tree: Tree) {
    this.#tree = tree;
    this.#tables = shapTables(tree);
    this.#standings = new Uint8Array(nodeCount(tree));
    this.#products = new Float64Array(nodeCount(tree) * this.#tables.pointCount).fill(1);
    this.#sums = new Float64Array(this.#products.length * tree.width);
  }

  /** From the root down, sets the standings and products for the row whose cells begin at `start`. */
  descend(cells: Float32Array, start: number): void {
    const tree = this.#tree;
    const standings = this.#standings;
    const products = this.#products;
    const { parents, columns, earlier, factors, pointCount } = this.#tables;
    for (let left = ROOT + 1; left < standings.length; left += 2) {
      const right = left + 1;
      const parent = parents[left];
      const taken = childFor(tree, parent, cells[start + columns[left]]);
      const hasFailed = standings[earlier[left]] !== PASSES;
      standings[taken] = hasFailed ? FAILED_EARLIER : PASSES;
      standings[left + right - taken] = hasFailed ? FAILED_EARLIER : FAILS_HERE;
      const leftEntry = (left * STANDINGS + standings[left]) * pointCount;
      const rightEntry = (right * STANDINGS + standings[right]) * pointCount;
      for (let point = 0; point < pointCount; point++) {
        const product = products[parent * pointCount + point];
        products[left * pointCount + point] = product * factors[leftEntry + point];
        products[right * pointCount + point] = product * factors[rightEntry + point];
      }
    }
  }

  /** From the leaves up, adds `scale` times each step's credit to `out`, in which columns lie `stride` apart. */
  ascend(out: Float64Array, first: number, stride: number, scale: number): void {
    const tree = this.#tree;
    const standings = this.#standings;
    const products = this.#products;
    const sums = this.#sums;
    const { parents, columns, credits, pointCount } = this.#tables;
    const { width } = tree;
    for (let left = standings.length - 2; left > ROOT; left -= 2) {
      const right = left + 1;
      const leftEntry = (left * STANDINGS + standings[left]) * pointCount;
      const rightEntry = (right * STANDINGS + standings[right]) * pointCount;
      // A leaf's sum is never stored: it is its value times its product.
      const leftIsLeaf = isLeaf(tree, left);
      const rightIsLeaf = isLeaf(tree, right);
      const leftTerms = leftIsLeaf ? products : sums;
      const rightTerms = rightIsLeaf ? products : sums;
      for (let output = 0; output < width; output++) {
        const leftFrom = (leftIsLeaf ? left : left * width + output) * pointCount;
        const rightFrom = (rightIsLeaf ? right : right * width + output) * pointCount;
        const leftValue = leftIsLeaf ? leafValue(tree, left, output) : 1;
        const rightValue = rightIsLeaf ? leafValue(tree, right, output) : 1;
        const parentFrom = (parents[left] * width + output) * pointCount;
        let credit = 0;
        for (let point = 0; point < pointCount; point++) {
          const leftSum = leftValue * leftTerms[leftFrom + point];
          const rightSum = rightValue * rightTerms[rightFrom + point];
          sums[parentFrom + point] = leftSum + rightSum;
          credit += leftSum * credits[leftEntry + point] + rightSum * credits[rightEntry + point];
        }
        out[first + columns[left] * stride + output] += scale * credit;
      }
    }
  }
}

/** The tree's outputs, averaged over its training rows. */
function meanOutputs(tree: Tree): Float64Array {
  const cover = covers(tree);
  const means = new Float64Array(tree.width);
  for (let node = ROOT; node < cover.length; node++) {
    if (!isLeaf(tree, node)) continue;
    for (let k = 0; k < tree.width; k++) means[k] += (leafValue(tree, node, k) * cover[node]) / cover[ROOT];
  }
  return means;
}

/** The Shapley values of the margins, before the ensemble's link. */
export function explainMargins({ trees, treeOutputs, scale, base: start }: Ensemble, x: Matrix): Explanation {
  const base = start.slice();
  const rowLength = x.columnCount * base.length;
  const contributions = new Float64Array(x.rowCount * rowLength);
  for (const [i, tree] of trees.entries()) {
    const firstMargin = treeOutputs[i];
    addScaled(base.subarray(firstMargin, firstMargin + tree.width), meanOutputs(tree), scale);
    const explainer = new TreeExplainer(tree);
    for (let row = 0; row < x.rowCount; row++) {
      explainer.descend(x.values, Matrix.rowStart(x, row));
      explainer.ascend(contributions, row * rowLength + firstMargin, base.length, scale);
    }
  }
  return { base, contributions };
}

/** A learner's `explain`. A boosted classifier's values are exact in log-odds, and then carried over to probabilities. */
export function explainTrees({ state }: Fitted<Ensemble>, x: Matrix): Explanation {
  const explanation = explainMargins(state, x);
  return state.link === 'identity' ? explanation : toProbabilities(explanation, x.columnCount, state.link);
}
