import type { ModelMethods } from '../definition.ts';
import type { Condition, Outline } from '../explain/describe-tree.ts';
import { explainTrees } from '../explain/tree-shap.ts';
import { convertEnsemble } from '../onnx/trees.ts';
import { type Ensemble, ensembleOutputs } from './ensemble.ts';
import { covers, isLeaf, leafValue, leftChild, missingGoesRight, ROOT, splitColumn, splitThreshold } from './tree.ts';

function sidesOf(column: number, threshold: number, missingSide: number): Condition[] {
  if (threshold === Infinity) return [{ column }, { column, missing: 'only' }];
  const sides: Condition[] = [
    { column, atMost: threshold },
    { column, above: threshold },
  ];
  return sides.map((side, i) => (i === missingSide ? { ...side, missing: 'too' } : side));
}

function outline({ trees: [tree], base, scale }: Ensemble): Outline[] {
  const nodes = Array.from(covers(tree), (weight): Outline => ({ weight, totals: [], children: [] }));
  for (let node = nodes.length - 1; node >= ROOT; node--) {
    const outline = nodes[node];
    if (isLeaf(tree, node)) {
      outline.totals = Array.from(base, (start, k) => outline.weight * (start + scale * leafValue(tree, node, k)));
      continue;
    }
    const left = leftChild(tree, node);
    const sides = sidesOf(splitColumn(tree, node), splitThreshold(tree, node), +missingGoesRight(tree, node));
    [nodes[left].condition, nodes[left + 1].condition] = sides;
    outline.children = [left, left + 1];
    outline.totals = nodes[left].totals.map((total, k) => total + nodes[left + 1].totals[k]);
  }
  return nodes;
}

/** What single trees, forests and boosting all do with a fitted model. */
export const ensembleMethods = <State extends Ensemble>(): ModelMethods<State> => ({
  outputs: ({ state }, x, { executor }) => ensembleOutputs(state, x, executor),
  explain: explainTrees,
  importances: ({ state }) => state.importances,
  toOnnx: convertEnsemble,
  outline: ({ state }) => (state.trees.length === 1 && state.link === 'identity' ? outline(state) : undefined),
});
