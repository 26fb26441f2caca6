import { sum } from '../../core/numeric/statistics.ts';
import { capitalised, counted } from '../../core/words.ts';
import type { FoldSummary, Summary } from '../../study/summary.ts';
import type { Headline } from '../../verdict/daily-scores.ts';
import type { ClassReport, SignalOutcome } from '../../verdict/scores.ts';
import { exists, gainOrLoss, type RecordColumn, tableOf } from '../cells.ts';
import type { Block, Cell, Format, MaybeNumber, TableBlock } from '../document.ts';
import { classTitles } from '../run-words.ts';
import { signalCell } from '../signal-table.ts';

type Optional = Block | false | undefined;

/** The classes are named for what prices did, since a signal is not simply the likeliest of them. */
const classNames = ({ names }: ClassReport) => (names.length === 3 ? ['big fall', 'neither', 'big rise'] : names);

export function scoreRows({ forecast, evidence }: Summary): [string, Cell, Cell, string][] {
  const { classes, regression, rankIc, tradableRankIc } = forecast;
  const scores: [title: string, format: Format, model: MaybeNumber, baseline: MaybeNumber, baselineName: string][] = [];
  if (classes) {
    const { volatilityOnlySkill } = evidence.baselines;
    scores.push(
      ['Log-loss skill', 'threePlaces', forecast.logLossSkill, volatilityOnlySkill, 'Volatility alone; no skill is 0'],
      ['Accuracy', 'percent', classes.called.accuracy, classes.majorityAccuracy, 'Always the commonest class'],
      ['Balanced accuracy', 'percent', classes.balanced.balancedAccuracy, classes.chance.balancedAccuracy, 'Chance'],
    );
  }
  if (regression) {
    scores.push(
      ['RMSE', 'significant', regression.model.rmse, regression.naive.rmse, 'Naive forecast'],
      ['MAPE', 'percent', regression.model.mape, regression.naive.mape, 'Naive forecast'],
      ['R²', 'threePlaces', regression.model.r2, regression.naive.r2, 'Naive forecast'],
    );
  }
  if (exists(rankIc)) scores.push(['Rank IC', 'threePlaces', rankIc, 0, 'Chance']);
  if (exists(tradableRankIc)) scores.push(['Tradable rank IC', 'threePlaces', tradableRankIc, 0, 'Chance']);
  return scores.map(([title, format, value, base, name]) => [title, { value, format }, { value: base, format }, name]);
}

export function scoresTable(record: Summary): TableBlock {
  return {
    kind: 'table',
    title: 'Scores',
    note: record.forecast.classes
      ? 'Knowing which stocks are volatile earns most of these scores. They do not show that the model knows which way.'
      : 'The naive forecast of a price is the last close, and of a return its past mean.',
    columns: [{ title: '' }, { title: 'Model' }, { title: 'Baseline' }, { title: 'The baseline is' }],
    rows: scoreRows(record),
  };
}

const rowsIn = (bySignal: readonly SignalOutcome[]) => sum(bySignal.map(({ rows }) => rows));

/** The mean over all forecasts, from the mean after each signal. */
const overall = (bySignal: readonly SignalOutcome[], field: 'meanReturn' | 'upShare') =>
  sum(bySignal.map((one) => one.rows * (one[field] || 0))) / rowsIn(bySignal);

export const signalOutcomesTable = ({ forecast, horizon }: Summary) =>
  whatFollowedTable(forecast.bySignal, horizon, forecast.tradableRankIc !== undefined);

export function whatFollowedTable(bySignal: readonly SignalOutcome[], horizon: number, isTradable = true): TableBlock {
  const from = isTradable ? 'the first price that a trader could have got' : "the signal's close";
  return {
    kind: 'table',
    title: 'What followed each signal',
    note: `The mean return from ${from}, before costs. A buy is useful only if it beats the last row.`,
    columns: [
      { title: 'Signal' },
      { title: 'Count', format: 'whole' },
      { title: `Next ${counted(horizon, 'bar')}` },
      { title: 'Rose', format: 'percent' },
    ],
    rows: [
      ...bySignal.map(({ signal, rows, meanReturn, upShare }) => [
        signalCell(signal),
        rows,
        gainOrLoss(meanReturn),
        upShare,
      ]),
      ['Any', rowsIn(bySignal), gainOrLoss(overall(bySignal, 'meanReturn')), overall(bySignal, 'upShare')],
    ],
  };
}

export function returnByScoreBars(
  byScore: Summary['evidence']['byScore'],
  bySignal: readonly SignalOutcome[],
  horizon: number,
): Block {
  return {
    kind: 'bars',
    title: 'Return by score',
    note: 'Forecasts in five equal groups. With skill at direction, the returns rise with the score.',
    format: 'signedPercent',
    labels: ['Lowest', '2', '3', '4', 'Highest'],
    series: [
      { name: `Mean return over ${counted(horizon, 'bar')}`, values: byScore.map(({ meanReturn }) => meanReturn) },
    ],
    reference: { value: overall(bySignal, 'meanReturn'), label: 'All forecasts' },
  };
}

