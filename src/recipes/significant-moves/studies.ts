import * as z from 'zod';
import type { StudyConfig } from '../../study/schema.ts';

const symbols = z.array(z.string().min(1)).optional();

export const optionsSchema = z.strictObject({
  trees: z.int().min(1).max(10_000).default(200).describe('The size of the forest.'),
  testFrom: z.iso.date().optional().describe('Where the tradable test starts. Default: June 2019, or the last 15%.'),
  simulate: symbols.describe(
    "Stocks to keep out of training and trade. Default: those of the paper's 15 that are there.",
  ),
  tradeFrom: z.iso.date().optional().describe('When that trading starts. Default: 2022-01-18, or `testFrom`.'),
  tradeTo: z.iso.date().optional().describe('When it ends. Default: 2023-02-21, or the last date.'),
  chart: symbols.describe(
    'Stocks whose signals are charted from `tradeFrom`. Default: four traded ones, FREQ and PRVB.',
  ),
  compare: z.boolean().default(false).describe('Also compare the nine models of Table 1.'),
  importances: z.boolean().default(false).describe('Also rank all 24 features against a random one, as Table 2 does.'),
  subsets: z.int().min(0).default(0).describe('How many subsets of the features to try, for Table 3.'),
  tune: z.int().min(0).default(0).describe("How many random settings of the forest's options to try."),
  protocols: z.boolean().default(false).describe('Also try other readings of the published protocol.'),
  sample: z.int().min(500).default(100_000).describe('The rows that those side studies use; subsets use a tenth.'),
});

export type Options = z.output<typeof optionsSchema>;

export const forestOf = (trees: number) => ({ kind: 'extra-trees', trees, maxDepth: 80 });

/** The forest learns from balanced classes, but forecasts every row: choosing test rows takes their outcomes. */
export const tradableStudy = (trees = 200) =>
  ({
    data: { adjust: false },
    features: ['paper-15-rebased'],
    label: { kind: 'move', horizon: 10, sellBelow: -0.03, buyAbove: 0.04 },
    learner: { kind: 'sampled', balance: true, learner: forestOf(trees) },
    signal: { rule: 'call' },
    validation: { kind: 'holdout', testShare: 0.15 },
    trading: { strategy: { kind: 'follow', startInvested: true } },
  }) satisfies StudyConfig;

export const publishedStudy = (trees: number, balance: 'prune' | 'resample' = 'prune') =>
  ({
    ...tradableStudy(),
    features: ['paper-15'],
    learner: forestOf(trees),
    validation: { kind: 'shuffled', testShare: 0.15, balance },
  }) satisfies StudyConfig;
