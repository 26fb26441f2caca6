import * as z from 'zod';
import { range } from '../../core/numeric/arrays.ts';
import type { Engine } from '../definition.ts';
import type { ValidationSplit } from '../training-set.ts';
import type { Scoring, SubsetScorer } from '../tuning/validation-score.ts';
import { correlationSelection, crossCorrelation, type ScreeningOptions } from './correlations.ts';
import { lassoOrder } from './lasso-order.ts';
import { importanceAgainstControl } from './permutation.ts';
import { forwardSelection, searchSubsets } from './subsets.ts';

/** For the methods that only rank, or would take long to stop by themselves. */
export const DEFAULT_MAX_FEATURES = 10;

export const selectorOptions = {
  trials: z.int().min(1).default(400).describe('How many subsets to try; all of them if there are no more.'),
  least: z.int().min(1).optional().describe('The fewest features in a subset. Default: 10 in 24 of them.'),
  most: z
    .int()
    .min(1)
    .optional()
    .describe('The most features to keep. Default: 10 for forward, cross-correlation and lasso; otherwise any number.'),
};

export interface Selecting extends Scoring, z.output<z.ZodObject<typeof selectorOptions>> {
  readonly split: ValidationSplit;
  readonly judge: SubsetScorer;
  readonly engine: Engine;
  readonly signal?: AbortSignal;
  /** The training rows among their neighbours in time. Without it, screening looks at no earlier bars. */
  readonly series?: Parameters<typeof crossCorrelation>[0] & ScreeningOptions;
}

/** Each gives its evidence, and the `columns` that it would keep, best first. */
export const selectors = {
  async permutation(selecting: Selecting) {
    const found = await importanceAgainstControl(selecting.split, selecting, selecting.engine);
    return { ...found, columns: found.columns.slice(0, selecting.most) };
  },
  subsets: (selecting: Selecting) => searchSubsets(selecting.split.train.x.columnCount, selecting.judge, selecting),
  forward: ({ split, judge, most = DEFAULT_MAX_FEATURES }: Selecting) =>
    forwardSelection(range(0, split.train.x.columnCount), judge, most),
  correlation: ({ split, most }: Selecting) => correlationSelection(split.train, most),
  'cross-correlation': async ({ split, series, most = DEFAULT_MAX_FEATURES }: Selecting) =>
    crossCorrelation(series ?? split.train, { ...(series ?? { lags: [0] }), most }),
  lasso: ({ split, most = DEFAULT_MAX_FEATURES }: Selecting) => lassoOrder(split.train, most),
};

export type SelectionMethod = keyof typeof selectors;
export const SELECTION_METHODS = Object.keys(selectors) as [SelectionMethod, ...SelectionMethod[]];
