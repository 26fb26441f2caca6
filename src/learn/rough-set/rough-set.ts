import * as z from 'zod';
import { argMax } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { normalised, sum } from '../../core/numeric/statistics.ts';
import { defineLearner, type Fitted, learnerSchema } from '../definition.ts';
import { beforeCutting, type Cuts, evenCuts, toIntervals } from '../discrete/intervals.ts';
import type { Rule } from '../explain/rules.ts';
import { classTotals } from '../targets.ts';
import { weighedAsRows } from '../training-set.ts';
import { type Certainty, type DecisionTable, findReduct, groupWeights, isCertain, partitionBy } from './reduct.ts';

/** The category of a missing value. Intervals follow it. */
const MISSING = 0;

interface Group {
  /** One for each column of the reduct. */
  readonly categories: readonly number[];
  /** By class. */
  readonly weights: readonly number[];
}

export interface RoughSet {
  readonly cuts: Cuts;
  /** The columns that the rules test. */
  readonly reduct: readonly number[];
  /** The fraction of the training rows that the rules cover. */
  readonly dependency: number;
  /** The positive region: each group is a rule. */
  readonly groups: readonly Group[];
  /** By class, the weight of all training rows. */
  readonly classWeights: readonly number[];
}

function categoriesOf(cuts: Cuts, x: Matrix): Int32Array[] {
  const intervals = toIntervals(cuts, x);
  return cuts.map((_, column) => new Int32Array(Matrix.column(intervals, column).map((bin) => bin + 1 || MISSING)));
}

function certainGroups(table: DecisionTable, reduct: readonly number[], certainty: Certainty): Group[] {
  const partition = partitionBy(table, reduct);
  const totals = groupWeights(table, partition);
  const groups: Group[] = [];
  partition.groupOf.forEach((group, row) => {
    if (group < groups.length) return;
    const weights = [...totals.subarray(group * table.classCount, (group + 1) * table.classCount)];
    groups.push({ categories: reduct.map((column) => table.columns[column][row]), weights });
  });
  return groups.filter(({ weights }) => isCertain(sum(weights), Math.max(...weights), certainty));
}

/** Groups by their first category, then their second, and so on. */
interface Lookup {
  readonly next: Lookup[];
  probabilities?: readonly number[];
}

function lookupOf(groups: readonly Group[]): Lookup {
  const root: Lookup = { next: [] };
  for (const group of groups) {
    let node = root;
    for (const category of group.categories) node = node.next[category] ??= { next: [] };
    node.probabilities = normalised(group.weights);
  }
  return root;
}

/** A row that meets no rule gets the overall class fractions. */
function outputs({ state, classCount }: Fitted<RoughSet>, x: Matrix): Float64Array {
  const { cuts, reduct, groups, classWeights } = state;
  const columns = categoriesOf(
    reduct.map((column) => cuts[column]),
    Matrix.pickColumns(x, reduct),
  );
  const root = lookupOf(groups);
  const prior = normalised(classWeights);
  const probabilities = new Float64Array(x.rowCount * classCount);
  for (let row = 0; row < x.rowCount; row++) {
    let node: Lookup | undefined = root;
    for (let i = 0; node && i < columns.length; i++) node = node.next[columns[i][row]];
    const found = node?.probabilities ?? prior;
    for (let k = 0; k < classCount; k++) probabilities[row * classCount + k] = found[k];
  }
  return probabilities;
}

export const roughSet = defineLearner({
  schema: learnerSchema('rough-set', {
    precision: z.number().gt(0.5).max(1).default(0.7).describe("The share of a rule's rows that must bear it out."),
    minRows: z.int().min(1).default(5).describe('The fewest training rows that a rule must cover.'),
    bins: z.int().min(2).max(100).default(3).describe('Equally full intervals for a column with more values.'),
  }),
  title: 'Rough-set rules',
  description: 'Draws if-then rules from the fewest features that tell the classes apart.',
  tasks: ['classification'],
  fit(given, options): RoughSet {
    const data = weighedAsRows(given);
    const cuts = evenCuts(data.x, options.bins);
    const table = { ...data, columns: categoriesOf(cuts, data.x) };
    const { columns: reduct, dependency } = findReduct(table, options);
    const classWeights = [...classTotals(data)];
    return { cuts, reduct, dependency, groups: certainGroups(table, reduct, options), classWeights };
  },
  outputs,
  rules: ({ state }) => rulesOf(state),
});

/** The best supported first. No row meets two of them. */
function rulesOf({ cuts, reduct, groups, classWeights }: RoughSet): Rule[] {
  const ruleOf = ({ categories, weights }: Group): Rule => ({
    conditions: reduct.map((column, i) =>
      categories[i] === MISSING
        ? { column, missing: 'only' }
        : beforeCutting(cuts, { column, equals: categories[i] - 1 }),
    ),
    support: sum(weights) / sum(classWeights),
    prediction: argMax(weights),
    confidence: Math.max(...weights) / sum(weights),
    probabilities: normalised([...weights]),
  });
  return groups.map(ruleOf).sort((a, b) => b.support - a.support);
}
