import { InputError } from '../../core/input-error.ts';
import type { Fitted } from '../definition.ts';
import { ownClasses } from '../labels.ts';
import { type Condition, describeTree, type TreeNode } from './describe-tree.ts';

export interface Names {
  /** Default: x0, x1, x2... */
  readonly featureNames?: readonly string[];
  /** Default: the model's own labels, or class 0, class 1... */
  readonly classNames?: readonly string[];
}

/** The given names, checked against the model, or else numbered ones. Classes past the last that had rows are dropped. */
export function namesFor(model: Fitted, given: Names): Required<Names> {
  const { columnCount, classCount } = model;
  const numbered = (prefix: string, length: number) => Array.from({ length }, (_, i) => prefix + i);
  const {
    featureNames = numbered('x', columnCount),
    classNames = ownClasses(model)?.map(String) ?? numbered('class ', classCount),
  } = given;
  if (featureNames.length !== columnCount) {
    throw new InputError(
      `featureNames has ${featureNames.length} names for ${columnCount} columns. Give one for each.`,
    );
  }
  if (classNames.length < classCount) {
    throw new InputError(`classNames has ${classNames.length} names for ${classCount} classes. Give one for each.`);
  }
  return { featureNames, classNames: classNames.slice(0, classCount) };
}

/** A leaf, and all that a row must meet to reach it: one condition for each column tested. */
export interface Rule extends Omit<TreeNode, 'condition' | 'children'> {
  readonly conditions: readonly Condition[];
}

export interface RuleNames extends Names {
  /** By feature name, then value: what a category is called. */
  readonly categoryNames?: Readonly<Record<string, Readonly<Record<number, string>>>>;
  /** Says "or missing" of each condition that a missing value meets. Default: false. */
  readonly showMissing?: boolean;
}

/** A later test of a column only narrows an earlier one, so its limits replace the earlier ones. */
function narrowed({ missing: before, ...earlier }: Condition, { missing, ...later }: Condition): Condition {
  if (before === 'only' || missing === 'only') return { column: later.column, missing: 'only' };
  return { ...earlier, ...later, ...(before && missing && { missing }) };
}

function withCondition(conditions: readonly Condition[], added: Condition | undefined): readonly Condition[] {
  if (!added) return conditions;
  const at = conditions.findIndex(({ column }) => column === added.column);
  return at < 0 ? [...conditions, added] : conditions.with(at, narrowed(conditions[at], added));
}

/** A single tree's leaves as rules, the best supported first. No row meets two of them. */
export function treeRules(model: Fitted): Rule[] {
  const rules: Rule[] = [];
  const open = [{ node: describeTree(model), before: [] as readonly Condition[] }];
  for (const { node, before } of open) {
    const { condition, children, ...forecast } = node;
    const conditions = withCondition(before, condition);
    if (children.length === 0) rules.push({ conditions, ...forecast });
    for (const child of children) open.push({ node: child, before: conditions });
  }
  return rules.sort((a, b) => b.support - a.support);
}

/** The shortest decimal that is the same 32-bit float, so that a printed rule cuts exactly where the tree does. */
function shortest(value: number): string {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

function limitsInWords(name: string, { above, atMost }: Condition): string {
  if (atMost === undefined) return above === undefined ? `${name} is present` : `${name} > ${shortest(above)}`;
  return `${above === undefined ? '' : `${shortest(above)} < `}${name} <= ${shortest(atMost)}`;
}

/** Such as "rsi <= 30" or "outlook = sunny". */
export function conditionInWords(condition: Condition, names: RuleNames = {}): string {
  const { column, equals, missing } = condition;
  const name = names.featureNames?.[column] ?? `x${column}`;
  if (missing === 'only') return `${name} is missing`;
  if (equals !== undefined) return `${name} = ${names.categoryNames?.[name]?.[equals] ?? shortest(equals)}`;
  const limits = limitsInWords(name, condition);
  return missing && names.showMissing ? `(${limits} or missing)` : limits;
}

/** A single tree as text, one rule to a line. */
export function formatRules(model: Fitted, names: RuleNames = {}): string {
  const rules = treeRules(model);
  const { classNames } = namesFor(model, names);
  const percent = (fraction: number) => `${Number((100 * fraction).toPrecision(3))}%`;
  const line = ({ conditions, prediction, support, confidence }: Rule) => {
    const tests = conditions.map((condition) => conditionInWords(condition, names)).join(' AND ');
    const outcome =
      confidence === undefined
        ? `${Number(prediction.toPrecision(6))} (support ${percent(support)})`
        : `${classNames[prediction]} (support ${percent(support)}, confidence ${percent(confidence)})`;
    return tests ? `IF ${tests} THEN ${outcome}` : `ALWAYS ${outcome}`;
  };
  return rules.map(line).join('\n');
}
