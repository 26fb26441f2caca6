// The same predictions as `predictFolds` gives, for a market whose features are too large to hold. They are worked out
// twice: once for the rows that the folds learn from, and again for a block of stocks at a time, to be forecast.

import pLimit from 'p-limit';
import { inline, type Task } from '../core/executor.ts';
import { chunks, countBelow, joinInto, pick, positionsWhere, sharedArray } from '../core/numeric/arrays.ts';
import type { Matrix } from '../core/numeric/matrix.ts';
import { sum } from '../core/numeric/statistics.ts';
import { type Dataset, withFeatures } from '../dataset/dataset.ts';
import { type FeatureReader, featureReader } from '../dataset/features/feature-reader.ts';
import { engineOn } from '../learn/engine.ts';
import type { Fold } from '../validation/fold.ts';
import { type ForecastPlan, foldDataOf, importanceRows } from './fit-forecaster.ts';
import { type FittedFold, type FoldRange, FoldRunner, type Predictions, type PredictOptions } from './fold-runner.ts';
import { type Forecast, type Forecaster, forecast } from './forecaster.ts';
import { type LatestSignal, scalesAt, signalsAt } from './latest-signals.ts';
import { MergedForecasts } from './merged-forecasts.ts';
import { pickObservations, type StockObservations, symbolsOf } from './observations.ts';
import { releaseRangeInputs } from './range/inputs.ts';
import { pickScales } from './range/predict.ts';
import { describedRows, type SavedModel, savedModelOf } from './saved-model.ts';

const BLOCK_CELLS = 2 ** 23;

/** A study's predictions, with the last fold's model and its signals. */
export interface TestedModel {
  readonly predictions: Predictions;
  /** Absent when there was too little data for any fold. */
  readonly model?: SavedModel;
  readonly signals: readonly LatestSignal[];
}

export interface TestOptions extends PredictOptions {
  /** The rows to give signals for. */
  readonly today: Int32Array;
  /** About how many cells of features a block has. */
  readonly blockCells?: number;
}

interface BlockInput {
  readonly observations: StockObservations;
  /** Each fold's model, and its rows among the observations. */
  readonly parts: readonly { readonly forecaster: Forecaster; readonly positions: Int32Array }[];
}

export const blockTask: Task<BlockInput, Forecast[]> = {
  name: 'block',
  run: ({ observations, parts }, executor) =>
    pLimit(1).map(parts, ({ forecaster, positions }) =>
      forecast(forecaster, pickObservations(observations, positions), engineOn(executor)),
    ),
};

/** A fitted fold whose test rows have yet to be forecast. */
interface PendingFold extends FittedFold, FoldRange {
  readonly forecaster: Forecaster;
  readonly test: Int32Array;
}

/** Has a row for each of the dataset's, but only those in the lists can be read. */
function sparseFeatures({ day }: Dataset, read: FeatureReader, lists: readonly Int32Array[]): Matrix {
  const storedRows = sharedArray(Int32Array, day.length).fill(-1);
  for (const rows of lists) for (let i = 0; i < rows.length; i++) storedRows[rows[i]] = 0;
  const held = positionsWhere(day.length, (row) => storedRows[row] === 0);
  for (let i = 0; i < held.length; i++) storedRows[held[i]] = i;
  return { ...read(held, true), rowCount: day.length, storedRows };
}

/** Fits every fold, the last first. The inputs of the ranges and the sampled features are each freed before the next step. */
async function fitFolds(dataset: Dataset, folds: readonly Fold[], runner: FoldRunner, options: TestOptions) {
  const { executor, today } = options;
  const planned = folds.toReversed().flatMap((fold) => {
    const rows = runner.rowsOf(fold);
    if (!rows) return [];
    const { known, ...sampled } = rows;
    return { ...sampled, ...runner.rangeOf(rows) };
  });
  const [last] = planned;
  const scales = last && scalesAt({ range: last.range, horizon: dataset.horizon }, dataset, today);
  releaseRangeInputs(dataset.market);

  const read = featureReader(dataset, dataset.features);
  if (!last) return { read, fitted: [], signals: [] };
  const needed = planned.flatMap((rows) => [rows.train, importanceRows(dataset, rows)]);
  const held = withFeatures(
    dataset,
    sparseFeatures(dataset, read, [...needed, ...describedRows(last.fold.train()), today]),
  );
  const wanted = { data: foldDataOf(held), keepsModel: true, forecastsTest: false };
  const limit = pLimit(executor.slots + 1);
  const fitted = await limit
    .map(planned, async (rows): Promise<PendingFold> => {
      options.signal?.throwIfAborted();
      const { record, forecaster } = await runner.fit(rows, wanted);
      const { range, scales, test } = rows;
      return { record, range, scales, test, forecaster: { ...(forecaster as Forecaster), range } };
    })
    .finally(limit.clearQueue);
  const model = savedModelOf(held, fitted[0].forecaster, last.fold);
  return { read, fitted, model, signals: await signalsAt(model, held, today, engineOn(inline), scales) };
}

/** Where the rows that a fold tests stand among `rows`, and among its own. Both lists ascend. */
function testedAmong(rows: Int32Array, test: Int32Array) {
  const inSpan = rows.subarray(countBelow(rows, test[0]), countBelow(rows, test[test.length - 1] + 1));
  const inTest = inSpan.map((row) => countBelow(test, row));
  const found = positionsWhere(inSpan.length, (i) => test[inTest[i]] === inSpan[i]);
  const offset = countBelow(rows, test[0]);
  return { positions: found.map((i) => offset + i), inTest: pick(inTest, found) };
}

export async function predictInBlocks(
  dataset: Dataset,
  folds: readonly Fold[],
  plan: ForecastPlan,
  options: TestOptions,
): Promise<TestedModel> {
  const { executor, onProgress, signal, blockCells = BLOCK_CELLS } = options;
  const runner = new FoldRunner(dataset, folds, plan, options);
  const { read, fitted, model, signals } = await fitFolds(dataset, folds, runner, options);
  const merged = new MergedForecasts(dataset, folds);
  const { rowOfBar, day, features } = dataset;
  const blocks = chunks(rowOfBar.length, Math.ceil((day.length * features.length) / blockCells));
  const progress = { stage: 'Forecasting', done: 0, total: blocks.length };
  const firstTested = Math.min(...fitted.map(({ test }) => test[0]));

  async function forecastBlock({ start, end }: (typeof blocks)[number]) {
    signal?.throwIfAborted();
    const ofStocks = rowOfBar.slice(start, end);
    const all = joinInto(new Int32Array(sum(ofStocks.map(({ length }) => length))), ofStocks).sort();
    const rows = all.subarray(countBelow(all, firstTested));
    const parts = fitted.map(({ forecaster, test }) => ({ forecaster, ...testedAmong(rows, test) }));
    const observations = { ...pickObservations(dataset, rows, read(rows)), market: symbolsOf(dataset.market) };
    const forecasts = await executor.run(blockTask, { observations, parts });
    fitted.forEach(({ record, range, scales }, fromLast) => {
      const { positions, inTest } = parts[fromLast];
      const own = scales && pickScales(scales, inTest);
      merged.add(fromLast, pick(rows, positions), runner.decided(record, { range, scales: own }, forecasts[fromLast]));
    });
    onProgress?.({ ...progress, done: ++progress.done });
  }

  const limit = pLimit(executor.slots + 1);
  await limit.map(blocks, forecastBlock).finally(limit.clearQueue);
  return { predictions: runner.finish(merged, fitted), model, signals };
}
