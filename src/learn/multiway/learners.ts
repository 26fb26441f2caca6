import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { argMax, countBelow } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { distinctOf, evenLimits, mean, sortedPresent } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { weighedAsRows } from '../training-set.ts';
import type { Cases, ColumnTable, Test } from './cases.ts';
import { allCases } from './cases.ts';
import { grow, prune } from './grow.ts';
import { flatten, multiwayMethods } from './multiway-tree.ts';
import { isUseful, multiwaySplit, type ScoredTest, TOLERANCE, thresholdSplit } from './splits.ts';

const MAX_INFERRED_CATEGORIES = 8;
const MAX_CATEGORIES = 1000;
const MAX_DEPTH = 500;

const multiwayOptions = (defaults: { minLeaf: number; prune: boolean }) => ({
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

function tableOf(given: TrainingSet, declared: Options['categorical']) {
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

function growAndPrune(table: ColumnTable, cases: Cases, options: Options, choose: (cases: Cases) => Test | undefined) {
  const root = grow(table, cases, options.maxDepth, choose);
  return options.prune ? prune(table, root, cases, options.confidence) : root;
}

/** The best gain ratio among splits of at least average gain; the ratio alone would favour lopsided splits. */
function byGainRatio(splits: readonly ScoredTest[]): ScoredTest | undefined {
  const averageGain = mean(splits.map(({ gain }) => gain));
  const eligible = splits.filter(isUseful).filter(({ gain }) => gain >= averageGain - TOLERANCE);
  return eligible[argMax(eligible.map(({ gainRatio }) => gainRatio))];
}

/** Lowers a threshold to a value that the training table holds, which reads better in a rule. */
function atSeenValue(test: Test, seen: Float64Array): Test {
  const next = countBelow(seen, test.values[0]);
  return { ...test, values: [seen[next] === test.values[0] ? seen[next] : seen[next - 1], Infinity] };
}

export const c45 = defineLearner({
  title: 'C4.5',
  description: 'One pruned tree that takes categories, numbers and gaps.',
  schema: learnerSchema('c45', multiwayOptions({ minLeaf: 2, prune: true })),
  tasks: ['classification'],
  namedColumns: ({ categorical }) => categorical,
  fit(data, options) {
    const { table, weights, distinct, categorical } = tableOf(data, options.categorical);
    const numeric = [...distinct.keys()].filter((column) => !categorical.includes(column));
    const root = growAndPrune(table, allCases(table, weights, numeric), options, (cases) => {
      const splits = distinct.map((values, column) =>
        cases.orders.has(column)
          ? thresholdSplit(table, cases, column, options.minLeaf)
          : multiwaySplit(table, cases, { column, isCategorical: true, values }, options.minLeaf),
      );
      const best = byGainRatio(splits.filter((split) => split !== undefined));
      return best && !best.isCategorical ? atSeenValue(best, distinct[best.column]) : best;
    });
    return flatten(root, categorical);
  },
  ...multiwayMethods,
});

export const id3 = defineLearner({
  title: 'ID3',
  description: 'One tree with a branch for each category of a feature.',
  schema: learnerSchema('id3', {
    ...multiwayOptions({ minLeaf: 1, prune: false }),
    bins: z.int().min(2).max(MAX_CATEGORIES).default(3).describe('Equally full intervals for a numeric column.'),
  }),
  tasks: ['classification'],
  namedColumns: ({ categorical }) => categorical,
  fit(data, options) {
    const { table, weights, sorted, distinct, categorical } = tableOf(data, options.categorical);
    const tests = sorted.map((values, column) => {
      const isCategorical = categorical.includes(column);
      const limits = isCategorical ? distinct[column] : [...evenLimits(values, options.bins), Infinity];
      return { column, isCategorical, values: limits };
    });
    const root = growAndPrune(table, allCases(table, weights, []), options, (cases) => {
      const splits = tests.map((test) => multiwaySplit(table, cases, test, options.minLeaf)).filter(isUseful);
      return splits[argMax(splits.map(({ gain }) => gain))];
    });
    return flatten(root, categorical);
  },
  ...multiwayMethods,
});
