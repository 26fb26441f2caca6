import { pick, positionsWhere, series } from '../core/numeric/arrays.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { moveClass, type Thresholds } from '../dataset/labels.ts';
import type { Predictions } from '../forecast/predictions.ts';

/** The predictions whose outcome is known, each beside that outcome. */
export interface Outcomes {
  readonly classCount: number;
  readonly horizon: number;
  /** Position in the dataset. */
  readonly row: Int32Array;
  readonly day: Int32Array;
  readonly fold: Int32Array;
  /** Each fold's forecast of no skill. */
  readonly priors: readonly Float64Array[];
  /** Each fold's class thresholds, where it fitted its own. */
  readonly thresholds: readonly (Thresholds | undefined)[];
  readonly outputs: Float64Array;
  readonly calls: Float64Array;
  readonly score: Float64Array;
  readonly signal: Int8Array;
  readonly target: Float64Array;
  readonly forwardReturn: Float64Array;
  readonly tradableReturn: Float64Array;
  /** Empty unless it is a regression, whose naive forecast of a price this is. */
  readonly close: Float64Array;
  readonly volatility: Float64Array;
}

function pickGroups(values: Float64Array, positions: Int32Array, width: number): Float64Array {
  const picked = new Float64Array(positions.length * width);
  for (let i = 0; i < picked.length; i++) picked[i] = values[positions[Math.floor(i / width)] * width + (i % width)];
  return picked;
}

/** A row's label as a fold with these thresholds, or with none of its own, sees it. */
export const targetUnder = ({ target, forwardReturn }: Dataset, thresholds: Thresholds | undefined, row: number) =>
  thresholds ? moveClass(forwardReturn[row], thresholds) : target[row];

/** `includes` takes a row of the dataset, and narrows the outcomes to a year, say, or a stock. */
export function outcomesOf(dataset: Dataset, predictions: Predictions, includes = (_row: number) => true): Outcomes {
  const { classCount, horizon, target } = dataset;
  const known = positionsWhere(
    predictions.row.length,
    (at) => includes(predictions.row[at]) && !Number.isNaN(target[predictions.row[at]]),
  );
  const row = pick(predictions.row, known);
  const fold = pick(predictions.fold, known);
  const thresholds = predictions.folds.map((record) => record.thresholds);
  return {
    classCount,
    horizon,
    row,
    day: pick(predictions.day, known),
    fold,
    thresholds,
    priors: predictions.folds.map(({ prior }) => prior),
    outputs: pickGroups(predictions.outputs, known, Math.max(1, classCount)),
    calls: pick(predictions.calls, known),
    score: pick(predictions.score, known),
    signal: pick(predictions.signal, known),
    target: series(row.length, (i) => targetUnder(dataset, thresholds[fold[i]], row[i])),
    forwardReturn: pick(dataset.forwardReturn, row),
    tradableReturn: pick(dataset.tradableReturn, row),
    close: pick(dataset.close, classCount > 0 ? [] : row),
    volatility: pick(dataset.volatility, row),
  };
}
