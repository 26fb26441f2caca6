import { InputError } from '../core/input-error.ts';
import { withLazy } from '../core/lazy.ts';
import type { Notice } from '../core/notice.ts';
import { countBelow, pick } from '../core/numeric/arrays.ts';
import { formatTime, parseIsoTime } from '../core/time.ts';
import {
  closesOf,
  type Dataset,
  observeWithoutFeatures,
  timelineOf,
  withOutcomes,
  withTargets,
} from '../dataset/dataset.ts';
import type { Feature } from '../dataset/features/feature.ts';
import { featureMatrix, warmUpOf } from '../dataset/features/feature-matrix.ts';
import { featuresAllowedBy, featuresNamed } from '../dataset/features/feature-sets.ts';
import { fitsThresholds, makeLabel, withThresholds } from '../dataset/labels.ts';
import type { Rows } from '../dataset/rows.ts';
import {
  DEFAULT_RANGE_WEIGHT,
  DEFAULT_TRAINING_ROWS,
  defaultClassifier,
  defaultRegressor,
} from '../forecast/default-learners.ts';
import type { ForecastPlan } from '../forecast/fit-forecaster.ts';
import { completeSpec, lastNamedColumn } from '../learn/engine.ts';
import type { Market } from '../market/market.ts';
import type { Fold } from '../validation/fold.ts';
import { MIN_TRAINING } from '../validation/schedule.ts';
import { lastTrainingRows } from '../validation/splitters.ts';
import { refuseLookAhead } from './audit/look-ahead.ts';
import { planFolds } from './folds.ts';
import type { Plugins } from './plugins.ts';
import type { Study } from './schema.ts';

/** A study with its rows built and its folds laid out: all that is needed to fit. */
export interface PreparedStudy {
  /** With every choice settled, so that running it again gives the same result. */
  readonly study: Study & ForecastPlan;
  readonly dataset: Dataset;
  readonly folds: readonly Fold[];
  /** What was decided for the user. */
  readonly notices: readonly Notice[];
  /** Whether it is to be forecast a block of stocks at a time. Then the dataset's `x` is worked out only if it is read. */
  readonly inBlocks?: boolean;
}

function checkLength({ stocks }: Market, features: readonly Feature[], horizon: number): void {
  const longest = stocks.reduce((best, stock) => (stock.time.length > best.time.length ? stock : best));
  const least = warmUpOf(features) + horizon + 1;
  if (longest.time.length >= least) return;
  throw new InputError(
    `${longest.symbol} has only ${longest.time.length} bars${stocks.length > 1 ? ', the most of any stock' : ''}. ` +
      `One example to learn from takes ${least}, and a tested forecast about ${least + 2 * MIN_TRAINING.rows}. Supply a longer history.`,
  );
}

export function firstTestDayOf({ calendar }: Market, { testFrom, validation }: Study): number {
  const day = testFrom ? countBelow(calendar, parseIsoTime(testFrom)) : 0;
  if (testFrom && day === 0 && validation.kind === 'holdout') {
    throw new InputError(`A holdout from ${testFrom} leaves nothing to learn from. Choose a later date.`);
  }
  if (day < calendar.length) return day;
  throw new InputError(
    `The test would start on ${testFrom}, but the prices end on ${formatTime(calendar[day - 1])}. Choose an earlier date.`,
  );
}

export function withLearners(study: Study, classCount: number): Study & ForecastPlan {
  const { learner, scorer, label, maxTrainingRows = DEFAULT_TRAINING_ROWS } = study;
  if (learner) return { ...study, learner };
  return {
    ...study,
    maxTrainingRows,
    ...(label.kind === 'move' && { rangeWeight: study.rangeWeight ?? DEFAULT_RANGE_WEIGHT }),
    learner: completeSpec(classCount > 0 ? defaultClassifier : defaultRegressor),
    scorer: scorer ?? (label.kind === 'move' ? completeSpec(defaultRegressor) : undefined),
  };
}

/**
 * Gives rows their targets and lays out the folds. A walk-forward study's label keeps its thresholds open, for each fold
 * to fit on its own past; the dataset's targets then follow the last fold's.
 */
export function labelAndSplit<Laid extends Rows>(
  observed: Laid,
  study: Study,
  firstTestDay: number,
  { labels }: Plugins,
) {
  const rows = withOutcomes(observed, makeLabel(study.label, labels).horizon);
  const { validation, seed } = study;
  const settled = withThresholds(
    study.label,
    pick(rows.forwardReturn, lastTrainingRows(validation, timelineOf(rows), firstTestDay)),
  );
  const close = settled.kind === 'price' ? closesOf(rows) : undefined;
  const dataset = withTargets({ ...rows, close }, makeLabel(settled, labels));
  const staysOpen = fitsThresholds(study.label) && validation.kind === 'walk-forward' && validation.balance === 'none';
  return {
    label: staysOpen ? study.label : settled,
    dataset,
    folds: planFolds(validation, dataset, firstTestDay, seed),
  };
}

/** Trusts the user's functions, so that an audit can examine those that `prepareStudy` refuses. */
export function prepareUnchecked(market: Market, study: Study, plugins: Plugins = {}, inBlocks = false): PreparedStudy {
  const wanted = featuresNamed(study.features, market, plugins.features);
  const { features: allowed, notices } = featuresAllowedBy(market, wanted);
  // A column's position must not depend on whether a stock with fuller bars lists later.
  const namesColumns = [study.learner, study.scorer].some((spec) => spec && lastNamedColumn(spec) >= 0);
  const features = namesColumns ? wanted : allowed;
  const { horizon } = makeLabel(study.label, plugins.labels);
  checkLength(market, features, horizon);
  const firstTestDay = firstTestDayOf(market, study);

  const { label, dataset, folds } = labelAndSplit(
    observeWithoutFeatures(market, features),
    study,
    firstTestDay,
    plugins,
  );
  const x = () => featureMatrix(dataset, features);
  return {
    study: withLearners({ ...study, label }, dataset.classCount),
    dataset: inBlocks ? withLazy(dataset, { x }) : { ...dataset, x: x() },
    folds,
    notices,
    inBlocks,
  };
}

export function prepareStudy(market: Market, study: Study, plugins: Plugins = {}, inBlocks = false): PreparedStudy {
  const prepared = prepareUnchecked(market, study, plugins, inBlocks);
  const ownFeatures = prepared.dataset.features.filter((feature) => plugins.features?.includes(feature));
  refuseLookAhead(
    market,
    ownFeatures,
    study.label.kind === 'custom' ? makeLabel(study.label, plugins.labels) : undefined,
  );
  return prepared;
}
