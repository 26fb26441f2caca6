import { lead, runCrew, takePart } from '../../compute/crew.ts';
import type { Task } from '../../compute/executor.ts';
import { InputError } from '../../input/input-error.ts';
import { defineLearner, type TrainingSet } from '../definition.ts';
import { explainTrees } from '../explain/tree-shap.ts';
import { holdOut } from '../training-set.ts';
import { type Ensemble, ensembleOutputs } from '../tree/ensemble.ts';
import { fitEdges } from './bins.ts';
import { boost } from './boost.ts';
import { handIn } from './histogram.ts';
import { type BoostingOptions, boostingSchema, treeLimits } from './options.ts';
import { MOST_ROWS } from './packing.ts';
import { doPosted, post } from './steps.ts';
import { newWorkspace, shardCountOf, type Workspace } from './workspace.ts';

interface Job {
  readonly workspace: Workspace;
  readonly held?: TrainingSet;
  readonly options: BoostingOptions;
}

/** One thread's part in a fit. Only the leader returns the model. */
export const boostingTask: Task<Job, Ensemble | undefined> = {
  name: 'boost',
  run({ workspace, held, options }) {
    const { signals } = workspace;
    const handOf = (thread: number) => ({
      work: (shard: number) => doPosted(workspace, shard),
      finish: () => handIn(workspace, thread),
    });
    return takePart(signals, handOf, (hand) =>
      boost(workspace, held, options, (name, ...numbers) => {
        post(workspace, name, numbers as number[]);
        lead(signals, hand);
      }),
    );
  },
};

export const gradientBoostingLearner = defineLearner({
  title: 'Gradient boosting',
  schema: boostingSchema,
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  async fit(all, options, { executor }): Promise<Ensemble> {
    if (all.y.length > MOST_ROWS) {
      throw new InputError(`gradient-boosting takes at most ${MOST_ROWS} rows, not ${all.y.length}. Fit on a sample.`);
    }
    const split = options.patience ? holdOut(all, options.validationShare, options.seed) : undefined;
    // With too few rows to hold any out, every round is kept.
    const { kept = all, held } = split ?? {};
    const threads = executor.sharesMemory ? Math.min(executor.slots, shardCountOf(kept.y.length)) : 1;
    const edges = fitEdges(kept.x, options.bins, options.seed);
    const job = { workspace: newWorkspace(kept, edges, treeLimits(options).maxLeaves, threads), held, options };
    return runCrew(executor, boostingTask, job, { signals: job.workspace.signals, threads });
  },
  outputs: ({ state }, x, { executor }) => ensembleOutputs(state, x, executor),
  explain: explainTrees,
  importances: ({ state }) => state.importances,
});
