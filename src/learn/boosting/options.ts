import * as z from 'zod';
import { learnerSchema } from '../definition.ts';

const MAX_LEAVES = 4096;
const fraction = z.number().gt(0).max(1);

export const boostingSchema = learnerSchema('gradient-boosting', {
  rounds: z
    .int()
    .min(1)
    .max(100_000)
    .default(100)
    .describe('Each adds a tree, or with three or more classes one for each.'),
  sharedTrees: z
    .boolean()
    .default(false)
    .describe(
      'With three or more classes, adds one tree a round for them all. The classes take turns to choose its splits.',
    ),
  learningRate: fraction.default(0.1).describe("The share of each tree's correction that is applied."),
  growth: z
    .enum(['leaf-wise', 'level-wise'])
    .default('leaf-wise')
    .describe('Splits the leaf that gains most, as LightGBM does, or one level after another, as XGBoost does.'),
  maxLeaves: z.int().min(2).max(MAX_LEAVES).optional().describe(`Default: 31 leaf-wise, ${MAX_LEAVES} level-wise.`),
  maxDepth: z.int().min(1).optional().describe('Default: no limit leaf-wise, 6 level-wise.'),
  minLeaf: z
    .int()
    .min(1)
    .default(20)
    .describe("The fewest rows in a leaf, estimated from its share of the loss's curvature."),
  minGain: z.number().min(0).default(0).describe('The least gain that a split needs.'),
  l1: z.number().min(0).default(0).describe('The penalty on the size of leaf values.'),
  l2: z.number().min(0).default(0).describe('The penalty on their squares.'),
  rowShare: fraction.default(1).describe("Each row's chance of being used in a round."),
  columnShare: fraction.default(1).describe('The share of the columns that each tree may split on.'),
  bins: z.int().min(2).max(255).default(255).describe('The most intervals that a column is cut into.'),
  patience: z
    .int()
    .min(1)
    .optional()
    .describe('Stops after this many rounds without a better held-out loss, and keeps the best. Default: never.'),
  validationShare: z.number().gt(0).lt(1).default(0.1).describe('With patience, the share of the rows held out.'),
});

export type BoostingOptions = z.output<typeof boostingSchema> & { seed: number };

/** Two classes have one tree a round in any case. */
export const sharesTrees = ({ sharedTrees }: BoostingOptions, classCount: number) => sharedTrees && classCount > 2;

const LIMITS = {
  'leaf-wise': { maxLeaves: 31, maxDepth: Infinity },
  'level-wise': { maxLeaves: MAX_LEAVES, maxDepth: 6 },
};

export function treeLimits(options: BoostingOptions): { maxLeaves: number; maxDepth: number } {
  const defaults = LIMITS[options.growth];
  const { maxLeaves = defaults.maxLeaves, maxDepth = defaults.maxDepth } = options;
  return { maxLeaves: Math.min(maxLeaves, 2 ** maxDepth), maxDepth };
}
