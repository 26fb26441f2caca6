import type { Executor, Task } from '../../compute/executor.ts';
import { joinTeam, runTeam } from '../../compute/thread-team.ts';
import { pick } from '../../numeric/arrays.ts';
import type { TrainingSet } from '../definition.ts';
import { weightedRows } from '../training-set.ts';
import { calibrationFolds, fitSigmoid } from './calibrate.ts';
import { KernelCache } from './kernel-cache.ts';
import { type KernelBuffer, KernelRows, newKernelBuffer, shardCountOf } from './kernel-rows.ts';
import { fitClassifier, fitRegressor, type MachineOptions } from './machine.ts';

interface MachineInput {
  readonly data: TrainingSet;
  readonly options: MachineOptions & { readonly seed: number };
}

type MachineTask<Result> = Task<MachineInput & { readonly buffer: KernelBuffer }, Result | undefined>;

/** One thread runs `fit`, and any others help it with the kernel. */
function machineTask<Result>(
  name: string,
  fit: (input: MachineInput, kernel: KernelCache) => Result | Promise<Result>,
): MachineTask<Result> {
  return {
    name,
    run: ({ buffer, ...input }) =>
      joinTeam(
        buffer.control,
        () => new KernelRows(input.data.x, input.options.gamma, buffer),
        (rows) => fit(input, new KernelCache(rows)),
      ),
  };
}

export function runMachine<Result>(
  executor: Executor,
  task: MachineTask<Result>,
  input: MachineInput,
  maxThreads: number,
): Promise<Result> {
  const { rowCount } = input.data.x;
  const buffer = newKernelBuffer(rowCount);
  const threads = input.options.gamma === 0 ? 1 : Math.min(maxThreads, shardCountOf(rowCount));
  return runTeam(executor, task, { ...input, buffer }, { control: buffer.control, threads });
}

export const regressorTask = machineTask('svm-regressor', ({ data, options }, kernel) =>
  fitRegressor({ ...weightedRows(data), kernel }, options),
);

/** Margins only rank held-out rows for a sigmoid, which needs them less exactly than the final machine does. */
const CALIBRATION_TOLERANCE = 0.05;

/** The machine for targets of 1 and -1, and what its margins mean, learnt on rows that trial machines gave no weight. */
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
