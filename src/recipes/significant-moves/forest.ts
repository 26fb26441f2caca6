// The paper's forest and its tables. Only what those need is kept: a forest on 120 stocks takes gigabytes.

import { atMost } from '../../core/numeric/random.ts';
import { mean, sum } from '../../core/numeric/statistics.ts';
import { observe } from '../../dataset/dataset.ts';
import { paperNameOf } from '../../dataset/features/paper-features.ts';
import { trainingSetOf } from '../../forecast/fit-forecaster.ts';
import { forecast, signalsOf } from '../../forecast/forecaster.ts';
import { SIGNAL_NAMES, type Signals } from '../../forecast/signals.ts';
import { engineOn, importancesOf } from '../../learn/engine.ts';
import type { Market } from '../../market/market.ts';
import { type ClassScores, classScores, scoresOfConfusion } from '../../metrics/class-scores.ts';
import type { Column, Section } from '../../report/document.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { dayOf } from '../recipe.ts';
import { eachWay, type Pair, VARIANT_TITLES } from '../shared/both-ways.ts';
import { confusionBlock } from '../shared/direction.ts';
import { columnsOf } from '../shared/document.ts';
import {
  classScoresOf,
  datedForecasts,
  forecasterOf,
  runVariant,
  type Variant,
  type VariantOptions,
} from '../shared/variant.ts';
import { IMPORTANCES_OF_15, SCORES } from './printed.ts';

const TRAINING_ROWS_SCORED = 10_000;

/** Stocks to forecast besides the test rows, from a date on. */
interface Shown {
  readonly market: Market;
  readonly from: string;
}

async function signalsFor(variant: Variant, { market, from }: Shown, { executor }: VariantOptions): Promise<Signals> {
  const forecaster = forecasterOf(variant);
  const rows = observe(market, variant.dataset.features, dayOf(market, from));
  const signal = signalsOf(forecaster, await forecast(forecaster, rows, engineOn(executor)));
  return { day: rows.day, stock: rows.stock, signal };
}

type TestedForest = Awaited<ReturnType<typeof testForest>>;

export async function testForest(market: Market, study: StudyConfig, shown: Shown, options: VariantOptions) {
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

export const COMPARED: Column[] = columnsOf('percent', 'Printed', VARIANT_TITLES.published, VARIANT_TITLES.tradable);

/** The scores that a test set pruned to equal classes is expected to give, without throwing rows away. */
export function onBalancedClasses({ confusion }: ClassScores): ClassScores {
  return scoresOfConfusion(confusion.map((calls) => calls.map((count) => count / (sum(calls) || 1))));
}

const overClasses = (values: number[]) => mean(values.filter(Number.isFinite));

export function scoreSection(forests: Pair<TestedForest>): Section {
  const row = (title: string, printed: number, read: (scores: ClassScores) => number) => [
    title,
    printed,
    ...eachWay(forests, ({ scores }) => read(onBalancedClasses(scores))),
  ];
  return {
    title: "The forest's scores (Table 4)",
    text: 'Each class counts equally, so accuracy is also balanced accuracy, and chance is 33.3%.',
    blocks: [
      {
        kind: 'table',
        note: 'As tradable, the training rows include those that balancing left out, which the forest never saw.',
        columns: [{ title: 'Score' }, ...COMPARED],
        rows: [
          ['On training rows', SCORES.training, ...eachWay(forests, ({ trainingAccuracy }) => trainingAccuracy)],
          row('Accuracy', SCORES.accuracy, ({ accuracy }) => accuracy),
          row('Precision', SCORES.precision, ({ precision }) => overClasses(precision)),
          row('Recall', SCORES.recall, ({ balancedAccuracy }) => balancedAccuracy),
          row('F1', SCORES.f1, ({ f1 }) => overClasses(f1)),
          row('Specificity', SCORES.specificity, ({ specificity }) => overClasses(specificity)),
        ],
      },
      ...eachWay(forests, ({ scores }, title) => confusionBlock(scores, title, SIGNAL_NAMES)),
    ],
  };
}

export function importanceSection(forests: Pair<TestedForest>): Section {
  const labels = Object.keys(IMPORTANCES_OF_15);
  const series = (importances: TestedForest['importances'], name: string) => ({
    name,
    values: labels.map((label) => importances[label] ?? null),
  });
  return {
    title: 'The 15 features (Table 5)',
    blocks: [
      {
        kind: 'bars',
        note: "Each feature's share of the impurity that the splits removed. An even share is 6.7%.",
        labels,
        horizontal: true,
        format: 'percent',
        series: [
          series(IMPORTANCES_OF_15, 'Printed'),
          ...eachWay(forests, ({ importances }, title) => series(importances, title)),
        ],
      },
    ],
  };
}
