import type { Task } from '../compute/executor.ts';
import { boostingTask } from './boosting/gradient-boosting.ts';
import { logisticLossTask } from './classic/linear/logistic-loss.ts';
import { productSumsTask } from './classic/moments.ts';
import { neighborsTask } from './classic/neighbors/nearest-neighbors.ts';
import { networkTask } from './classic/network/train.ts';
import { marginsTask } from './classic/svm/svm-model.ts';
import { pairTask, regressorTask } from './classic/svm/tasks.ts';
import { fitTask } from './engine.ts';
import { growTreesTask } from './forest/grow-forest.ts';
import { outOfBagTask } from './forest/out-of-bag.ts';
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
