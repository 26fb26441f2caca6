import pLimit from 'p-limit';
import { type Executor, runJob } from '../core/executor.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { atMost, deriveSeed } from '../core/numeric/random.ts';
import { mean } from '../core/numeric/statistics.ts';
import type { ProgressOptions } from '../core/progress.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { NO_CALL } from '../learn/definition.ts';
import { likeliestClasses } from '../learn/engine.ts';
import type { Fold } from '../validation/fold.ts';
import { samplingFor } from './feature-importance.ts';
import { type FoldOutput, type ForecastPlan, foldDataOf, foldTask } from './fit-forecaster.ts';
import { type Forecast, type Forecaster, signalsOf, withRanges } from './forecaster.ts';
import { fitRange } from './range/fit.ts';
import { sharedRangeInputs } from './range/inputs.ts';
import { emptyRanges, RANGE_NAMES } from './range/predict.ts';
import type { Signals } from './signals.ts';

/** A fold that has been fitted and tested. */
export interface FoldRecord extends Pick<FoldOutput, 'prior' | 'threshold' | 'thresholds' | 'importance'> {
  readonly fold: Fold;
  readonly trainRows: number;
  readonly testRows: number;
  /** The first and last day of each side. */
  readonly trainDays: readonly [number, number];
  readonly testDays: readonly [number, number];
  readonly fitSeconds: number;
}

/** Out-of-sample forecasts: one for each tested row of a dataset, in its order. */
export interface Predictions extends Signals, Forecast {
  readonly score: Float64Array;
  /** Position in the dataset. */
  readonly row: Int32Array;
  /** Position among `folds`. */
  readonly fold: Int32Array;
  readonly folds: readonly FoldRecord[];
  /** The last fold's. Absent when there was too little data for any fold. */
  readonly forecaster?: Forecaster;
}

export interface PredictOptions extends ProgressOptions {
  readonly seed: number;
  readonly executor: Executor;
  /** False saves sending the last model back from its worker. Default: true. */
  readonly keepsModel?: boolean;
  /** False saves forecasting ranges, unless the probabilities need them. Default: true. */
  readonly needsRanges?: boolean;
  /** True also measures which features mattered. Default: false. */
  readonly needsImportance?: boolean;
}

interface TestedFold extends FoldRecord {
  readonly test: Int32Array;
  readonly output: Forecast & { readonly signal: Int8Array };
  readonly forecaster?: Forecaster;
}

/** A forecast in the shape that strategies and files take: always three probabilities, or else an expected return. */
export function tradingColumns(
  { outputs, calls }: Forecast,
  classCount: number,
): Pick<Signals, 'probabilities' | 'expectedReturn'> {
  if (classCount === 0) return { expectedReturn: calls };
  if (classCount === 3) return { probabilities: outputs };
  const probabilities = new Float64Array(3 * calls.length);
  for (let row = 0; row < calls.length; row++) {
    probabilities[3 * row] = outputs[2 * row];
    probabilities[3 * row + 2] = outputs[2 * row + 1];
  }
  return { probabilities };
}

/** The call and signal of forecasts that are the mean of several folds'. A learner that may abstain does so if any fold did. */
function decideAgain(
  merged: Forecast,
  abstained: Uint8Array,
  folds: readonly FoldRecord[],
  plan: ForecastPlan,
): Int8Array {
  const prior = folds[0].prior.map((_, k) => mean(folds.map((fold) => fold.prior[k])));
  if (prior.length > 1) {
    merged.calls.set(likeliestClasses(merged.outputs, prior.length));
    for (let row = 0; row < abstained.length; row++) if (abstained[row]) merged.calls[row] = NO_CALL;
  }
  return signalsOf({ rule: plan.signal.rule, threshold: mean(folds.map((fold) => fold.threshold)), prior }, merged);
}

