import * as z from 'zod';
import { proportion } from '../core/units.ts';
import { namingOurs } from '../learn/foreign-options.ts';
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
  proportion().gt(0).lt(1).default(byDefault).describe('The share that is tested.');
const folds = (byDefault: number) =>
  z.int().min(2).max(100).default(byDefault).describe('How many parts the rows are cut into.');
const embargo = z.int().min(0).default(10).describe('Further bars after each test part that are kept out of training.');

const refit = z.enum(['auto', ...PERIOD_NAMES]);

/** The kinds of splitter, each with its own options and those of `shared`. */
function splitterSchema<Shared extends z.ZodRawShape, Walk extends z.ZodRawShape>(shared: Shared, walk: Walk) {
  const kind = <const Kind extends string, Shape extends z.ZodRawShape>(name: Kind, shape: Shape) =>
    z.strictObject({ kind: z.literal(name), ...shape, ...shared }, namingOurs);
  return z.discriminatedUnion('kind', [
    z
      .strictObject({ kind: z.literal('walk-forward').default('walk-forward'), ...walk, ...shared }, namingOurs)
      .describe('Refit at the start of each period on all that was known by then.'),
    kind('holdout', { testShare: testShare(0.3) }).describe(
      'One purged fit, tested from `testFrom` or on the last share of days.',
    ),
    kind('purged-k-fold', { folds: folds(5), embargo }).describe('Test each stretch of days on the others, purged.'),
    kind('combinatorial', {
      folds: z.int().min(3).max(12).default(6).describe('How many parts the days are cut into.'),
      testFolds: z.int().min(2).default(2).describe('Parts tested at once.'),
      embargo,
    })
      .refine((options) => {
        const { folds, testFolds } = options as Record<string, number>;
        return testFolds < folds;
      }, 'testFolds must be less than folds.')
      .describe('Purged k-fold over every choice of test parts; the forecasts for a row are averaged.'),
    kind('k-fold', {
      folds: folds(10),
      shuffle: z.boolean().default(false).describe('Deal the rows at random.'),
    }).describe('Plain k-fold. It leaks.'),
    kind('shuffled', { testShare: testShare(0.15) }).describe('Test on rows drawn at random. It leaks.'),
    kind('in-sample', {}).describe('Test on the training rows. It leaks.'),
  ]);
}

/** For a study. */
export const validationSchema = splitterSchema(common, {
  refit: refit
    .default('auto')
    .describe('How often to refit. `auto` lengthens the period as the history grows, to a year after three.'),
  window: z.int().min(30).optional().describe('Learn from only this many latest bars. Default: all of them.'),
});

export type Validation = z.output<typeof validationSchema>;

/** For any table, whose dates may be few, or mere numbers, so walk-forward can also cut them into equal folds. */
export const splittingSchema = splitterSchema(
  { testFrom: z.union([z.string(), z.number(), z.date()]).optional(), seed: z.int().default(1) },
  { folds: z.int().min(1).max(1000).optional(), refit: refit.optional(), window: z.int().min(1).optional() },
);

type WithoutShared<Options> = Options extends unknown ? Omit<Options, 'testFrom' | 'seed'> : never;

/** What the splitters read of either. */
export type Splitting = WithoutShared<z.output<typeof splittingSchema>>;
