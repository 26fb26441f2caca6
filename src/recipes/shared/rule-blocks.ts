import type { Fitted } from '../../learn/definition.ts';
import type { Condition } from '../../learn/explain/describe-tree.ts';
import { conditionInWords } from '../../learn/explain/rules.ts';
import { type InnerModel, innerRules, modelWithin, restatedTree } from '../../learn/explain/unwrap.ts';
import type { Block, Column } from '../../report/document.ts';
import { columnsOf } from './document.ts';

/** The words for a model's columns and classes. */
interface Vocabulary {
  readonly columns: readonly string[];
  /** Absent in a regression. */
  readonly classes?: readonly string[];
  /** The words for the values 0, 1, 2... of every column, where they are categories. */
  readonly values?: readonly string[];
}

/** A tree cuts a yes-or-no column like any number, but it reads better as a category. */
function inWords(outer: Fitted, { values }: Vocabulary): InnerModel {
  const { model, restate } = modelWithin(outer);
  const asCategory = ({ column, above }: Condition) => ({ column, equals: above === undefined ? 0 : 1 });
  return { model, restate: values?.length === 2 ? (condition) => asCategory(restate(condition)) : restate };
}

const categoriesOf = ({ columns, values }: Vocabulary) =>
  values && Object.fromEntries(columns.map((column) => [column, values]));

export function treeBlock(model: Fitted, words: Vocabulary, title: string): Block {
  const root = restatedTree(inWords(model, words));
  const note =
    root.children.length === 0 ? 'No split held up, so this tree makes the same forecast for every row.' : undefined;
  const { columns, classes } = words;
  return { kind: 'tree', title, note, root, columns, classes, categories: categoriesOf(words) };
}

export function rulesBlock(model: Fitted, words: Vocabulary, title: string): Block {
  const { columns, classes } = words;
  const names = { featureNames: columns, categoryNames: categoriesOf(words) };
  const outcome: Column[] = classes
    ? [
        { title: 'Then' },
        { title: 'Confidence', format: 'percent', help: 'The share of its training rows that bore it out.' },
      ]
    : columnsOf('signedPercent', 'Expected return');
  const rows = innerRules(inWords(model, words)).map(({ conditions, prediction, support, confidence }) => [
    conditions.map((condition) => conditionInWords(condition, names)).join(' and ') || 'always',
    ...(classes ? [classes[prediction], confidence ?? null] : [prediction]),
    support,
  ]);
  if (rows.length === 0) return { kind: 'text', title, text: 'No rule was certain enough.' };
  const support: Column = {
    title: 'Support',
    format: 'percent',
    help: 'The share of the training rows that it covers.',
  };
  return { kind: 'table', title, columns: [{ title: 'If' }, ...outcome, support], rows };
}
