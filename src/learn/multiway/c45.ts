import { argMax, countBelow } from '../../core/numeric/arrays.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { allCases, type Test } from './cases.ts';
import { flatten, multiwayMethods } from './multiway-tree.ts';
import { isUseful, multiwaySplit, type ScoredTest, TOLERANCE, thresholdSplit } from './splits.ts';
import { growAndPrune, multiwayOptions, tableOf } from './training.ts';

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
