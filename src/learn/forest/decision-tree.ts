import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { defineLearner, type Fitted, learnerSchema } from '../definition.ts';
import { type Ensemble, ensembleOutputsTask } from '../tree/ensemble.ts';
import { ensembleMethods } from '../tree/methods.ts';
import { chooseAlpha, validationFolds } from './choose-alpha.ts';
import { averageOf, growTreesTask, treeSeeds } from './grow-forest.ts';
import { growInParts } from './grow-in-parts.ts';
import { treeConfig, treeOptions, treeSpace } from './options.ts';
import { type PruningPath, pathOf, prunable, prune } from './pruning.ts';

export interface DecisionTree extends Ensemble {
  /** What it was pruned at. */
  readonly alpha: number;
}

export const decisionTree = defineLearner({
  schema: learnerSchema('decision-tree', {
    ...treeOptions('all'),
    alpha: z.number().min(0).default(0).describe('Prunes the splits that remove no more impurity than this per leaf.'),
    alphaFolds: z.int().min(2).max(100).optional().describe('Chooses alpha by validation on this many folds.'),
  }),
  title: 'Decision tree (CART)',
  description: 'One tree of yes-or-no questions. Easy to read, and easy to overfit.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  workerTasks: [growTreesTask, ensembleOutputsTask],
  defaultSpace: treeSpace,
  async fit(data, options, { executor }): Promise<DecisionTree> {
    const { alphaFolds, seed } = options;
    if (alphaFolds && options.alpha > 0) throw new InputError('alphaFolds chooses alpha. Give only one of them.');
    const config = treeConfig(data, options, { thresholds: 'best', featuresPerSplit: 'all' });
    const grown = await growInParts(config, treeSeeds(seed, 1)[0], executor);
    if (!alphaFolds && options.alpha === 0) return { ...averageOf([grown]), alpha: 0 };
    const whole = prunable(grown.tree, config.criterion === 'entropy');
    const alpha = alphaFolds
      ? await chooseAlpha(whole, config, validationFolds(data, alphaFolds, seed), seed, executor)
      : options.alpha;
    return { ...averageOf([prune(whole, alpha, data.x.columnCount)]), alpha };
  },
  ...ensembleMethods<DecisionTree>(),
});

/** Every subtree that cost-complexity pruning can make of a fitted decision tree, from itself to its root alone. */
export function pruningPath({ spec, state }: Fitted<DecisionTree>): PruningPath {
  if (spec.kind !== 'decision-tree') throw new InputError(`pruningPath needs a decision-tree, not ${spec.kind}.`);
  return pathOf(prunable(state.trees[0], spec.criterion === 'entropy'));
}
