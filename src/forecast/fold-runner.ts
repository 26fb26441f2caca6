import { type Executor, runJob } from '../core/executor.ts';
import { withLazy } from '../core/lazy.ts';
import { pick, range } from '../core/numeric/arrays.ts';
import { bottomSample, deriveSeed } from '../core/numeric/random.ts';
import type { ProgressOptions } from '../core/progress.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Fold } from '../validation/fold.ts';
import { samplingFor } from './feature-importance.ts';
import { type FoldInput, type FoldOutput, type ForecastPlan, foldTask } from './fit-forecaster.ts';
import { type Forecast, type Forecaster, signalsOf, tradingColumns, withRanges } from './forecaster.ts';
import type { MergedForecasts } from './merged-forecasts.ts';
import { fitRange } from './range/fit.ts';
import { sharedRangeInputs } from './range/inputs.ts';
import { pickScales, type RangeScales, type Ranges, rangesOf, scalesOf } from './range/predict.ts';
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
  /** The quantiles of its range model. Times a row's scale, they are those of that row's log return. */
  readonly quantiles?: Float64Array;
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
  /** Worked out when first read, since they take three times the memory of the scales. */
  readonly ranges?: Ranges;
}

/** The ranges of some predictions, by position. Absent if no ranges were forecast. */
export function rangesAmong(
  { scales, fold, folds }: Pick<Predictions, 'scales' | 'fold' | 'folds'>,
  positions: Int32Array,
): Ranges | undefined {
  const byFold = folds.map(({ quantiles }) => quantiles as Float64Array);
  return scales && rangesOf(pickScales(scales, positions), (level, i) => byFold[fold[positions[i]]][level]);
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

export interface FoldRows extends Pick<FoldInput, 'train' | 'test' | 'seed' | 'sampling'> {
  readonly fold: Fold;
  /** All that it could learn from, of which `train` may be a sample. */
  readonly known: Int32Array;
}

/** A fold's range model, and the scales of its test rows. Empty where no ranges are wanted. */
export interface FoldRange extends Pick<Forecaster, 'range'> {
  readonly scales?: RangeScales;
}

export interface FittedFold extends Pick<Forecaster, 'range'> {
  readonly record: FoldRecord;
  readonly forecaster?: Forecaster;
}

/** The steps from a study's folds to its predictions. `predictFolds` and `predictInBlocks` take them in different orders. */
export class FoldRunner {
  readonly #dataset: Dataset;
  readonly #folds: readonly Fold[];
  readonly #plan: ForecastPlan;
  readonly #options: PredictOptions;
  #done = 0;

  constructor(dataset: Dataset, folds: readonly Fold[], plan: ForecastPlan, options: PredictOptions) {
    this.#dataset = dataset;
    this.#folds = folds;
    this.#plan = plan;
    this.#options = options;
    this.#reportProgress();
  }

  #reportProgress(): void {
    this.#options.onProgress?.({ stage: 'Fitting and testing', done: this.#done, total: this.#folds.length });
  }

  /** Undefined unless the fold has rows on both sides. */
  rowsOf(fold: Fold): FoldRows | undefined {
    const { seed, needsImportance, signal } = this.#options;
    signal?.throwIfAborted();
    const [known, test] = [fold.train(), fold.test()];
    if (known.length === 0 || test.length === 0) return undefined;
    const train = bottomSample(this.#plan.maxTrainingRows ?? Infinity, known, seed);
    const sampling = needsImportance
      ? samplingFor(this.#folds.indexOf(fold), this.#folds.length, test.length, this.#dataset.features.length)
      : undefined;
    return { fold, known, train, test, sampling, seed: deriveSeed(seed, fold.key) };
  }

  /** A range is quick to fit and its inputs are large, so it stays on this thread. */
  rangeOf({ known, test }: FoldRows): FoldRange {
    const { rangeWeight: weight = 0 } = this.#plan;
    if (this.#options.needsRanges === false && weight === 0) return {};
    const { market, horizon, stock, bar } = this.#dataset;
    const inputs = sharedRangeInputs(market, horizon);
    const model = fitRange(inputs, { stock, bar, rows: known });
    return { range: { model, weight }, scales: scalesOf(model, inputs, { stock, bar, rows: test }) };
  }

  async fit(
    { fold, train, test, seed, sampling }: Omit<FoldRows, 'known'>,
    wanted: Pick<FoldInput, 'data' | 'keepsModel' | 'forecastsTest'>,
  ) {
    const input = { ...wanted, plan: this.#plan, train, test, seed, sampling };
    const { made, forecaster, ...output } = await runJob(this.#options.executor, foldTask, input, this.#folds.length);
    this.#done++;
    this.#reportProgress();
    const daysOf = (rows: Int32Array) =>
      [this.#dataset.day[rows[0]], this.#dataset.day[rows[rows.length - 1]]] as const;
    const sizes = { trainRows: train.length, testRows: test.length, trainDays: daysOf(train), testDays: daysOf(test) };
    return { made, forecaster, record: { fold, ...sizes, ...output } satisfies FoldRecord };
  }

  /** Adds the ranges and signals to a fold's forecast of some of its rows. */
  decided({ prior, threshold, thresholds }: FoldRecord, { range, scales }: FoldRange, learnt: Forecast) {
    const { label, signal } = this.#plan;
    const made = withRanges({ label: { ...label, ...thresholds }, range }, learnt, scales);
    return { ...made, signal: signalsOf({ rule: signal.rule, threshold, prior }, made) };
  }

  /** `fitted` runs from the last fold to the first. */
  finish(merged: MergedForecasts, fitted: readonly FittedFold[]): Predictions {
    const folds = fitted.map(({ record, range }) => ({ ...record, quantiles: range?.model.quantiles })).reverse();
    const forecaster = fitted.find((one) => one.forecaster)?.forecaster;
    const { day, stock, classCount } = this.#dataset;
    const made = merged.finish(folds, this.#plan.signal.rule);
    const { row } = made;
    const isOneRun = row[row.length - 1] - row[0] === row.length - 1;
    const tested = (column: Int32Array) =>
      isOneRun ? column.subarray(row[0], row[0] + row.length) : pick(column, row);
    const columns = { ...made, ...tradingColumns(made, classCount), day: tested(day), stock: tested(stock) };
    const predictions = { ...columns, folds, forecaster };
    return made.scales
      ? withLazy(predictions, { ranges: () => rangesAmong(predictions, range(0, row.length)) })
      : predictions;
  }
}
