import * as z from 'zod';
import { type Backtest, backtest } from '../backtest/backtest.ts';
import { checkTrading } from '../backtest/session.ts';
import type { Strategy } from '../backtest/strategies/custom.ts';
import { type ComputeOptions, executorFor } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { listed } from '../core/notice.ts';
import { parseOptions } from '../core/parse-options.ts';
import type { ProgressOptions } from '../core/progress.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { withThresholds } from '../dataset/labels.ts';
import { rankFeatures } from '../forecast/feature-importance.ts';
import { latestRows, titledFeatures } from '../forecast/latest-signals.ts';
import type { TestedModel } from '../forecast/predict-in-blocks.ts';
import type { Predictions } from '../forecast/predictions.ts';
import { releaseRangeInputs } from '../forecast/range/inputs.ts';
import type { SavedModel } from '../forecast/saved-model.ts';
import type { Signals } from '../forecast/signals.ts';
import { unusualInputNotices } from '../forecast/unusual-inputs.ts';
import { checkMarket, type Market, releaseStocks, type Stock } from '../market/market.ts';
import { leakOf } from '../validation/splitters.ts';
import { dailyScores } from '../verdict/daily-scores.ts';
import { gatherEvidence } from '../verdict/evidence.ts';
import { outcomeBlocks } from '../verdict/outcomes.ts';
import { scoreForecasts } from '../verdict/scores.ts';
import { type Judged, judge, statusesOf } from '../verdict/verdict.ts';
import { priceLevels } from './audit/feature-habits.ts';
import { cautionsFor } from './cautions.ts';
import { leaksIn, levelLeaks } from './leaks.ts';
import { runsInBlocks } from './memory-needed.ts';
import { checkPlugins, type Plugins } from './plugins.ts';
import { type PreparedStudy, prepareStudy } from './prepare.ts';
import { parseStudy, type Study, type StudyConfig } from './schema.ts';
import { type Summary, summariseFolds, summariseTrading } from './summary.ts';
import { testModel } from './test-model.ts';

export interface StudyOptions extends ComputeOptions, ProgressOptions {
  readonly plugins?: Plugins;
  /** The prices of `trading.benchmark`, where it is not one of the market's stocks. */
  readonly index?: Stock;
  /** How many studies were tried on these prices, this one included. Default: 1. */
  readonly trials?: number;
}

const trialsSchema = z.object({ trials: z.int().min(1, 'count this study too, so give 1 or more.').optional() });

export interface StudyResult {
  /** With every choice settled. */
  readonly study: Study;
  readonly summary: Summary;
  readonly dataset: Dataset;
  readonly predictions: Predictions;
  readonly backtest: Backtest;
  /** The last fold's. Absent when there was too little data to fit one. */
  readonly model?: SavedModel;
}

export function customStrategyOf(
  { customStrategy: name }: Study,
  { strategies = {} }: Plugins = {},
): Strategy | undefined {
  if (name === undefined) return undefined;
  if (Object.hasOwn(strategies, name)) return strategies[name];
  throw new InputError(`No strategy is called "${name}". Supply it with \`plugins\`.`);
}

export const setsWeights = ({ customStrategy, trading }: Study) =>
  customStrategy !== undefined || ['portfolio', 'weights'].includes(trading.strategy.kind);

/** With no signals the account stays in cash on the last day, so that nothing is reported for untested years. */
export function tradeSignals(
  market: Market,
  study: Study,
  signals: Signals,
  { plugins, index }: StudyOptions = {},
): Backtest {
  const lastDay = {
    day: Int32Array.of(market.calendar.length - 1),
    stock: new Int32Array(1),
    signal: new Int8Array(1),
  };
  if (signals.day.length === 0) return backtest(market, lastDay, { cash: study.trading.cash });
  return backtest(market, signals, study.trading, { index, strategy: customStrategyOf(study, plugins) });
}

function verdictOn(judged: Judged): Pick<Summary, 'verdict' | 'findings'> {
  const findings = judge(judged);
  return { verdict: statusesOf(findings), findings };
}