export function directionBlocks(record: Summary): Optional[] {
  const { forecast, evidence, horizon } = record;
  const { byScore, rankIc, baselines } = evidence;
  const isTradable = forecast.tradableRankIc !== undefined;
  return [
    signalOutcomesTable(record),
    { ...returnByScoreBars(byScore, forecast.bySignal, horizon), half: exists(rankIc.estimate) },
    exists(rankIc.estimate) && {
      kind: 'bars',
      title: 'Ranking against simple rules',
      note: 'Momentum favours past winners, and reversal recent losers. The lines are 95% intervals.',
      half: true,
      format: 'threePlaces',
      labels: ['Model', 'Momentum', 'Reversal'],
      series: [
        {
          name: isTradable ? 'Tradable rank IC' : 'Rank IC',
          values: [rankIc, baselines.momentumRankIc, baselines.reversalRankIc],
        },
      ],
      reference: { value: 0, label: 'Chance' },
    },
  ];
}

export function classBlocks({ forecast: { classes }, evidence }: Summary): Block[] {
  if (!classes) return [];
  const names = classNames(classes);
  const { balanced, chance, roc } = classes;
  const measures = { Precision: 'precision', Recall: 'recall', Specificity: 'specificity', F1: 'f1' } as const;
  return [
    {
      kind: 'lines',
      title: 'Reliability',
      note: 'On the dashed line, what is given a 30% chance happens 30% of the time.',
      half: true,
      diagonal: true,
      x: { title: 'Forecast chance', format: 'percent' },
      y: { title: 'How often it happened', format: 'percent' },
      series: evidence.reliability.map((curve, k) => ({
        name: names[k],
        x: curve.map((point) => point.forecast),
        y: curve.map((point) => point.observed),
      })),
    },
    {
      kind: 'confusion',
      title: 'Confusion matrix',
      note: 'The likeliest class after balancing, as shares of what happened. With no skill, all rows look alike.',
      half: true,
      classes: names,
      counts: balanced.confusion,
    },
    {
      kind: 'table',
      title: 'Scores by class',
      note: 'Each is followed by what the same calls would score if made at random.',
      columns: [
        { title: 'Class' },
        ...[...Object.keys(measures), 'AUC']
          .flatMap((title) => [title, 'chance'])
          .map((title) => ({ title, format: 'threePlaces' as const })),
      ],
      rows: names.map((name, k) => [
        capitalised(name),
        ...[
          ...Object.values(measures).map((field) => [balanced[field][k], chance[field][k]]),
          [roc[k].auc, 0.5],
        ].flatMap(([model, value]): Cell[] => [model, { value, tone: 'muted' }]),
      ]),
    },
  ];
}

function headlineTable(title: string, groups: readonly [string, Headline][], { forecast }: Summary): TableBlock {
  const scores = [
    { title: 'Log-loss skill', field: 'logLossSkill', format: 'threePlaces', noSkill: 0 },
    {
      title: 'Balanced accuracy',
      field: 'balancedAccuracy',
      format: 'percent',
      noSkill: forecast.classes?.chance.balancedAccuracy ?? null,
    },
    { title: 'Rank IC', field: 'rankIc', format: 'threePlaces', noSkill: 0 },
    { title: 'Tradable rank IC', field: 'tradableRankIc', format: 'threePlaces', noSkill: 0 },
  ] as const;
  const shown = scores.filter(({ field }) => exists(forecast[field]));
  const muted = (value: string | MaybeNumber): Cell => ({ value, tone: 'muted' });
  return {
    kind: 'table',
    title,
    half: true,
    columns: [{ title: '' }, { title: 'Forecasts', format: 'whole' }, ...shown],
    rows: [
      ...groups.map(([name, group]) => [name, group.rows, ...shown.map(({ field }) => group[field] ?? null)]),
      [muted('No skill'), '', ...shown.map(({ noSkill }) => muted(noSkill))],
    ],
  };
}

export function steadinessBlocks(record: Summary): Optional[] {
  const { forecast, evidence } = record;
  if (!forecast.classes && !exists(forecast.rankIc)) return [];
  const years = evidence.byYear.map((one): [string, Headline] => [String(one.year), one]);
  const regimes = evidence.byRegime.map((one): [string, Headline] => [capitalised(one.regime), one]);
  const yearly = (title: string, field: 'logLossSkill' | 'rankIc'): Optional =>
    exists(forecast[field]) && {
      kind: 'bars',
      title: `${title} by year`,
      half: true,
      format: 'threePlaces',
      labels: years.map(([year]) => year),
      series: [{ name: title, values: years.map(([, scores]) => scores[field]) }],
      reference: { value: 0, label: 'No skill' },
    };
  return [
    yearly('Log-loss skill', 'logLossSkill'),
    yearly('Rank IC', 'rankIc'),
    headlineTable('Scores by year', years, record),
    {
      ...headlineTable('Scores by volatility regime', regimes, record),
      note: 'The test days in thirds, by how volatile the stocks were.',
    },
  ];
}

export function foldsTable(folds: readonly FoldSummary[]): TableBlock {
  const columns: RecordColumn<FoldSummary>[] = [
    { title: 'Trained on', cell: (fold) => `${fold.trainFrom} to ${fold.trainTo}` },
    { title: 'Tested on', cell: (fold) => `${fold.testFrom} to ${fold.testTo}` },
    { title: 'Training rows', format: 'whole', cell: (fold) => fold.trainRows },
    { title: 'Test rows', format: 'whole', cell: (fold) => fold.testRows },
    { title: 'Threshold', format: 'threePlaces', cell: (fold) => fold.threshold },
  ];
  if (folds.some(({ sellBelow }) => sellBelow !== undefined))
    columns.push({ title: 'Classes', cell: (fold) => classTitles(fold).join('; ') });
  return tableOf(columns, folds);
}
