import type { Task } from '../compute/executor.ts';
import { boostingTask } from './boosting/gradient-boosting.ts';
import { fitTask } from './engine.ts';
import { growTreesTask } from './forest/grow-forest.ts';
import { outOfBagTask } from './forest/out-of-bag.ts';
import { productSumsTask } from './linalg/moments.ts';
import { logisticLossTask } from './linear/logistic-problem.ts';
import { neighborsTask } from './neighbors/nearest-neighbors.ts';
import { networkTask } from './network/train.ts';
import { marginsTask } from './svm/svm-model.ts';
import { pairTask, regressorTask } from './svm/tasks.ts';
import { ensembleOutputsTask } from './tree/ensemble.ts';

/** A whole fit, and the parts of fits and predictions that some learners hand to workers themselves. */
export const learnerTasks: readonly Task<never, unknown>[] = [
  fitTask,
  growTreesTask,
  outOfBagTask,
  ensembleOutputsTask,
  boostingTask,
  productSumsTask,
  logisticLossTask,
  neighborsTask,
  networkTask,
  pairTask,
  regressorTask,
  marginsTask,
];
