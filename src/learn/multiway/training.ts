import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { distinctOf, sortedPresent } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { weighedAsRows } from '../training-set.ts';
import type { Cases, ColumnTable, Test } from './cases.ts';
import { grow, prune } from './grow.ts';

const MAX_INFERRED_CATEGORIES = 8;
export const MAX_CATEGORIES = 1000;
const MAX_DEPTH = 500;

export const multiwayOptions = (defaults: { minLeaf: number; prune: boolean }) => ({
  categorical: z
    .array(z.int().min(0))
    .optional()
    .describe(
      `Columns of categories, from 0. Default: those with at most ${MAX_INFERRED_CATEGORIES} values, all whole.`,
    ),
  maxDepth: z.int().min(1).max(MAX_DEPTH).default(MAX_DEPTH).describe('The most tests on the way to a leaf.'),
  minLeaf: z.int().min(1).default(defaults.minLeaf).describe('A split needs two branches with this many rows.'),
  prune: z
    .boolean()
    .default(defaults.prune)
    .describe('Whether to cut back branches that are unlikely to hold on new rows.'),
  confidence: z.number().gt(0).max(0.5).default(0.25).describe("Pruning's confidence level. Lower prunes more."),
});

type Options = z.output<z.ZodObject<ReturnType<typeof multiwayOptions>>>;

export function tableOf(given: TrainingSet, declared: Options['categorical']) {
  const { x, y, classCount, weights = new Float64Array(y.length).fill(1) } = weighedAsRows(given);
  const table: ColumnTable = {
    columns: Array.from({ length: x.columnCount }, (_, i) => Matrix.column(x, i)),
    y,
    classCount,
  };
  const sorted = table.columns.map(sortedPresent);
  const distinct = sorted.map(distinctOf);
  const looksCategorical = (column: number) =>
    distinct[column].length <= MAX_INFERRED_CATEGORIES && distinct[column].every(Number.isInteger);
  const categorical = declared ?? [...distinct.keys()].filter(looksCategorical);
  for (const column of categorical) checkCategories(column, distinct);
  return { table, weights, sorted, distinct, categorical };
}

function checkCategories(column: number, distinct: readonly Float64Array[]): void {
  if (column >= distinct.length) {
    throw new InputError(`categorical: there is no column ${column}. Columns run from 0 to ${distinct.length - 1}.`);
  }
  if (distinct[column].length > MAX_CATEGORIES) {
    throw new InputError(
      `categorical: column ${column} has ${distinct[column].length} values, and the limit is ${MAX_CATEGORIES}. Leave it out of the list to split it as numbers.`,
    );
  }
}

export function growAndPrune(
  table: ColumnTable,
  cases: Cases,
  options: Options,
  choose: (cases: Cases) => Test | undefined,
) {
  const root = grow(table, cases, options.maxDepth, choose);
  return options.prune ? prune(table, root, cases, options.confidence) : root;
}
