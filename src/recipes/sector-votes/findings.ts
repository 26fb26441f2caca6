import type { Backtest } from '../../backtest/backtest.ts';
import { threePlaces } from '../../core/format.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { auc, rocCurve } from '../../metrics/roc.ts';
import type { Block, Cell, Column, Section } from '../../report/document.ts';
import type { RecipeFigure } from '../recipe.ts';
import type { Pair } from '../shared/both-ways.ts';
import { measureBoth } from '../shared/both-ways.ts';
import { charted, columnsOf } from '../shared/document.ts';
import { INDEX } from '../shared/trading.ts';
import type { Variant } from '../shared/variant.ts';
import type { TestedSector } from './models.ts';
import { CONFIDENCES, MODEL_NAMES, MODEL_TITLES, type ModelName } from './models.ts';
import { pValueByDay, scoresByStock, summarise } from './scores.ts';
import { printedAccuracy } from './sectors.ts';

const PRINTED_MODELS: readonly ModelName[] = ['bayes', 'svm', 'random-subset'];
const ROC_POINTS = 100;

/** The test keeps time in order, so one result serves both ways. */
function accuracyFigure(sectors: readonly TestedSector[], model: ModelName): RecipeFigure {
  const summaries = sectors.map(({ models }) => summarise(scoresByStock(models[model])));
  const accuracy = mean(summaries.map((summary) => summary.accuracy.mean).filter(Number.isFinite));
  return {
    name: `${MODEL_TITLES[model]}: accuracy, ${sectors.length > 1 ? 'mean of the sectors' : sectors[0].name}`,
    printed: mean(sectors.map(({ name }) => printedAccuracy(name, model))),
    asPublished: accuracy,
    asTradable: accuracy,
    baseline: mean(summaries.map(({ upFraction }) => upFraction)),
    baselineName: 'always up',
    isClean: true,
  };
}

export function figuresOf(
  sectors: readonly TestedSector[],
  model: ModelName,
  accounts: Pair<Backtest>,
): RecipeFigure[] {
  const { holding, index } = accounts.tradable.benchmarks;
  const traded = (name: string, key: 'totalReturn' | 'sharpe'): RecipeFigure => ({
    name: `Trading: ${name}`,
    printed: null,
    ...measureBoth(accounts, ({ performance }) => performance[key]),
    baseline: (index ?? holding)[key],
    baselineName: index ? `holding ${INDEX}` : 'holding the same stocks',
    format: key === 'sharpe' ? 'twoPlaces' : 'percent',
  });
  const others = PRINTED_MODELS.filter((other) => sectors.length > 1 || other !== model);
  return [
    accuracyFigure(sectors, model),
    ...sectors.flatMap((sector) => others.map((other) => accuracyFigure([sector], other))),
    traded('return', 'totalReturn'),
    traded('Sharpe ratio', 'sharpe'),
  ];
}

const SCORE_COLUMNS: Column[] = [
  { title: 'Model' },
  { title: 'Called', format: 'percent', help: 'The share of days with a call.' },
  ...['Up calls right', 'Down calls right', 'Accuracy'].flatMap((title) => [
    ...columnsOf('percent', title),
    { title: '±', format: 'percent', help: 'The deviation across stocks.' } as const,
    { title: 'p', format: 'threePlaces', help: 'A one-sided t test of the stocks against one half.' } as const,
  ]),
];

function scoreRow(title: string, variant: Variant, confidence?: number): Cell[] {
  const { called, up, down, accuracy } = summarise(scoresByStock(variant, confidence));
  return [title, called, ...[up, down, accuracy].flatMap((one) => [one.mean, one.deviation, one.pValue])];
}

function rocBlock({ outcomes: { outputs, target } }: Variant): Block {
  const upProbabilities = outputs.filter((_, cell) => cell % 2 === 1);
  const curve = rocCurve(upProbabilities, (row) => target[row] === 1);
  const step = Math.ceil(curve.thresholds.length / ROC_POINTS);
  const thin = (rates: number[]) => rates.filter((_, i) => i % step === 0 || i === rates.length - 1);
  return {
    kind: 'lines',
    title: 'ROC curve of Naive Bayes on the test days',
    note: `The area is ${threePlaces(auc(curve))}; guessing gives 0.5.`,
    half: true,
    diagonal: true,
    x: { title: 'Falls called up', format: 'percent' },
    y: { title: 'Rises called up', format: 'percent' },
    series: [{ name: 'Naive Bayes', x: thin(curve.falsePositiveRates), y: charted(thin(curve.truePositiveRates)) }],
  };
}

export function sectorSection({ name, individual, models }: TestedSector, model: ModelName): Section {
  const stocks = scoresByStock(models[model]);
  return {
    title: `Sector: ${name} (${stocks.length} stocks)`,
    blocks: [
      {
        kind: 'table',
        title: "The individual approach: a stock's own last 4 returns",
        columns: SCORE_COLUMNS,
        rows: Object.entries(individual).flatMap(([title, variant]) =>
          CONFIDENCES.map((confidence) => scoreRow(`${title}, from ${confidence}`, variant, confidence)),
        ),
      },
      {
        kind: 'table',
        title: "The sector approach: every stock's last 4 returns",
        note: 'p counts each stock as independent, though they move together. "p by day" counts each day once instead.',
        columns: [...SCORE_COLUMNS, ...columnsOf('threePlaces', 'p by day')],
        rows: MODEL_NAMES.map((one) => [...scoreRow(MODEL_TITLES[one], models[one]), pValueByDay(models[one])]),
      },
      {
        kind: 'histogram',
        title: `${MODEL_TITLES[model]}: each stock's accuracy`,
        half: true,
        values: stocks.map(({ accuracy }) => accuracy),
        x: { title: 'Accuracy', format: 'percent' },
        reference: { value: summarise(stocks).upFraction, label: 'Always up' },
      },
      rocBlock(models.bayes),
    ],
  };
}
