import * as z from 'zod';
import { PERIOD_NAMES } from './schedule.ts';

const common = {
  balance: z
    .enum(['none', 'prune', 'resample'])
    .default('none')
    .describe(
      'Even out the classes, test rows included. This leaks; the `sampled` learner balances training rows alone.',
    ),
  testSymbols: z.array(z.string()).default([]).describe('Forecast only these stocks, and keep them out of training.'),
};
const testShare = (byDefault: number) =>
  z.number().gt(0).lt(1).default(byDefault).describe('The share that is tested.');
const folds = (byDefault: number) =>
  z.int().min(2).max(100).default(byDefault).describe('How many parts the rows are cut into.');
const embargo = z.int().min(0).default(10).describe('Further bars after each test part that are kept out of training.');

export const validationSchema = z.discriminatedUnion('kind', [
  z
    .strictObject({
      kind: z.literal('walk-forward').default('walk-forward'),
      refit: z
        .enum(['auto', ...PERIOD_NAMES])
        .default('auto')
        .describe('How often to refit. `auto` lengthens the period as the history grows, to a year after three.'),
      window: z.int().min(30).optional().describe('Learn from only this many latest bars. Default: all of them.'),
      ...common,
    })
    .describe('Refit at the start of each period on all that was known by then.'),
  z
    .strictObject({ kind: z.literal('holdout'), testShare: testShare(0.3), ...common })
    .describe('One purged fit, tested from `testFrom` or on the last share of days.'),
  z
    .strictObject({ kind: z.literal('purged-k-fold'), folds: folds(5), embargo, ...common })
    .describe('Test each stretch of days on the others, purged.'),
  z
    .strictObject({
      kind: z.literal('combinatorial'),
      folds: z.int().min(3).max(12).default(6).describe('How many parts the days are cut into.'),
      testFolds: z.int().min(2).default(2).describe('Parts tested at once.'),
      embargo,
      ...common,
    })
    .refine(({ folds, testFolds }) => testFolds < folds, 'testFolds must be less than folds.')
    .describe('Purged k-fold over every choice of test parts; the forecasts for a row are averaged.'),
  z
    .strictObject({
      kind: z.literal('k-fold'),
      folds: folds(10),
      shuffle: z.boolean().default(false).describe('Deal the rows at random.'),
      ...common,
    })
    .describe('Plain k-fold. It leaks.'),
  z
    .strictObject({ kind: z.literal('shuffled'), testShare: testShare(0.15), ...common })
    .describe('Test on rows drawn at random. It leaks.'),
  z.strictObject({ kind: z.literal('in-sample'), ...common }).describe('Test on the training rows. It leaks.'),
]);

export type Validation = z.output<typeof validationSchema>;
