// The pages of results that only the library makes.

import type { Backtest } from '../backtest/backtest.ts';
import { percent, signedPercent } from '../core/format.ts';
import { series } from '../core/numeric/arrays.ts';
import { mean, quantiles, sortedPresent, standardDeviation } from '../core/numeric/statistics.ts';
import { formatTime } from '../core/time.ts';
import { counted } from '../core/words.ts';
import type { RangeForecasts } from '../forecast/range/forecast-ranges.ts';
import { QUANTILE_NAMES } from '../forecast/range/predict.ts';
import { classScores } from '../metrics/label-scores.ts';
import type { FeatureTable } from '../study/feature-table.ts';
import type { IdeaSummary } from '../study/judge-signals.ts';
import type { CrossValidation, FoldResult } from '../validation/cross-validate.ts';
import type { ValidationScores } from '../validation/scores.ts';
import { type RecordColumn, tableOf, textBlocks } from './cells.ts';
import type { Block, Column, Document, Section } from './document.ts';
import { meaningOf } from './glossary.ts';
import { ideaSections } from './run/idea-blocks.ts';
import { backtestSections, equityBlocks, tradesTable } from './run/performance-blocks.ts';
import { backtestDetail } from './run/run-detail.ts';

const MAX_CONFUSED_CLASSES = 12;

const SCORES: readonly (Required<Omit<Column, 'help'>> & Column & { field: keyof ValidationScores })[] = [
  {
    field: 'skill',
    title: 'Skill',
    format: 'threePlaces',
    help: "The fraction of a constant forecast's squared error that was removed. 0 is no skill and 1 is perfect.",
  },
  { field: 'accuracy', title: 'Accuracy', format: 'percent' },
  { field: 'balancedAccuracy', title: 'Balanced accuracy', format: 'percent' },
  {
    field: 'logLoss',
    title: 'Log loss',
    format: 'threePlaces',
    help: 'The mean of −ln(the probability given to what happened). Lower is better.',
  },
  {
    field: 'brier',
    title: 'Brier score',
    format: 'threePlaces',
    help: 'The mean squared error of the probabilities. Lower is better.',
  },
  { field: 'auc', title: 'AUC', format: 'threePlaces' },
  { field: 'rmse', title: 'RMSE', format: 'significant' },
  { field: 'r2', title: 'R²', format: 'threePlaces' },
];

function confusionBlocks({ truth, predicted, classes }: CrossValidation): Block[] {
  if (classes.length === 0 || classes.length > MAX_CONFUSED_CLASSES) return [];
  const counts = classScores(truth, predicted, classes).confusion;
  return [{ kind: 'confusion', title: 'Forecasts against outcomes', half: true, classes: classes.map(String), counts }];
}

function importanceSections({ importances }: CrossValidation): Section[] {
  if (importances.length === 0) return [];
  const ranked = importances.toSorted((a, b) => b.mean - a.mean);
  const values = ranked.map(({ mean, deviation }) => ({
    estimate: mean,
    low: mean - deviation,
    high: mean + deviation,
  }));
  const bars: Block = {
    kind: 'bars',
    note: 'How far the score fell when a column of the test rows was shuffled, give or take a standard deviation.',
    horizontal: true,
    format: 'threePlaces',
    labels: ranked.map(({ name }) => name),
    series: [{ name: 'Fall in score', values }],
  };
  return [{ title: 'Permutation importance', blocks: [bars] }];
}

export function crossValidationDocument(result: CrossValidation): Document {
  const { learner, scores, folds, leaks, rows } = result;
  const shown = SCORES.filter(({ field }) => !Number.isNaN(scores[field]));
  const columns: RecordColumn<FoldResult>[] = [
    { title: 'Tested', cell: ({ testFrom, testTo }) => `${testFrom} to ${testTo}` },
    { title: 'Training rows', format: 'whole', cell: ({ trainRows }) => trainRows },
    { title: 'Test rows', format: 'whole', cell: ({ testRows }) => testRows },
    ...shown.map(({ field, ...column }) => ({ ...column, cell: (fold: FoldResult) => fold.scores[field] })),
  ];
  const skills: Block = {
    kind: 'bars',
    title: 'Skill by fold',
    half: true,
    format: 'threePlaces',
    labels: folds.map(({ testFrom }) => String(testFrom)),
    series: [{ name: 'Skill', values: folds.map((fold) => fold.scores.skill) }],
  };
  const facts: Block = {
    kind: 'facts',
    facts: shown.map(({ title, field, format, help }) => [title, scores[field], format, help ?? meaningOf(title)]),
  };
  const wins = folds.filter((fold) => fold.scores.skill > 0).length;
  return {
    title: `Cross-validation of ${learner.kind}`,
    lead: `It beat a constant forecast in ${wins} of ${counted(folds.length, 'fold')}, on ${counted(rows.length, 'row')}.`,
    leaks,
    sections: [
      { title: 'All folds together', blocks: [facts, skills, ...confusionBlocks(result)] },
      { title: 'Each fold', blocks: [tableOf(columns, folds)] },
      ...importanceSections(result),
    ],
  };
}