/** The result, judged again as one of so many trials. */
export function withBonferroni(trials: number, result: StudyResult): StudyResult {
  const { summary, dataset, predictions, backtest } = result;
  if (trials === summary.trials) return result;
  const judged = { dataset, outcomes: outcomeBlocks(dataset, predictions), backtest, leaks: summary.leaks.length > 0 };
  return { ...result, summary: { ...summary, ...verdictOn({ ...judged, trials }), trials } };
}

/** Trades, scores and judges a study's predictions. */
function concludeStudy(
  prepared: PreparedStudy,
  { predictions, model, signals }: TestedModel,
  options: StudyOptions,
): StudyResult {
  const { study, dataset } = prepared;
  const { market } = dataset;
  const { trials = 1 } = options;
  const traded = tradeSignals(market, study, predictions, options);
  const levels = priceLevels(dataset);
  const leaks = [...leaksIn(study, dataset.horizon), ...levelLeaks(prepared, levels)];

  const { forecaster, folds } = predictions;
  // They are large, and the result would keep them alive.
  releaseRangeInputs(market);
  const outcomes = outcomeBlocks(dataset, predictions);
  const daily = dailyScores(outcomes);
  const features = dataset.features.map(({ name }) => name);
  const summary: Summary = {
    ...verdictOn({ dataset, outcomes, backtest: traded, trials, leaks: leaks.length > 0 }),
    ...listed([
      ...leaks,
      ...prepared.notices,
      ...cautionsFor(prepared, predictions, levels),
      ...unusualInputNotices(signals),
    ]),
    trials,
    label: forecaster?.label ?? withThresholds(study.label, new Float64Array()),
    horizon: dataset.horizon,
    features,
    featureTitles: (model ? titledFeatures(model, dataset) : dataset.features).map(({ name, title = name }) => title),
    importance: rankFeatures(
      features,
      folds.flatMap(({ importance }) => importance),
    ),
    forecast: scoreForecasts(outcomes, daily, study.label),
    ...summariseTrading(market, traded),
    evidence: gatherEvidence(dataset, predictions, outcomes, daily, traded),
    folds: summariseFolds(market, folds),
    signals,
  };
  if (prepared.inBlocks) releaseStocks(market);
  return { study, summary, dataset, predictions, backtest: traded, model };
}

/**
 * The main job on prices already in memory: validate, backtest, fit, signal and judge. It reads and writes no files.
 *
 * @example
 * const market = buildMarket(simulatePrices({ stocks: 3, bars: 400 }));
 * const { summary } = await runStudy(market, { label: { horizon: 5 } });
 * console.log(summary.verdict, summary.signals[0]);
 */
export async function runStudy(
  market: Market,
  config: StudyConfig = {},
  options: StudyOptions = {},
): Promise<StudyResult> {
  const { onProgress, signal, plugins } = options;
  checkMarket(market);
  const study = parseStudy(config);
  parseOptions(trialsSchema, { trials: options.trials }, 'runStudy');
  checkTrading(market, study.trading, customStrategyOf(study, checkPlugins(plugins ?? {})));
  onProgress?.({ stage: 'Working out features', done: 0, total: 1 });
  const prepared = prepareStudy(market, study, plugins, runsInBlocks(market, study));
  // Where the split leaks, the test rows are not out of sample.
  const needsImportance = !leakOf(study.validation.kind);
  const fitting = { seed: study.seed, executor: executorFor(options, signal), onProgress, signal, needsImportance };
  const { testSymbols } = study.validation;
  const today = latestRows(prepared.dataset).filter(
    (row) => testSymbols.length === 0 || testSymbols.includes(market.stocks[prepared.dataset.stock[row]].symbol),
  );
  const tested = await testModel(prepared, { ...fitting, today });
  signal?.throwIfAborted();
  onProgress?.({ stage: 'Trading and judging', done: 0, total: 1 });
  return concludeStudy(prepared, tested, options);
}
