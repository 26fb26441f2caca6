import type { Fitted } from '../definition.ts';
import type { Discretised } from '../discrete/discretised.ts';
import { beforeCutting } from '../discrete/intervals.ts';
import { type RoughSet, roughRules } from '../rough-set/rough-set.ts';
import type { Wrapped } from '../wrappers/nested.ts';
import type { VotingEnsemble } from '../wrappers/voting-ensemble.ts';
import { type Condition, describeTree, type TreeNode } from './describe-tree.ts';
import { type Rule, treeRules } from './rules.ts';

/** A model inside others, and how to say its conditions of the outermost one's columns. */
export interface InnerModel<State = unknown> {
  readonly model: Fitted<State>;
  restate(condition: Condition): Condition;
}

const unchanged = (condition: Condition) => condition;

function wrapped({ state }: Fitted): InnerModel {
  return { model: (state as Wrapped).model, restate: unchanged };
}

function onlyMember({ state }: Fitted): InnerModel {
  const [{ model, columns }] = (state as VotingEnsemble).members;
  return { model, restate: (condition) => ({ ...condition, column: columns?.[condition.column] ?? condition.column }) };
}

function cutUp({ state }: Fitted): InnerModel {
  const { model, cuts } = state as Discretised;
  return { model, restate: (condition) => beforeCutting(cuts, condition) };
}

const OPENERS: Readonly<Record<string, (model: Fitted) => InnerModel>> = {
  sampled: wrapped,
  tuned: wrapped,
  selected: onlyMember,
  'hidden-markov': onlyMember,
  discretised: cutUp,
};

/** The first model of that kind on the way in, or else the innermost. */
export function modelWithin<State>(outer: Fitted, kind?: string): InnerModel<State> {
  const opened = outer.spec.kind === kind ? undefined : OPENERS[outer.spec.kind]?.(outer);
  if (!opened) return { model: outer as Fitted<State>, restate: unchanged };
  const { model, restate } = modelWithin<State>(opened.model, kind);
  return { model, restate: (condition) => opened.restate(restate(condition)) };
}

export function innerRules({ model, restate }: InnerModel): Rule[] {
  const rules = model.spec.kind === 'rough-set' ? roughRules(model.state as RoughSet) : treeRules(model);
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
