import pLimit from 'p-limit';
import { executorFor, type Task } from '../core/executor.ts';
import { engineOn } from '../learn/engine.ts';
import { withPreparedInputs } from '../learn/specs.ts';
import { constantForecast } from '../learn/targets.ts';
import type { ValidationSplit } from '../learn/training-set.ts';
import { fitAndScore, type Scoring, type SubsetScorer, withColumns } from '../learn/tuning/validation-score.ts';
import type { TrialOptions } from './study-trial.ts';
import { noLog, type Trial } from './trial-log.ts';

/** For each held row: the return that followed it, and which period, from 0, it falls in. */
export interface Payoffs {
  readonly tradableReturn: Float64Array;
  readonly period: Int32Array;
}

interface SubsetFits extends Scoring {
  readonly split: ValidationSplit;
  /** Without them, a trial has no returns. */
  readonly payoffs?: Payoffs;
}

interface SubsetTrial extends Trial {
  readonly score: number;
}

/** Above 0 where a row's answer leans up more than the constant forecast does. */
function leaningOf(answers: Float64Array, { split: { train: kept }, metric }: SubsetFits): (row: number) => number {
  const width = kept.classCount;
  const constant = constantForecast(kept);
  if (metric === 'accuracy') return (row) => (answers[row] < 0 ? 0 : answers[row] - (width - 1) / 2);
  if (width === 0) return (row) => answers[row] - constant[0];
  return (row) => answers[row * width + width - 1] - answers[row * width] - (constant[width - 1] - constant[0]);
}

/** A sample of rows cannot be traded, so each period's return is the mean of going the way each row leans, free. */
function periodReturns({ tradableReturn, period }: Payoffs, leaning: (row: number) => number): Float32Array {
  const totals = new Float32Array(period[period.length - 1] + 1);
  const counts = new Int32Array(totals.length);
  for (let row = 0; row < period.length; row++) {
    totals[period[row]] += Math.sign(leaning(row)) * tradableReturn[row];
    counts[period[row]]++;
  }
  return totals.map((total, i) => total / counts[i] || 0);
}

export const subsetTask: Task<SubsetFits & { readonly columns: readonly number[] }, SubsetTrial> = {
  name: 'subset',
  async run(input, executor) {
    const { split, columns, payoffs } = input;
    const { score, answers } = await fitAndScore(withColumns(split, columns), input, engineOn(executor));
    return { score, returns: payoffs ? periodReturns(payoffs, leaningOf(answers, input)) : new Float32Array() };
  },
};

interface SubsetJudgeOptions extends TrialOptions {
  /** What tells these rows from others in the log. */
  readonly rowsName?: unknown;
  /** Called as each fit ends, in no fixed order. */
  readonly onFit?: () => void;
  /** Called for each trial, in the order asked. */
  readonly onTrial?: (trial: SubsetTrial) => void;
}

/** Scores subsets on workers, which share the one matrix and get a list of columns for each fit. */
export function subsetJudge(fits: SubsetFits, options: SubsetJudgeOptions = {}): SubsetScorer {
  const { log = noLog, signal, rowsName, onFit, onTrial } = options;
  const { split, payoffs, metric, seed } = fits;
  const learner = withPreparedInputs(fits.learner);
  const executor = executorFor(options);
  async function trySubset(columns: readonly number[]): Promise<SubsetTrial> {
    signal?.throwIfAborted();
    const candidate = { learner, metric, seed, columns };
    const fit = () => executor.run(subsetTask, { ...candidate, split, payoffs });
    return log.remember({ ...candidate, rowsName }, 'subset', fit).finally(onFit);
  }
  return async (subsets) => {
    // Several to a slot, so that no worker waits while a result travels or is stored.
    const limit = pLimit(3 * executor.slots);
    const trials = await limit.map(subsets, trySubset).finally(limit.clearQueue);
    for (const trial of trials) onTrial?.(trial);
    return trials.map(({ score }) => score);
  };
}
