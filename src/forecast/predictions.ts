import pLimit from 'p-limit';
import type { Dataset } from '../dataset/dataset.ts';
import type { Fold } from '../validation/fold.ts';
import { type ForecastPlan, foldDataOf } from './fit-forecaster.ts';
import { type FittedFold, type FoldRecord, FoldRunner, type Predictions, type PredictOptions } from './fold-runner.ts';
import type { Forecast } from './forecaster.ts';
import { MergedForecasts } from './merged-forecasts.ts';

export type { FoldRecord, Predictions, PredictOptions };

/** Fits and tests every fold that has rows on both sides. */
export async function predictFolds(
  dataset: Dataset,
  folds: readonly Fold[],
  plan: ForecastPlan,
  options: PredictOptions,
): Promise<Predictions> {
  const { executor, keepsModel = true } = options;
  const runner = new FoldRunner(dataset, folds, plan, options);
  const data = foldDataOf(dataset);
  const lastFold = folds.findLast((fold) => fold.test().length > 0);

  async function testFold(fold: Fold) {
    const rows = runner.rowsOf(fold);
    if (!rows) return undefined;
    const wanted = { data, keepsModel: keepsModel && fold === lastFold, forecastsTest: true };
    const { made, forecaster, record } = await runner.fit(rows, wanted);
    const ranged = runner.rangeOf(rows);
    const decided = runner.decided(record, ranged, made as Forecast);
    const { range } = ranged;
    const fitted = { record, range, forecaster: forecaster && { ...forecaster, range } };
    return { fitted, test: rows.test, decided };
  }

  // The latest folds are the largest: starting with them leaves the small ones to fill the gaps at the end.
  const limit = pLimit(executor.slots + 1);
  const merged = new MergedForecasts(dataset, folds);
  const fitted: FittedFold[] = [];
  let turn = Promise.resolve();
  const turns = folds.toReversed().map((fold) => {
    // Folds are merged in order, so that sums do not depend on which finished first.
    turn = Promise.all([limit(testFold, fold), turn]).then(([tested]) => {
      if (!tested) return;
      merged.add(fitted.length, tested.test, tested.decided);
      fitted.push(tested.fitted);
    });
    return turn;
  });
  await Promise.all(turns).finally(limit.clearQueue);
  return runner.finish(merged, fitted);
}
