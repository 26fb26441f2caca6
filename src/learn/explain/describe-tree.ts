import { InputError } from '../../input/input-error.ts';
import { argMax } from '../../numeric/arrays.ts';
import { sum } from '../../numeric/statistics.ts';
import type { Fitted } from '../definition.ts';
import { classWeightsAt, type MultiwayTree, testsOf } from '../multiway/multiway-tree.ts';
import type { Selection } from '../selection/selected.ts';
import { plainModel } from '../stored-model.ts';
import type { Ensemble } from '../tree/ensemble.ts';
import {
  covers,
  isLeaf,
  leafValue,
  leftChild,
  missingGoesRight,
  ROOT,
  splitColumn,
  splitThreshold,
} from '../tree/tree.ts';
import type { Wrapped } from '../wrappers/nested.ts';

/** What a row's value in one column must be. Limits that do not apply are absent. */
export interface Condition {
  readonly column: number;
  /** A category. */
  readonly equals?: number;
  readonly above?: number;
  readonly atMost?: number;
  /** Whether rows without a value come this way, or only they do. ID3 and C4.5 send them partly down every branch. */
  readonly missing?: 'too' | 'only';
}

export interface TreeNode {
  /** What leads here from the parent. The root has none. */
  readonly condition?: Condition;
  /** The share of the training rows that reach the node, by weight. */
  readonly support: number;
  /** Their commonest class or, in a regression, their mean. */
  readonly prediction: number;
  /** The share of them that are of that class. A regression has none. */
  readonly confidence?: number;
  /** The share of each class; empty in a regression. */
  readonly probabilities: readonly number[];
  readonly children: readonly TreeNode[];
}

/** A node of either layout. `totals` is its class shares, or its mean, times its weight. */
interface Outline {
  condition?: Condition;
  weight: number;
  totals: number[];
  children: number[];
}

function outlineMultiway(fitted: Fitted<MultiwayTree>): Outline[] {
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

function sidesOf(column: number, threshold: number, missingSide: number): Condition[] {
  if (threshold === Infinity) return [{ column }, { column, missing: 'only' }];
  const sides: Condition[] = [
    { column, atMost: threshold },
    { column, above: threshold },
  ];
  return sides.map((side, i) => (i === missingSide ? { ...side, missing: 'too' } : side));
}

function outlineBinary({ trees: [tree], base, scale }: Ensemble): Outline[] {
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

function outlineSelected({ members: [{ model, columns }] }: Selection): Outline[] {
  return outline(model).map(({ condition, ...node }) => ({
    ...node,
    condition: condition && { ...condition, column: columns[condition.column] },
  }));
}

function outline(fitted: Fitted): Outline[] {
  const { kind } = fitted.spec;
  if (kind === 'sampled') return outline((fitted.state as Wrapped).model);
  if (kind === 'selected') return outlineSelected(fitted.state as Selection);
  if (kind === 'id3' || kind === 'c45') return outlineMultiway(fitted as Fitted<MultiwayTree>);
  const ensemble = fitted.state as Ensemble;
  if (ensemble.trees?.length === 1 && ensemble.link === 'identity') return outlineBinary(ensemble);
  throw new InputError(`This ${kind} model is not a single tree. Use decision-tree, id3 or c45.`);
}

/** A single tree as plain nested objects, for drawing or reading. */
export function describeTree(model: Fitted): TreeNode {
  const outlines = outline(plainModel(model));
  const nodes = new Array<TreeNode>(outlines.length);
  // Children come after their parents, and a tree may be too deep for recursion.
  for (let node = nodes.length - 1; node >= ROOT; node--) {
    const { condition, weight, totals, children } = outlines[node];
    const outputs = totals.map((total) => total / weight);
    const forecast =
      model.classCount === 0
        ? { prediction: outputs[0], probabilities: [] }
        : { prediction: argMax(outputs), confidence: Math.max(...outputs), probabilities: outputs };
    const support = weight / outlines[ROOT].weight;
    nodes[node] = { ...(condition && { condition }), support, ...forecast, children: children.map((i) => nodes[i]) };
  }
  return nodes[ROOT];
}

/** For each column, the thresholds at which a single tree cuts it, ascending. */
export function cutPoints(model: Fitted): number[][] {
  const cuts = Array.from({ length: plainModel(model).columnCount }, () => new Set<number>());
  for (const { condition } of outline(model))
    if (condition?.atMost !== undefined) cuts[condition.column].add(condition.atMost);
  return cuts.map((used) => [...used].sort((a, b) => a - b));
}
