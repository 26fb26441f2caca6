import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { positionsWhere } from '../../core/numeric/arrays.ts';
import { sum } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { classTotals } from '../targets.ts';
import { withBins } from '../tree/grow/binned-splitter.ts';
import type { TreeConfig } from '../tree/grow/splitter.ts';
import { logCounts } from '../tuning/space.ts';

const featureCounts = { sqrt: Math.sqrt, log2: Math.log2, all: (columnCount: number) => columnCount };

/** The options of a single tree. */
export function treeOptions(featuresPerSplit: keyof typeof featureCounts) {
  return {
    criterion: z
      .enum(['gini', 'entropy', 'squared-error'])
      .optional()
      .describe('The impurity that splits lower. Default: gini for classes, squared-error for regression.'),
    featuresPerSplit: z
      .union([z.enum(['sqrt', 'log2', 'all']), z.int().min(1)], { error: 'expected a count, "sqrt", "log2" or "all"' })
      .optional()
      .describe(`How many columns each split chooses among. Default: ${featuresPerSplit}; all for regression.`),
    maxDepth: z.int().min(1).optional().describe('The most splits from the root to a leaf. Default: no limit.'),
    minSplit: z.int().min(2).default(2).describe('The fewest rows that a node needs to be split.'),
    minLeaf: z.int().min(1).default(1).describe('The fewest rows in a leaf.'),
    classWeights: z
      .union([z.literal('balanced'), z.array(z.number().min(0))], { error: 'expected "balanced" or a list of weights' })
      .optional()
      .describe('A weight for each class, or "balanced" to give every class the same total. Default: all alike.'),
  };
}

export const treeSpace = { minLeaf: logCounts(5, 500), maxDepth: logCounts(3, 40) };

/** The options that say which rows each of many trees gets. */
export function samplingOptions(defaults: { trees: number; bootstrap: boolean }) {
  return {
    trees: z.int().min(1).max(100_000).default(defaults.trees).describe('How many trees to average.'),
    bootstrap: z.boolean().default(defaults.bootstrap).describe('Whether a tree may draw a row more than once.'),
    rowShare: z.number().gt(0).max(1).default(1).describe('The share of the rows that each tree draws.'),
    maxRows: z.int().min(1).optional().describe('The most rows that a tree draws. Default: no limit.'),
  };
}

type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
type TreeOptions = Parsed<ReturnType<typeof treeOptions>>;
type SamplingOptions = Parsed<ReturnType<typeof samplingOptions>>;

function classWeightsFor(data: TrainingSet, given: TreeOptions['classWeights']): Float64Array {
  const { classCount } = data;
  if (given === undefined) return new Float64Array(Math.max(1, classCount)).fill(1);
  if (classCount === 0) throw new InputError('classWeights needs classes, but this is a regression. Leave it out.');
  if (given !== 'balanced') {
    if (given.length >= classCount) return Float64Array.from(given.slice(0, classCount));
    throw new InputError(`classWeights has ${given.length} weights for ${classCount} classes. Give one for each.`);
  }
  const totals = classTotals(data);
  const meanTotal = sum(totals) / totals.filter((total) => total > 0).length;
  return totals.map((total) => (total > 0 ? meanTotal / total : 1));
}

function usableRowsOf({ y, classCount, weights }: TrainingSet, classWeights: Float64Array): Int32Array | undefined {
  if (!weights?.includes(0) && !classWeights.includes(0)) return undefined;
  const rows = positionsWhere(y.length, (row) => weights?.[row] !== 0 && classWeights[classCount && y[row]] > 0);
  if (rows.length === 0) throw new InputError('Every row has a weight of zero. Give some rows or classes a weight.');
  return rows;
}

function criterionFor({ classCount }: TrainingSet, given: TreeOptions['criterion']): TreeConfig['criterion'] {
  const allowed = classCount > 0 ? (['gini', 'entropy'] as const) : (['squared-error'] as const);
  if (given === undefined || allowed.some((criterion) => criterion === given)) return given ?? allowed[0];
  const task = classCount > 0 ? 'classes' : 'regression';
  throw new InputError(`The criterion "${given}" does not suit ${task}. Use ${allowed.join(' or ')}.`);
}

/** What sets one tree learner apart from the others. */
export interface TreeDefaults {
  readonly thresholds: TreeConfig['thresholds'];
  /** The default for classes. */
  readonly featuresPerSplit: keyof typeof featureCounts;
}

export function treeConfig(
  data: TrainingSet,
  options: TreeOptions & Partial<SamplingOptions>,
  defaults: TreeDefaults,
): TreeConfig {
  const { x, y, classCount, weights } = data;
  const { minSplit, minLeaf, maxDepth = y.length, bootstrap = false, rowShare = 1, maxRows = y.length } = options;
  const features = options.featuresPerSplit ?? (classCount > 0 ? defaults.featuresPerSplit : 'all');
  const featureCount = typeof features === 'number' ? features : featureCounts[features](x.columnCount);
  const classWeights = classWeightsFor(data, options.classWeights);
  const usableRows = usableRowsOf(data, classWeights);
  const config = {
    ...{ x, y, classCount, weights, classWeights, usableRows, bootstrap, maxDepth, minSplit, minLeaf },
    drawCount: Math.max(1, Math.min(maxRows, Math.round(rowShare * (usableRows ?? y).length))),
    thresholds: defaults.thresholds,
    criterion: criterionFor(data, options.criterion),
    featuresPerSplit: Math.max(1, Math.floor(featureCount)),
  };
  return config.thresholds === 'binned' ? withBins(config) : config;
}
