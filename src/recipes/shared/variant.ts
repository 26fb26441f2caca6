import type { SignalRecord } from '../../backtest/signal-rows.ts';
import { InputError } from '../../core/input-error.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { trainingSetOf } from '../../forecast/fit-forecaster.ts';
import type { Forecaster } from '../../forecast/forecaster.ts';
import { type Predictions, predictFolds } from '../../forecast/predictions.ts';
import { SIGNAL_NAMES } from '../../forecast/signals.ts';
import type { Fitted } from '../../learn/definition.ts';
import type { ValidationSplit } from '../../learn/training-set.ts';
import type { Market } from '../../market/market.ts';
import { type ClassScores, classScores } from '../../metrics/class-scores.ts';
import { regressionScores } from '../../metrics/regression-scores.ts';
import type { Plugins } from '../../study/plugins.ts';
import { type PreparedStudy, prepareStudy } from '../../study/prepare.ts';
import { parseStudy, type StudyConfig } from '../../study/schema.ts';
import { type Outcomes, outcomesOf } from '../../verdict/outcomes.ts';
import type { DatedForecast, RecipeContext } from '../recipe.ts';
import { datedRows } from '../recipe.ts';

/** A study fitted and tested, but not yet traded or judged. */
export interface Variant extends PreparedStudy {
  readonly predictions: Predictions;
  readonly outcomes: Outcomes;
}

export interface VariantOptions extends RecipeContext {
  /** What the progress bar says meanwhile. */
  readonly stage: string;
  readonly plugins?: Plugins;
  /** Whether `predictions.forecaster` is wanted. Default: false. */
  readonly keepsModel?: boolean;
}

export async function fitVariant(prepared: PreparedStudy, options: VariantOptions): Promise<Variant> {
  const { stage, onProgress, keepsModel = false } = options;
  const { dataset, folds, study } = prepared;
  const predictions = await predictFolds(dataset, folds, study, {
    ...options,
    keepsModel,
    needsRanges: false,
    onProgress: (progress) => onProgress?.({ ...progress, stage }),
  });
  const outcomes = outcomesOf(dataset, predictions);
  if (outcomes.row.length > 0) return { ...prepared, predictions, outcomes };
  throw new InputError(`${stage}: these prices leave nothing to train on or nothing to test. Supply a longer history.`);
}

export function runVariant(market: Market, config: StudyConfig, options: VariantOptions): Promise<Variant> {
  return fitVariant(prepareStudy(market, parseStudy({ ...config, seed: options.seed }), options.plugins), options);
}

/** Each tested row's chance of the last class (up, or buy), or its one value. */
export function datedForecasts({ dataset, predictions }: Variant): DatedForecast[] {
  const width = Math.max(1, dataset.classCount);
  return datedRows(dataset.market, predictions, (row) => ({ forecast: predictions.outputs[(row + 1) * width - 1] }));
}

/** Of a variant that was fitted with `keepsModel`. */
export const forecasterOf = ({ predictions }: Variant) => predictions.forecaster as Forecaster;
export const modelOf = (variant: Variant): Fitted => forecasterOf(variant).model;

/** The signals by date and symbol, to trade on a market other than the one they were made on. */
export function signalRecords({ dataset, predictions }: Variant): SignalRecord[] {
  return datedRows(dataset.market, predictions, (row) => ({ signal: SIGNAL_NAMES[predictions.signal[row] + 1] }));
}

/** The two sides of a study's first fold, less the rows whose outcome is still open. */
export function splitOf({ dataset, folds: [fold] }: PreparedStudy): ValidationSplit {
  const known = fold.test().filter((row) => !Number.isNaN(dataset.target[row]));
  return { train: trainingSetOf(dataset, fold.train()), validation: trainingSetOf(dataset, known) };
}

export function classScoresOf({ outcomes: { target, calls, classCount } }: Variant): ClassScores {
  return classScores(target, calls, classCount);
}

export const accuracyOf = (variant: Variant) => classScoresOf(variant).accuracy;
export const errorsOf = ({ outcomes }: Variant) => regressionScores(outcomes.target, outcomes.outputs);
export const upShareOf = ({ outcomes }: Variant) => mean(outcomes.target);
export const namesOf = ({ dataset }: PreparedStudy) => dataset.features.map(({ name }) => name);
