import type { Fitted } from '../definition.ts';
import { definitionOf } from '../engine.ts';
import { type Condition, describeTree, type TreeNode } from './describe-tree.ts';
import { type Rule, treeRules } from './rules.ts';

/** A model inside wrappers. `restate` translates its conditions to the outermost model's columns and values. */
export interface InnerModel<State = unknown> {
  readonly model: Fitted<State>;
  restate(condition: Condition): Condition;
}

/** The first model of that kind on the way in, or else the innermost. */
export function modelWithin<State>(outer: Fitted, kind?: string): InnerModel<State> {
  const opened = outer.spec.kind === kind ? undefined : definitionOf(outer.spec).unwrap?.(outer);
  if (!opened) return { model: outer as Fitted<State>, restate: (condition) => condition };
  const { model, restate } = modelWithin<State>(opened.model, kind);
  return { model, restate: (condition) => opened.restate(restate(condition)) };
}

export function innerRules({ model, restate }: InnerModel): Rule[] {
  const rules = definitionOf(model.spec).rules?.(model) ?? treeRules(model);
  return rules.map((rule) => ({ ...rule, conditions: rule.conditions.map(restate) }));
}

/** A tree's or a rough set's rules, on the columns and values that any selecting or discretising around it was given. */
export const modelRules = (model: Fitted): Rule[] => innerRules(modelWithin(model));

export function restatedTree({ model, restate }: InnerModel): TreeNode {
  const restated = ({ condition, children, ...node }: TreeNode): TreeNode => ({
    ...node,
    ...(condition && { condition: restate(condition) }),
    children: children.map(restated),
  });
  return restated(describeTree(model));
}