/** A row that several folds tested gets the mean of their outputs and scores, and its call and signal follow from those. */
function merge(dataset: Dataset, tested: readonly TestedFold[], plan: ForecastPlan): Predictions {
  const timesTested = new Uint16Array(dataset.day.length);
  for (const { test } of tested) for (let i = 0; i < test.length; i++) timesTested[test[i]]++;
  const row = positionsWhere(timesTested.length, (at) => timesTested[at] > 0);
  const positionOf = new Int32Array(timesTested.length);
  for (let i = 0; i < row.length; i++) positionOf[row[i]] = i;

  const width = Math.max(1, dataset.classCount);
  const merged = {
    outputs: new Float64Array(row.length * width),
    calls: new Float64Array(row.length),
    score: new Float64Array(row.length),
    ranges: tested[0]?.output.ranges && emptyRanges(row.length),
  };
  const signal = new Int8Array(row.length);
  const abstained = new Uint8Array(row.length);
  const fold = new Int32Array(row.length);
  tested.forEach(({ test, output }, index) => {
    for (let i = 0; i < test.length; i++) {
      const at = positionOf[test[i]];
      const times = timesTested[test[i]];
      for (let k = 0; k < width; k++) merged.outputs[at * width + k] += output.outputs[i * width + k] / times;
      merged.score[at] += output.score[i] / times;
      merged.calls[at] += output.calls[i] / times;
      if (output.calls[i] === NO_CALL) abstained[at] = 1;
      signal[at] = output.signal[i];
      fold[at] = index;
    }
    for (const name of RANGE_NAMES) {
      const [into, from] = [merged.ranges?.[name], output.ranges?.[name]];
      if (into && from)
        for (let i = 0; i < test.length; i++) into[positionOf[test[i]]] += from[i] / timesTested[test[i]];
    }
  });
  if (timesTested.some((times) => times > 1)) signal.set(decideAgain(merged, abstained, tested, plan));
  return {
    ...merged,
    ...tradingColumns(merged, dataset.classCount),
    row,
    day: pick(dataset.day, row),
    stock: pick(dataset.stock, row),
    signal,
    fold,
    folds: tested.map(({ test, output, forecaster, ...record }) => record),
    forecaster: tested.at(-1)?.forecaster,
  };
}

/** Fits and tests every fold that has rows on both sides. */
export async function predictFolds(
  dataset: Dataset,
  folds: readonly Fold[],
  plan: ForecastPlan,
  options: PredictOptions,
): Promise<Predictions> {
  const { executor, seed, signal, onProgress, keepsModel = true, needsRanges = true, needsImportance } = options;
  const { market, horizon, stock, bar } = dataset;
  const { label, rangeWeight: weight = 0 } = plan;
  const inputs = () => sharedRangeInputs(market, horizon);
  const data = foldDataOf(dataset);
  const daysOf = (rows: Int32Array) => [dataset.day[rows[0]], dataset.day[rows[rows.length - 1]]] as const;
  const lastFold = folds.findLast((fold) => fold.test().length > 0);
  const progress = { stage: 'Fitting and testing', done: 0, total: folds.length };
  onProgress?.({ ...progress });

  async function testFold(fold: Fold): Promise<TestedFold[]> {
    signal?.throwIfAborted();
    const foldSeed = deriveSeed(seed, fold.key);
    const known = fold.train();
    const [train, test] = [atMost(plan.maxTrainingRows ?? Infinity, known, foldSeed), fold.test()];
    if (train.length === 0 || test.length === 0) return [];
    const sampling = needsImportance
      ? samplingFor(folds.indexOf(fold), folds.length, test.length, dataset.features.length)
      : undefined;
    const input = { plan, data, train, test, sampling, seed: foldSeed, keepsModel: keepsModel && fold === lastFold };
    const output = await runJob(executor, foldTask, input, folds.length);
    onProgress?.({ ...progress, done: ++progress.done });
    const { prior, threshold, thresholds, fitSeconds, importance, forecaster } = output;
    // A range is quick to fit and its inputs are large, so it stays on this thread.
    const range =
      needsRanges || weight > 0 ? { model: fitRange(inputs(), { stock, bar, rows: known }), weight } : undefined;
    const made = withRanges({ label: { ...label, ...thresholds }, range }, output, inputs, { stock, bar, rows: test });
    const decided = { ...made, signal: signalsOf({ rule: plan.signal.rule, threshold, prior }, made) };
    const sizes = { trainRows: train.length, testRows: test.length, trainDays: daysOf(train), testDays: daysOf(test) };
    return [
      {
        fold,
        ...sizes,
        prior,
        threshold,
        thresholds,
        fitSeconds,
        importance,
        test,
        output: decided,
        forecaster: forecaster && { ...forecaster, range },
      },
    ];
  }

  // The latest folds are the largest: starting with them leaves the small ones to fill the gaps at the end.
  const limit = pLimit(executor.slots + 1);
  const tested = await limit.map(folds.toReversed(), testFold).finally(limit.clearQueue);
  return merge(dataset, tested.flat().reverse(), plan);
}
