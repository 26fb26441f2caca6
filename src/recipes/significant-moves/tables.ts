import { mean, sum } from '../../core/numeric/statistics.ts';
import { SIGNAL_NAMES } from '../../forecast/signals.ts';
import { type ClassScores, scoresOfConfusion } from '../../metrics/class-scores.ts';
import type { Column, Section } from '../../report/document.ts';
import { columnsOf } from '../blocks.ts';
import { eachWay, type Pair, VARIANT_TITLES } from '../both-ways.ts';
import type { TestedForest } from './forest.ts';
import { IMPORTANCES_OF_15, SCORES } from './printed.ts';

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
      ...eachWay(forests, ({ scores }, title) => ({
        kind: 'confusion' as const,
        title,
        half: true,
        classes: SIGNAL_NAMES,
        counts: scores.confusion,
      })),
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
