import { Matrix } from '../core/numeric/matrix.ts';
import { atMost } from '../core/numeric/random.ts';
import { quantiles } from '../core/numeric/statistics.ts';
import { formatTime } from '../core/time.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Fold } from '../validation/fold.ts';
import type { Forecaster } from './forecaster.ts';
import { boundsSample, type InputBounds, inputBounds } from './unusual-inputs.ts';

const ROWS_FOR_MEDIANS = 2000;

/** A fold's models with all that is needed to use them on later prices. It is plain data. */
export interface SavedModel {
  readonly forecaster: Forecaster;
  /** In the order of the models' columns. */
  readonly features: readonly string[];
  /** Each feature's median in training, which reasons call a value high or low against. */
  readonly medians: Float64Array;
  /** Models of release 0.1 have none. */
  readonly bounds?: InputBounds;
  /** The stocks that features across stocks were measured against. */
  readonly universe: readonly string[];
  /** The date of the last row it learnt from. */
  readonly trainedThrough: string;
  /** From this date the study would have used a newer model; null where the study never refits. */
  readonly refitDue: string | null;
}

const mediansSample = (train: Int32Array) => atMost(ROWS_FOR_MEDIANS, train, 1);

/** The training rows whose features `savedModelOf` reads. */
export const describedRows = (train: Int32Array) => [mediansSample(train), boundsSample(train)];

export function savedModelOf(dataset: Dataset, forecaster: Forecaster, fold: Fold): SavedModel {
  const train = fold.train();
  const sample = Matrix.pickRows(dataset.x, mediansSample(train));
  return {
    forecaster,
    features: dataset.features.map(({ name }) => name),
    medians: Float64Array.from(dataset.features, (_, column) => quantiles(Matrix.column(sample, column), [0.5])[0]),
    bounds: inputBounds(dataset.x, train),
    universe: dataset.market.stocks.map(({ symbol }) => symbol),
    trainedThrough: formatTime(dataset.market.calendar[dataset.day[train[train.length - 1]]]),
    refitDue: fold.refitTime === undefined ? null : formatTime(fold.refitTime),
  };
}
