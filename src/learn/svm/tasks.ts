import type { Executor } from '../../core/executor.ts';
import { pick } from '../../core/numeric/arrays.ts';
import { runTeam, type TeamTask, teamTask } from '../../core/thread-team.ts';
import type { TrainingSet } from '../definition.ts';
import { weightedRows } from '../training-set.ts';
import { calibrationFolds, fitSigmoid } from './calibrate.ts';
import { type KernelBuffer, kernelWorker, newKernelBuffer, shardCountOf } from './kernel.ts';
import { KernelCache } from './kernel-cache.ts';
import { fitClassifier, fitRegressor, type MachineOptions } from './machine.ts';

interface MachineInput {
  readonly data: TrainingSet;
  readonly options: MachineOptions;
}

type MachineJob = MachineInput & { readonly buffer: KernelBuffer };

/** One thread runs `fit`, and any others help it with the kernel. */
const machineTask = <Result>(name: string, fit: (job: MachineJob, kernel: KernelCache) => Result | Promise<Result>) =>
  teamTask(
    name,
    ({ data, options, buffer }: MachineJob) => kernelWorker(data.x, options.gamma, buffer),
    (job, step, worker) => fit(job, new KernelCache(worker, step)),
  );

export function runMachine<Result>(
  executor: Executor,
  task: TeamTask<MachineJob, Result>,
  input: MachineInput,
  maxThreads: number,
): Promise<Result> {
  const { rowCount } = input.data.x;
  const shardCount = shardCountOf(rowCount);
  const threads = input.options.gamma === 0 ? 1 : Math.min(maxThreads, shardCount);
  return runTeam(executor, task, { ...input, buffer: newKernelBuffer(rowCount) }, { shardCount, threads });
}

export const regressorTask = machineTask('svm-regressor', ({ data, options }, kernel) =>
  fitRegressor({ ...weightedRows(data), kernel }, options),
);

/** Margins only rank held-out rows for a sigmoid, which needs them less exactly than the final machine does. */
const CALIBRATION_TOLERANCE = 0.05;

/** The machine for targets of 1 and -1, with a Platt sigmoid fitted to out-of-fold margins. */
export const pairTask = machineTask('svm-pair', async ({ data, options }, kernel) => {
  const { y, weights } = weightedRows(data);
  const foldOptions = options.nu ? options : { ...options, tolerance: CALIBRATION_TOLERANCE };
  const folds = calibrationFolds(data, options.seed).map(([train, validation]) => {
    const trainWeights = new Float64Array(y.length);
    for (const row of train) trainWeights[row] = weights[row];
    return { validation, ...fitClassifier({ kernel, y, weights: trainWeights }, foldOptions) };
  });
  const sigmoid = await fitSigmoid(
    folds.flatMap(({ validation, outputs, bias }) => Array.from(validation, (row) => outputs[row] + bias)),
    folds.flatMap(({ validation }) => [...pick(y, validation)]),
    folds.flatMap(({ validation }) => [...pick(weights, validation)]),
  );
  const { coefficients, bias } = fitClassifier({ kernel, y, weights }, options, folds[0]);
  return { coefficients, bias, sigmoid };
});
