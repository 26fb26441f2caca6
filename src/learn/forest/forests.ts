import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { type Ensemble, ensembleOutputsTask } from '../tree/ensemble.ts';
import { ensembleMethods } from '../tree/methods.ts';
import { logCounts } from '../tuning/space.ts';
import { averageOf, growTrees, growTreesTask, treeSeeds } from './grow-forest.ts';
import { samplingOptions, type TreeDefaults, treeConfig, treeOptions, treeSpace } from './options.ts';
import { type OutOfBag, outOfBag, outOfBagTask } from './out-of-bag.ts';

export interface Forest extends Ensemble {
  readonly outOfBag?: OutOfBag;
}

/** A tree grown in full on noisy labels has about one node of 8 bytes for each row. */
const BYTES_PER_NODE = 8;

function defineForest<const Kind extends string>(
  kind: Kind,
  preset: TreeDefaults & { title: string; description: string; trees: number; bootstrap: boolean },
) {
  return defineLearner({
    schema: learnerSchema(kind, {
      ...samplingOptions(preset),
      ...treeOptions(preset.featuresPerSplit),
      outOfBag: z.boolean().default(false).describe('Also predict each training row by the trees that left it out.'),
    }),
    title: preset.title,
    description: preset.description,
    tasks: ['classification', 'regression'],
    spreadsFit: true,
    workerTasks: [growTreesTask, outOfBagTask, ensembleOutputsTask],
    defaultSpace: { ...treeSpace, ...(preset.featuresPerSplit !== 'all' && { featuresPerSplit: logCounts(2, 12) }) },
    modelBytes: ({ trees, rowShare, maxRows = Infinity, minLeaf, maxDepth = Infinity }, rowCount) =>
      trees * Math.min(Math.min(rowCount * rowShare, maxRows) / minLeaf, 2 ** (maxDepth + 1)) * BYTES_PER_NODE,
    async fit(data, options, { executor }): Promise<Forest> {
      const config = treeConfig(data, options, preset);
      if (options.outOfBag && !config.bootstrap && config.drawCount === data.y.length) {
        throw new InputError('outOfBag needs trees that leave rows out. Set bootstrap, rowShare or maxRows.');
      }
      const seeds = treeSeeds(options.seed, options.trees);
      const forest = averageOf(await growTrees(config, seeds, executor));
      if (!options.outOfBag) return forest;
      return { ...forest, outOfBag: await outOfBag({ config, seeds, trees: forest.trees }, executor) };
    },
    ...ensembleMethods<Forest>(),
  });
}

export const extraTrees = defineForest('extra-trees', {
  title: 'Extra Trees',
  description: 'Averages many trees that cut at random places. Quick, and hard to overfit.',
  thresholds: 'random',
  featuresPerSplit: 'sqrt',
  trees: 100,
  bootstrap: false,
});

export const randomForest = defineForest('random-forest', {
  title: 'Random forest',
  description: 'Averages many trees, each with the best cuts on a random sample.',
  thresholds: 'binned',
  featuresPerSplit: 'sqrt',
  trees: 100,
  bootstrap: true,
});

export const bagging = defineForest('bagging', {
  title: 'Bagged trees',
  description: 'Averages trees that each see a random sample of the rows.',
  thresholds: 'binned',
  featuresPerSplit: 'all',
  trees: 10,
  bootstrap: true,
});
