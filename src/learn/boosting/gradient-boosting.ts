import { InputError } from '../../core/input-error.ts';
import { runTeam, teamTask } from '../../core/thread-team.ts';
import { defineLearner, type TrainingSet } from '../definition.ts';
import { holdOut } from '../training-set.ts';
import { type Ensemble, ensembleOutputsTask } from '../tree/ensemble.ts';
import { ensembleMethods } from '../tree/methods.ts';
import { logCounts, logRange } from '../tuning/space.ts';
import { boost } from './boost.ts';
import { type BoostingOptions, boostingSchema } from './options.ts';
import { MAX_ROWS } from './packing.ts';
import { postStep, runPostedStep } from './steps.ts';
import { type BoostingWorkspace, newWorkspace } from './workspace.ts';

interface Job {
  readonly workspace: BoostingWorkspace;
  readonly validation?: TrainingSet;
  readonly options: BoostingOptions;
}

const boostingTask = teamTask(
  'boost',
  ({ workspace }: Job) => ({ work: (shard: number) => runPostedStep(workspace, shard) }),
  ({ workspace, validation, options }, step) =>
    boost(workspace, validation, options, (name, ...numbers) => step(postStep(workspace, name, numbers as number[]))),
);

export const gradientBoosting = defineLearner({
  title: 'Gradient boosting',
  description: 'Adds small trees one by one, each mending the errors so far.',
  schema: boostingSchema,
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  workerTasks: [boostingTask, ensembleOutputsTask],
  defaultSpace: { learningRate: logRange(0.01, 0.3), rounds: logCounts(20, 200), minLeaf: logCounts(20, 500) },
  async fit(all, options, { executor }): Promise<Ensemble> {
    if (all.y.length > MAX_ROWS) {
      throw new InputError(`gradient-boosting takes at most ${MAX_ROWS} rows, not ${all.y.length}. Fit on a sample.`);
    }
    const split = options.patience ? holdOut(all, options.validationShare, options.seed) : undefined;
    // With too few rows to hold any out, every round is kept.
    const { train = all, validation } = split ?? {};
    const workspace = newWorkspace(train, options, executor.sharesMemory ? executor.slots : 1);
    const { shardCount, groupCount, partCount, threads } = workspace;
    const team = { shardCount: Math.max(shardCount, partCount * groupCount), threads };
    return runTeam(executor, boostingTask, { workspace, validation, options }, team);
  },
  ...ensembleMethods<Ensemble>(),
});
