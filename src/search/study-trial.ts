import { LRUCache } from 'lru-cache';
import { type Executor, executorFor } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { cached } from '../core/lazy.ts';
import { positionsWhere } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import { periodsPerYear } from '../core/time.ts';
import { featuresNamed } from '../dataset/features/feature-sets.ts';
import { type Predictions, predictFolds } from '../forecast/predictions.ts';
import type { LearnerSpec } from '../learn/definition.ts';
import { excessReturns } from '../metrics/sharpe.ts';
import type { Plugins } from '../study/plugins.ts';
import { labelAndSplit, type PreparedStudy } from '../study/prepare.ts';
import { type StudyOptions, type StudyResult, tradeSignals } from '../study/run-study.ts';
import type { Study } from '../study/schema.ts';
import { outcomesOf } from '../verdict/outcomes.ts';
import { type Scores, scoresOf } from './objectives.ts';
import { fewerFolds } from './search-period.ts';
import { noLog, type Trial, type TrialLog } from './trial-log.ts';

/** Trials that differ only in how they trade share forecasts. A few are enough, and each can be large. */
const MAX_CACHED_FORECASTS = 4;

export interface TrialOptions extends Omit<StudyOptions, 'trials'> {
  /** Where trials are stored, and found again. Default: nowhere. */
  readonly log?: TrialLog;
}

export interface StudyTrial extends Trial {
  readonly scores: Scores;
  /** Over all folds, each on one thread, the trial fit for the signal's threshold included. */
  readonly fitSeconds: number;
}

export function trialOf(
  { study, dataset }: Pick<StudyResult, 'study' | 'dataset'>,
  predictions: Predictions,
  options: TrialOptions,
): StudyTrial {
  const { market } = dataset;
  const { day, folds } = predictions;
  const { equity, benchmark, riskFree } = tradeSignals(market, study, predictions, options).curves;
  // Past its last signal an account only holds what it had, which says nothing of the study.
  const tested = (curve: Float64Array) => excessReturns(curve, riskFree).subarray(0, day[day.length - 1] - day[0]);
  const returns = tested(equity);
  const scores = scoresOf({
    outcomes: outcomesOf(dataset, predictions),
    forecastsPrice: study.label.kind === 'price',
    returns,
    benchmarkReturns: tested(benchmark),
    periodsPerYear: periodsPerYear(market.calendar),
  });
  return { scores, fitSeconds: sum(folds.map((fold) => fold.fitSeconds)), returns: Float32Array.from(returns) };
}

/** What makes two studies on the same prices the same trial, wherever those prices were read from. */
export function identityOf({ prices, data: { source, offline, ...data }, ...study }: Study): object {
  // Stored trials are found by this, so a study that format 1 could express is written as it was there.
  const { maxUsualVolumeShare, ...trading } = study.trading;
  const isOfFormat1 = maxUsualVolumeShare === 'none' && trading.costBps !== undefined;
  return { ...study, ...(isOfFormat1 && { format: 1, trading }), data };
}

/** Other trials fill the other slots, so each fold goes to one worker whole. */
function foldByFold(executor: Executor, foldCount: number): Executor {
  return { slots: foldCount, sharesMemory: executor.sharesMemory, run: (task, input) => executor.run(task, input) };
}

/** Forecasts, trades and scores studies of one market. A short trial is of the first fold alone. */
export function studyTrials(options: TrialOptions) {
  const { log = noLog, signal } = options;
  const executor = executorFor(options);
  const forecasts = new LRUCache<string, Promise<Predictions>>({ max: MAX_CACHED_FORECASTS });

  function forecastsOf({ study, dataset, folds }: PreparedStudy): Promise<Predictions> {
    const key = JSON.stringify([{ ...study, trading: null, customStrategy: null }, folds.length]);
    const fitting = {
      seed: study.seed,
      executor: foldByFold(executor, folds.length),
      signal,
      keepsModel: false,
      needsRanges: false,
    };
    return cached<string, Promise<Predictions>>(forecasts, key, () => predictFolds(dataset, folds, study, fitting));
  }

  return (prepared: PreparedStudy, isShort = false): Promise<StudyTrial> => {
    const folds = isShort ? prepared.folds.slice(0, 1) : prepared.folds;
    const stage = `${folds.length} of ${prepared.folds.length} folds`;
    const work = async () => trialOf(prepared, await forecastsOf({ ...prepared, folds }), options);
    // Features are worked out before the search and known by their values. These two are worked out in the trial.
    const runsUserCode = prepared.study.customStrategy !== undefined || prepared.study.label.kind === 'custom';
    return log.remember(identityOf(prepared.study), stage, work, runsUserCode);
  };
}

type SettledStudy = PreparedStudy['study'];

/** Each fit is told which columns to use, so the one matrix serves every trial. */
export function onColumns(prepared: PreparedStudy, columns: readonly number[]): PreparedStudy {
  const { study, dataset } = prepared;
  if (columns.length === dataset.features.length && columns.every((column, i) => column === i)) return prepared;
  const narrowed = (learner: LearnerSpec) => ({ kind: 'selected', columns, learner });
  const scorer = study.scorer && narrowed(study.scorer);
  return { ...prepared, study: { ...study, learner: narrowed(study.learner), scorer } };
}

function columnsNamed({ dataset }: PreparedStudy, names: readonly string[], plugins: Plugins): number[] {
  const wanted = new Set(featuresNamed(names, dataset.market, plugins.features).map(({ name }) => name));
  const columns = [...positionsWhere(dataset.features.length, (column) => wanted.has(dataset.features[column].name))];
  if (columns.length > 0) return columns;
  throw new InputError(`None of these features could be worked out: ${names.join(', ')}. Choose others.`);
}

function relabelled(base: PreparedStudy, study: SettledStudy, plugins: Plugins): PreparedStudy {
  const { label, dataset, folds } = labelAndSplit(base.dataset, study, 0, plugins);
  return { ...base, study: { ...study, label }, dataset, folds: fewerFolds({ study, folds }, base.folds.length) };
}

/** A changed study on the features that `base` has already worked out. */
export function variantOf(base: PreparedStudy, study: SettledStudy, plugins: Plugins = {}): PreparedStudy {
  const hasSameLabel = JSON.stringify(study.label) === JSON.stringify(base.study.label);
  const labelled = hasSameLabel ? { ...base, study } : relabelled(base, study, plugins);
  return onColumns(labelled, columnsNamed(base, study.features, plugins));
}
