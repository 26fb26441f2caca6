// Fits the paper's forest, and keeps only what the report needs: a forest on 120 stocks takes gigabytes.

import { atMost } from '../../core/numeric/random.ts';
import { observe } from '../../dataset/dataset.ts';
import { paperNameOf } from '../../dataset/features/rebased-features.ts';
import { trainingSetOf } from '../../forecast/fit-forecaster.ts';
import { forecast, signalsOf } from '../../forecast/forecaster.ts';
import type { Signals } from '../../forecast/signals.ts';
import { engineOn, importancesOf } from '../../learn/engine.ts';
import type { Market } from '../../market/market.ts';
import { type ClassScores, classScores } from '../../metrics/class-scores.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { dayOf } from '../dates.ts';
import type { DatedForecast } from '../recipe.ts';
import {
  classScoresOf,
  datedForecasts,
  forecasterOf,
  runVariant,
  type Variant,
  type VariantOptions,
} from '../variant.ts';

const TRAINING_ROWS_SCORED = 10_000;

/** Stocks to forecast besides the test rows, from a date on. */
interface Shown {
  readonly market: Market;
  readonly from: string;
}

export interface TestedForest {
  readonly scores: ClassScores;
  readonly trainingAccuracy: number;
  /** By feature. */
  readonly importances: Readonly<Record<string, number>>;
  readonly forecasts: readonly DatedForecast[];
  /** For the stocks that were shown. */
  readonly signals: Signals;
}

async function signalsFor(variant: Variant, { market, from }: Shown, { executor }: VariantOptions): Promise<Signals> {
  const forecaster = forecasterOf(variant);
  const rows = observe(market, variant.dataset.features, dayOf(market, from));
  const signal = signalsOf(forecaster, await forecast(forecaster, rows, engineOn(executor)));
  return { day: rows.day, stock: rows.stock, signal };
}

export async function testForest(
  market: Market,
  study: StudyConfig,
  shown: Shown,
  options: VariantOptions,
): Promise<TestedForest> {
  const variant = await runVariant(market, study, { ...options, keepsModel: true });
  const { dataset, folds } = variant;
  const { model } = forecasterOf(variant);
  const training = trainingSetOf(dataset, atMost(TRAINING_ROWS_SCORED, folds[0].train(), options.seed));
  const calls = await engineOn(options.executor).predict(model, training.x);
  const shares = importancesOf(model) ?? [];
  return {
    scores: classScoresOf(variant),
    trainingAccuracy: classScores(training.y, calls, dataset.classCount).accuracy,
    importances: Object.fromEntries(dataset.features.map(({ name }, column) => [paperNameOf(name), shares[column]])),
    forecasts: datedForecasts(variant),
    signals: await signalsFor(variant, shown, options),
  };
}