/** With the verdict first, if the backtest was judged. */
export function backtestDocument(backtest: Backtest & { readonly summary?: IdeaSummary }): Document {
  const { summary, performance, from, to } = backtest;
  const { curves, trades, tradeCount } = backtestDetail(backtest, backtest.curves.riskFree[0]);
  const sections = summary ? ideaSections(summary, backtest.trades) : backtestSections(backtest);
  const verdict = summary ? sections.splice(-1) : [];
  const shown = curves.dates.length;
  const thinned =
    shown < backtest.curves.time.length
      ? `The charts show ${counted(shown, 'close')}, the lowest among them.`
      : undefined;
  const listed = trades.length < tradeCount ? `The latest ${counted(trades.length, 'trade')}.` : undefined;
  return {
    title: 'Backtest',
    lead:
      `From ${from} to ${to} it returned ${signedPercent(performance.totalReturn)}, and holding the same stocks ` +
      `${signedPercent(performance.benchmarkReturn)}. Its max drawdown was ${percent(performance.maxDrawdown)}.`,
    leaks: summary?.leaks ?? [],
    sections: [
      ...verdict,
      { title: 'The account', text: thinned, blocks: equityBlocks(backtest, curves) },
      ...sections,
      { title: 'Trades', text: listed, blocks: [tradesTable(trades)] },
    ],
  };
}

export function featuresDocument({ names, values, day, market, notices }: FeatureTable): Document {
  const rows = names.map((name, column) => {
    const present = sortedPresent(series(day.length, (row) => values[row * names.length + column]));
    const spread = [mean(present), standardDeviation(present), ...quantiles(present, [0, 0.5, 1])];
    return [name, 1 - present.length / day.length, ...spread];
  });
  const figures = ['Mean', 'Standard deviation', 'Lowest', 'Median', 'Highest'];
  const columns: Column[] = [
    { title: 'Feature' },
    { title: 'Missing', format: 'percent' },
    ...figures.map((title) => ({ title, format: 'significant' as const })),
  ];
  return {
    title: 'Features',
    lead: `${counted(names.length, 'feature')} of ${counted(market.stocks.length, 'stock')}, in ${counted(day.length, 'row')}.`,
    leaks: [],
    sections: [{ title: 'Each feature', blocks: [...textBlocks(notices), { kind: 'table', columns, rows }] }],
  };
}

export function rangesDocument(ranges: RangeForecasts): Document {
  const { market, day, stock, horizon } = ranges;
  const latest = new Map(Array.from(stock, (index, row) => [index, row]));
  const columns: RecordColumn<number>[] = [
    { title: 'Stock', cell: (row) => market.stocks[stock[row]].symbol },
    { title: 'Date', cell: (row) => formatTime(market.calendar[day[row]]) },
    {
      title: 'Volatility',
      format: 'percent',
      help: 'The standard deviation of the log return over the horizon.',
      cell: (row) => ranges.volatility[row],
    },
    ...QUANTILE_NAMES.map((name) => ({
      title: `${Number(name.slice(1))}% quantile`,
      format: 'signedPercent' as const,
      cell: (row: number) => ranges[name][row],
    })),
  ];
  return {
    title: 'Ranges',
    lead: `How far each stock may move in ${counted(horizon, 'bar')}. Nine moves in ten should end between the 5% and 95% quantiles.`,
    leaks: [],
    sections: [{ title: 'The latest ranges', blocks: [tableOf(columns, [...latest.values()])] }],
  };
}
