import { executorFor } from '../../core/executor.ts';
import { listed, type Notices } from '../../core/notice.ts';
import { makeLabel } from '../../dataset/labels.ts';
import { type PredictOptions, predictFolds } from '../../forecast/predictions.ts';
import { checkMarket, type Market } from '../../market/market.ts';
import { validationSchema } from '../../validation/options.ts';
import { dailyScores, type Headline, headline } from '../../verdict/daily-scores.ts';
import { outcomesOf } from '../../verdict/outcomes.ts';
import { planFolds } from '../folds.ts';
import { leaksIn, levelLeaks } from '../leaks.ts';
import { checkPlugins } from '../plugins.ts';
import { type PreparedStudy, prepareUnchecked } from '../prepare.ts';
import type { StudyOptions } from '../run-study.ts';
import { parseStudy, type StudyConfig } from '../schema.ts';
import {
  type Foresight,
  type HistoryDependence,
  historyDependence,
  implausibleForesight,
  priceLevels,
} from './feature-habits.ts';
import { type Change, findLookAhead } from './look-ahead.ts';
import { replayFolds } from './replayed-folds.ts';

export interface Audit extends Omit<Notices, 'notices'> {
  /** No change, no implausible feature and no leaking option was found. */
  readonly passed: boolean;
  /** What changed when only its future did. */
  readonly changes: readonly Change[];
  /** The closes after which forecasts and orders were replayed with other prices. */
  readonly replayedDates: readonly string[];
  readonly implausible: readonly Foresight[];
  /** Features that depend on the level of prices, which vendors rewrite. */
  readonly priceLevels: readonly string[];
  readonly history: readonly HistoryDependence[];
  /** The same rows, forecast by the study's own folds and by a model trained on rows drawn at random. */
  readonly shuffle: { readonly asStudied: Headline; readonly shuffled: Headline };
}

async function shuffleInflation(
  { study, dataset, folds }: PreparedStudy,
  options: PredictOptions,
): Promise<Audit['shuffle']> {
  const shuffledFolds = planFolds(validationSchema.parse({ kind: 'shuffled', testShare: 0.2 }), dataset, 0, study.seed);
  const fitting = { ...options, keepsModel: false };
  const both = [
    await predictFolds(dataset, folds, study, fitting),
    await predictFolds(dataset, shuffledFolds, study, fitting),
  ];
  const timesTested = new Uint8Array(dataset.day.length);
  for (const predictions of both) for (const row of predictions.row) timesTested[row]++;
  const [asStudied, shuffled] = both.map((predictions) =>
    headline(dailyScores([outcomesOf(dataset, predictions, (row) => timesTested[row] === 2)])),
  );
  return { asStudied, shuffled };
}

/** Looks for the ways in which a study, with the user's own functions, could be fooling its user. */
export async function auditStudy(market: Market, config: StudyConfig = {}, options: StudyOptions = {}): Promise<Audit> {
  checkMarket(market);
  const plugins = checkPlugins(options.plugins ?? {});
  options.onProgress?.({ stage: 'Checking features', done: 0, total: 1 });
  const prepared = prepareUnchecked(market, parseStudy(config), plugins);
  const { study, dataset } = prepared;
  const fitting = { ...options, seed: study.seed, executor: executorFor(options, options.signal) };
  const lookAhead = findLookAhead(market, dataset.features, makeLabel(study.label, plugins.labels));
  const replayed = await replayFolds(prepared, fitting);
  const changes = [...lookAhead, ...replayed.changes];
  const levels = priceLevels(dataset);
  const { leaks, noticeDetails } = listed([...leaksIn(study, dataset.horizon), ...levelLeaks(prepared, levels)]);
  const implausible = implausibleForesight(dataset);
  return {
    passed: changes.length + leaks.length + implausible.length === 0,
    leaks,
    noticeDetails,
    changes,
    replayedDates: replayed.dates,
    implausible,
    priceLevels: levels,
    history: historyDependence(dataset),
    shuffle: await shuffleInflation(prepared, fitting),
  };
}
