import * as z from 'zod';
import { InputError } from '../../input/input-error.ts';
import { defineLearner, learnerSchema } from '../definition.ts';
import { explainTrees } from '../explain/tree-shap.ts';
import { type Ensemble, ensembleOutputs } from '../tree/ensemble.ts';
import { averageOf, growTrees, treeSeeds } from './grow-forest.ts';
import { samplingOptions, type TreeDefaults, treeConfig, treeOptions } from './options.ts';
import { type OutOfBag, outOfBag } from './out-of-bag.ts';

export interface Forest extends Ensemble {
  readonly outOfBag?: OutOfBag;
}

function defineForest<const Kind extends string>(
  kind: Kind,
  title: string,
  preset: TreeDefaults & { trees: number; bootstrap: boolean },
) {
  return defineLearner({
    schema: learnerSchema(kind, {
      ...samplingOptions(preset),
      ...treeOptions(preset.featuresPerSplit),
      outOfBag: z.boolean().default(false).describe('Also predict each training row by the trees that left it out.'),
    }),
    title,
    tasks: ['classification', 'regression'],
    spreadsFit: true,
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
    outputs: ({ state }, x, { executor }) => ensembleOutputs(state, x, executor),
    explain: (fitted, x) => explainTrees(fitted, x),
    importances: ({ state }) => state.importances,
  });
}

export const extraTreesLearner = defineForest('extra-trees', 'Extra Trees', {
  thresholds: 'random',
  featuresPerSplit: 'sqrt',
  trees: 100,
  bootstrap: false,
});

export const randomForestLearner = defineForest('random-forest', 'Random forest', {
  thresholds: 'best',
  featuresPerSplit: 'sqrt',
  trees: 100,
  bootstrap: true,
});

export const baggingLearner = defineForest('bagging', 'Bagged trees', {
  thresholds: 'best',
  featuresPerSplit: 'all',
  trees: 10,
  bootstrap: true,
});
