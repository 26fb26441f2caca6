import { InputError } from '../../core/input-error.ts';
import { argMax } from '../../core/numeric/arrays.ts';
import type { Fitted } from '../definition.ts';
import { definitionOf } from '../engine.ts';
import { plainModel } from '../stored-model.ts';
import { ROOT } from '../tree/tree.ts';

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
  /** The fraction of the training rows that reach the node, by weight. */
  readonly support: number;
  /** The position of their commonest class among the model's `classes` or, in a regression, their mean. */
  readonly prediction: number;
  /** The fraction of them that are of that class. A regression has none. */
  readonly confidence?: number;
  /** The fraction of each class; empty in a regression. */
  readonly probabilities: readonly number[];
  readonly children: readonly TreeNode[];
}

/** A tree's node, however it is stored. `totals` is its class fractions, or its mean, times its weight. */
export interface Outline {
  condition?: Condition;
  weight: number;
  totals: number[];
  children: number[];
}

function outline(fitted: Fitted): Outline[] {
  const nodes = definitionOf(fitted.spec).outline?.(fitted, outline);
  if (nodes) return nodes;
  throw new InputError(`This ${fitted.spec.kind} model is not a single tree. Use decision-tree, id3 or c45.`);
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
