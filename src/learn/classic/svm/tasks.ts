import { runCrew, takePart } from '../../../compute/crew.ts';
import type { Executor, Task } from '../../../compute/executor.ts';
import { pick } from '../../../numeric/arrays.ts';
import type { TrainingSet } from '../../definition.ts';
import { weightedRows } from '../weighted-rows.ts';
import { fitSigmoid, trialsFor } from './calibrate.ts';
import { KernelCache } from './kernel-cache.ts';
import { type Board, KernelRows, newBoard, shardCountOf } from './kernel-rows.ts';
import { fitClassifier, fitRegressor, type MachineOptions } from './machine.ts';

interface MachineInput {
  readonly data: TrainingSet;
  readonly options: MachineOptions & { readonly seed: number };
}

type MachineTask<Result> = Task<MachineInput & { readonly board: Board }, Result | undefined>;

/** One thread runs `fit`, and any others help it with the kernel. */
function machineTask<Result>(
  name: string,
  fit: (input: MachineInput, kernel: KernelCache) => Result | Promise<Result>,
): MachineTask<Result> {
  return {
    name,
    run: ({ board, ...input }) =>
      takePart(
        board.signals,
        () => new KernelRows(input.data.x, input.options.gamma, board),
        (rows) => fit(input, new KernelCache(rows)),
      ),
  };
}

export function runMachine<Result>(
  executor: Executor,
  task: MachineTask<Result>,
  input: MachineInput,
  mostThreads: number,
): Promise<Result> {
  const { rowCount } = input.data.x;
  const board = newBoard(rowCount);
  const threads = input.options.gamma === 0 ? 1 : Math.min(mostThreads, shardCountOf(rowCount));
  return runCrew(executor, task, { ...input, board }, { signals: board.signals, threads });
}

export const regressorTask = machineTask('svm-regressor', ({ data, options }, kernel) =>
  fitRegressor({ ...weightedRows(data), kernel }, options),
);

/** Margins only rank held-out rows for a sigmoid, which needs them less exactly than the final machine does. */
const TRIAL_TOLERANCE = 0.05;

/** The machine for targets of 1 and -1, and what its margins mean, learnt on rows that trial machines gave no weight. */
export const pairTask = machineTask('svm-pair', async ({ data, options }, kernel) => {
  const { y, weights } = weightedRows(data);
  const trialOptions = options.nu ? options : { ...options, tolerance: TRIAL_TOLERANCE };
  const trials = trialsFor(data, options.seed).map(([kept, held]) => {
    const keptWeights = new Float64Array(y.length);
    for (const row of kept) keptWeights[row] = weights[row];
    return { held, ...fitClassifier({ kernel, y, weights: keptWeights }, trialOptions) };
  });
  const sigmoid = await fitSigmoid(
    trials.flatMap(({ held, outputs, bias }) => Array.from(held, (row) => outputs[row] + bias)),
    trials.flatMap(({ held }) => [...pick(y, held)]),
    trials.flatMap(({ held }) => [...pick(weights, held)]),
  );
  const { coefficients, bias } = fitClassifier({ kernel, y, weights }, options, trials[0]);
  return { coefficients, bias, sigmoid };
});
