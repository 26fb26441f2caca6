import { sum } from '../../core/numeric/statistics.ts';
import type { Ensemble } from '../tree/ensemble.ts';
import {
  isLeaf,
  leafValue,
  leftChild,
  missingGoesRight,
  nodeCount,
  splitColumn,
  splitThreshold,
  type Tree,
} from '../tree/tree.ts';
import { type Converter, onnxLinks } from './graph.ts';
import { type Attribute, type List, ML_DOMAIN } from './protobuf.ts';

const varintBytes = (value: number) => Math.ceil(Math.log2(value + 2) / 7);

/** A tree with several values to a leaf leaves out the zeros, which most are. */
const votes = (tree: Tree, node: number, index: number) =>
  isLeaf(tree, node) && (tree.width === 1 || leafValue(tree, node, index) !== 0);

/** At least the bytes that a tree takes, and close to them. */
function bytesOf(tree: Tree, treeNumber: number, columnCount: number, marginCount: number): number {
  const count = nodeCount(tree);
  let voteCount = 0;
  for (let node = 0; node < count; node++) for (let k = 0; k < tree.width; k++) voteCount += +votes(tree, node, k);
  const idBytes = varintBytes(treeNumber) + varintBytes(count);
  const restOfNode = 15 + varintBytes(columnCount) + varintBytes(count);
  return count * (idBytes + restOfNode) + voteCount * (idBytes + 4 + varintBytes(marginCount));
}

function attributesOf({ trees, treeOutputs, base }: Ensemble): Record<string, Attribute> {
  const byNode =
    <Item>(itemOf: (tree: Tree, node: number, treeNumber: number) => Item): List<Item> =>
    (emit) => {
      for (const [treeNumber, tree] of trees.entries())
        for (let node = 0; node < nodeCount(tree); node++) emit(itemOf(tree, node, treeNumber));
    };
  const bySplit = (itemOf: (tree: Tree, node: number) => number) =>
    byNode((tree, node) => (isLeaf(tree, node) ? 0 : itemOf(tree, node)));
  const byVote =
    (itemOf: (treeNumber: number, node: number, index: number) => number): List<number> =>
    (emit) => {
      for (const [treeNumber, tree] of trees.entries())
        for (let node = 0; node < nodeCount(tree); node++)
          for (let k = 0; k < tree.width; k++) if (votes(tree, node, k)) emit(itemOf(treeNumber, node, k));
    };
  return {
    n_targets: base.length,
    nodes_treeids: { ints: byNode((_tree, _node, treeNumber) => treeNumber) },
    nodes_nodeids: { ints: byNode((_, node) => node) },
    nodes_modes: { strings: byNode((tree, node) => (isLeaf(tree, node) ? 'LEAF' : 'BRANCH_LEQ')) },
    nodes_featureids: { ints: bySplit(splitColumn) },
    nodes_values: { floats: bySplit(splitThreshold) },
    nodes_truenodeids: { ints: bySplit(leftChild) },
    nodes_falsenodeids: { ints: bySplit((tree, node) => leftChild(tree, node) + 1) },
    nodes_missing_value_tracks_true: { ints: bySplit((tree, node) => Number(!missingGoesRight(tree, node))) },
    target_treeids: { ints: byVote((treeNumber) => treeNumber) },
    target_nodeids: { ints: byVote((_, node) => node) },
    target_ids: { ints: byVote((treeNumber, _, k) => treeOutputs[treeNumber] + k) },
    target_weights: { floats: byVote((treeNumber, node, k) => leafValue(trees[treeNumber], node, k)) },
  };
}

/**
 * Classifiers use the regressor too: ONNX's own tree classifier treats two classes as a special case, by rules that it
 * does not specify. Scaling after the sum keeps whole votes whole, so that ties stay ties.
 */
export const convertEnsemble: Converter<Ensemble> = (graph, { state, columnCount }, x) => {
  graph.reserve(sum(state.trees.map((tree, i) => bytesOf(tree, i, columnCount, state.base.length))));
  const sums = graph.apply('TreeEnsembleRegressor', [x], attributesOf(state), ML_DOMAIN);
  const margins = graph.apply('Add', [graph.apply('Mul', [sums, graph.floats(state.scale)]), graph.floats(state.base)]);
  return graph.likeliest(onnxLinks[state.link](graph, margins));
};
