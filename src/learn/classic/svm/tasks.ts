import type { Task } from '../../../compute/executor.ts';
import { pick } from '../../../numeric/arrays.ts';
import type { TrainingSet } from '../../definition.ts';
import { weightedRows } from '../weighted-rows.ts';
import { fitSigmoid, type Sigmoid, trialsFor } from './calibrate.ts';
import { KernelCache } from './kernel-cache.ts';
import { fitClassifier, fitRegressor, type Machine, type MachineOptions } from './machine.ts';

interface MachineInput {
  readonly data: TrainingSet;
  readonly options: MachineOptions & { readonly seed: number };
}

export const regressorTask: Task<MachineInput, Machine> = {
  name: 'svm-regressor',
  run: ({ data, options }) =>
    fitRegressor({ ...weightedRows(data), kernel: new KernelCache(data.x, options.gamma) }, options),
};

/** Margins only rank held-out rows for a sigmoid, which needs them less exactly than the final machine does. */
const TRIAL_TOLERANCE = 0.05;

/** The machine for targets of 1 and -1, and what its margins mean, learnt on rows that trial machines gave no weight. */
export const pairTask: Task<MachineInput, Machine & { sigmoid: Sigmoid }> = {
  name: 'svm-pair',
  async run({ data, options }) {
    const { y, weights } = weightedRows(data);
    const kernel = new KernelCache(data.x, options.gamma);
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
  },
};
