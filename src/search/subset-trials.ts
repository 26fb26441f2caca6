import pLimit from 'p-limit';
import { executorFor, type Task } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { atMost } from '../core/numeric/random.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { trainingSetOf } from '../forecast/fit-forecaster.ts';
import { engineOn, withPreparedInputs } from '../learn/engine.ts';
import type { Selecting } from '../learn/selection/selectors.ts';
import { constantForecast } from '../learn/targets.ts';
import { holdOutRows, type ValidationSplit } from '../learn/training-set.ts';
import { fitAndScore, type Scoring, type SubsetScorer, withColumns } from '../learn/tuning/validation-score.ts';
import type { TrialOptions } from './study-trial.ts';
import { noLog, type Trial } from './trial-log.ts';

/** For each validation row: the return that followed it, and which period, from 0, it falls in. */
interface Payoffs {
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
function leaningOf(answers: Float64Array, { split: { train }, metric }: SubsetFits): (row: number) => number {
  const width = train.classCount;
  const constant = constantForecast(train);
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

const VALIDATION_FRACTION = 0.3;

/** A sample of a dataset's labelled rows: the latest held out, and the rest purged of any that overlap them. */
export function selectionRows(
  dataset: Dataset,
  { rows: maxRows, seed }: { rows: number; seed: number },
): Required<Pick<Selecting, 'split' | 'series'>> & { payoffs: Payoffs } {
  const { x, target, day, stock, bar, rowOfBar, horizon } = dataset;
  const labelled = positionsWhere(target.length, (row) => !Number.isNaN(target[row]));
  const rows = atMost(maxRows, labelled, seed);
  const [train, validation] = holdOutRows(trainingSetOf(dataset, rows), VALIDATION_FRACTION, seed).map((side) =>
    pick(rows, side),
  );
  if (train.length === 0 || validation.length === 0)
    throw new InputError(`${rows.length} rows are too few to select features on. Raise \`rows\`, or add prices.`);
  // One small copy, so that a cluster is never sent the rows that were left out.
  const setOf = (side: Int32Array) => {
    const data = trainingSetOf(dataset, side);
    return { ...data, x: Matrix.dense(data.x) };
  };
  return {
    split: { train: setOf(train), validation: setOf(validation) },
    series: { x, y: target, rows: train, earlier: (row, lag) => rowOfBar[stock[row]][bar[row] - lag] ?? -1 },
    payoffs: {
      tradableReturn: pick(dataset.tradableReturn, validation),
      period: pick(day, validation).map((at) => (at - day[validation[0]]) / Math.max(1, horizon)),
    },
  };
}
