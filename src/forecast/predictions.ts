import pLimit from 'p-limit';
import { type Executor, runJob } from '../core/executor.ts';
import { pick } from '../core/numeric/arrays.ts';
import { atMost, deriveSeed } from '../core/numeric/random.ts';
import type { ProgressOptions } from '../core/progress.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Fold } from '../validation/fold.ts';
import { samplingFor } from './feature-importance.ts';
import { type FoldOutput, type ForecastPlan, foldDataOf, foldTask } from './fit-forecaster.ts';
import { type Forecast, type Forecaster, signalsOf, withRanges } from './forecaster.ts';
import { MergedForecasts } from './merged-forecasts.ts';
import { fitRange } from './range/fit.ts';
import { sharedRangeInputs } from './range/inputs.ts';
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

  async function testFold(fold: Fold) {
    signal?.throwIfAborted();
    const foldSeed = deriveSeed(seed, fold.key);
    const known = fold.train();
    const [train, test] = [atMost(plan.maxTrainingRows ?? Infinity, known, foldSeed), fold.test()];
    if (train.length === 0 || test.length === 0) return undefined;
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
    const record = { fold, ...sizes, prior, threshold, thresholds, fitSeconds, importance };
    return { record, test, decided, forecaster: forecaster && { ...forecaster, range } };
  }

  // The latest folds are the largest: starting with them leaves the small ones to fill the gaps at the end.
  const limit = pLimit(executor.slots + 1);
  const merged = new MergedForecasts(dataset, folds);
  const records: FoldRecord[] = [];
  let forecaster: Forecaster | undefined;
  let turn = Promise.resolve();
  const turns = folds.toReversed().map((fold) => {
    // Folds are merged in order, so that sums do not depend on which finished first.
    turn = Promise.all([limit(testFold, fold), turn]).then(([tested]) => {
      if (!tested) return;
      merged.add(tested.test, tested.decided);
      records.unshift(tested.record);
      forecaster ??= tested.forecaster;
    });
    return turn;
  });
  await Promise.all(turns).finally(limit.clearQueue);
  const made = merged.finish(records, plan.signal.rule);
  return {
    ...made,
    ...tradingColumns(made, dataset.classCount),
    day: pick(dataset.day, made.row),
    stock: pick(stock, made.row),
    folds: records,
    forecaster,
  };
}
