import * as z from 'zod';
import { argMax } from '../../core/numeric/arrays.ts';
import { evenLimits } from '../../core/numeric/statistics.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { allCases } from './cases.ts';
import { flatten, multiwayMethods } from './multiway-tree.ts';
import { isUseful, multiwaySplit } from './splits.ts';
import { growAndPrune, MAX_CATEGORIES, multiwayOptions, tableOf } from './training.ts';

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
