import { inline } from '../core/executor.ts';
import { signalsAt } from '../forecast/latest-signals.ts';
import { predictInBlocks, type TestedModel, type TestOptions } from '../forecast/predict-in-blocks.ts';
import { predictFolds } from '../forecast/predictions.ts';
import { savedModelOf } from '../forecast/saved-model.ts';
import { engineOn } from '../learn/engine.ts';
import type { PreparedStudy } from './prepare.ts';

/** Fits and tests a study's folds, and gives the last one's model with its signals. */
export async function testModel(prepared: PreparedStudy, options: TestOptions): Promise<TestedModel> {
  const { dataset, folds, study, inBlocks } = prepared;
  if (inBlocks) return predictInBlocks(dataset, folds, study, options);
  const predictions = await predictFolds(dataset, folds, study, options);
  const { forecaster, folds: records } = predictions;
  if (!forecaster) return { predictions, signals: [] };
  const model = savedModelOf(dataset, forecaster, records[records.length - 1].fold);
  return { predictions, model, signals: await signalsAt(model, dataset, options.today, engineOn(inline)) };
}
