import { signedPercent } from '../../../core/format.ts';
import { argMax, pick } from '../../../core/numeric/arrays.ts';
import { mean, quantiles } from '../../../core/numeric/statistics.ts';
import { pastReturns } from '../../../dataset/moves.ts';
import { holdOutRows } from '../../../learn/training-set.ts';
import { type ClassScores, classScores } from '../../../metrics/class-scores.ts';
import { regressionScores } from '../../../metrics/regression-scores.ts';
import type { Block, Cell, Format, Section } from '../../../report/document.ts';
import type { StudyConfig } from '../../../study/schema.ts';
import type { Outcomes } from '../../../verdict/outcomes.ts';
import type { RecipeContext, RecipeFigure } from '../../recipe.ts';
import { bothWays, eachWay, type Pair, VARIANT_TITLES } from '../../shared/both-ways.ts';
import { columnsOf } from '../../shared/document.ts';
import { accuracyOf, errorsOf, fitVariant, splitOf, upShareOf, type Variant } from '../../shared/variant.ts';
import { VALIDATION_FRACTION } from './inputs.ts';
import { returnsOver, type Setting, testBothWays } from './markets.ts';

const ZONES = ['Negative', 'Neutral', 'Positive'];
/** The widths tried leave these shares of the days neutral. */
const NEUTRAL_FRACTIONS = Array.from({ length: 12 }, (_, i) => (i + 1) / 20);

/** Forecasts and outcomes alike are neutral within `width` of zero. */
export function zoneScores({ target, outputs }: Pick<Outcomes, 'target' | 'outputs'>, width: number): ClassScores {
  const zoneOf = (move: number) => 1 + Number(move > width) - Number(move < -width);
  return classScores(target.map(zoneOf), outputs.map(zoneOf), ZONES.length);
}

/** Takes the width with the best mean F1 on the last training days, and scores it on the test days. */
async function neutralZone(regression: Variant, context: RecipeContext) {
  const training = regression.folds[0].train();
  const [train, validation] = holdOutRows(splitOf(regression).train, VALIDATION_FRACTION, context.seed);
  const folds = [{ key: 0, train: () => pick(training, train), test: () => pick(training, validation) }];
  const { outcomes } = await fitVariant({ ...regression, folds }, { ...context, stage: 'The neutral zone' });
  const widths = quantiles(outcomes.target.map(Math.abs), NEUTRAL_FRACTIONS);
  const width = widths[argMax(widths.map((tried) => mean(zoneScores(outcomes, tried).f1.map((f1) => f1 || 0))))];
  return { width, scores: zoneScores(regression.outcomes, width) };
}

function zoneBlock({ width, scores }: { width: number; scores: ClassScores }, way: string): Block {
  const { precision, recall, f1 } = scores;
  return {
    kind: 'table',
    title: `Neutral within ${signedPercent(width).replace('+', '±')}. ${way}`,
    half: true,
    columns: [{ title: 'Class' }, ...columnsOf('percent', 'Precision', 'Recall', 'F1')],
    rows: ZONES.map((zone, k) => [zone, precision[k], recall[k], f1[k]]),
  };
}

const SHORT_SPANS = [2, 3, 5];
const LOOK_BACKS = [5, 10, 20, 30];
const PRINTED_LONG_TERM = 0.85;

const NEXT_RETURN = { kind: 'return', horizon: 1 } as const;
/** The usual cost and margin of an SVM, for targets that are about a hundredth in size. */
const REGRESSION_SVM = { kind: 'svm', cost: 0.01, epsilon: 0.001 };

function comparison(title: string, format: Format, baseline: string, rows: Cell[][]): Block {
  return {
    kind: 'table',
    columns: [{ title }, ...columnsOf(format, ...Object.values(VARIANT_TITLES), baseline)],
    rows,
  };
}

export async function directionSection(setting: Setting, svm: Pair<Variant>): Promise<Section> {
  const all = returnsOver(setting.markets.tradable.seriesNames ?? []);
  const rivals: [string, StudyConfig][] = [
    ['Boosted trees', { learner: 'gradient-boosting' }],
    ['SVM on every market', { features: all }],
    ['Boosted trees on every market', { features: all, learner: 'gradient-boosting' }],
    ...SHORT_SPANS.map((span): [string, StudyConfig] => [
      `SVM on ${span}-day changes`,
      { features: returnsOver(setting.inputs, span) },
    ]),
  ];
  const rowOf = (name: string, fits: Pair<Variant>) => [name, ...eachWay(fits, accuracyOf), upShareOf(fits.tradable)];
  const rows = [rowOf('SVM', svm)];
  for (const [name, changes] of rivals) rows.push(rowOf(name, await testBothWays(setting, name, changes)));
  return {
    title: `The next day's direction of ${setting.title}`,
    text: `Accuracy from the daily changes of ${setting.inputs.join(', ')}, unless a row says otherwise.`,
    blocks: [comparison('Model', 'percent', 'Always up', rows)],
  };
}

export async function regressionSection(setting: Setting): Promise<Section> {
  const svm = await testBothWays(setting, 'regression', { label: NEXT_RETURN, learner: REGRESSION_SVM });
  const line = await testBothWays(setting, 'regression', { label: NEXT_RETURN, learner: 'linear-regression' });
  const rmseOf = (variant: Variant) => errorsOf(variant).rmse;
  const { target } = svm.tradable.outcomes;
  const naive = regressionScores(target, new Float64Array(target.length)).rmse;
  const zones = await bothWays(svm, (variant) => neutralZone(variant, setting));
  return {
    title: 'The size of the move, and a neutral zone',
    text: "The RMSE of the next day's return; then the SVM's forecast cut into three classes.",
    blocks: [
      comparison('Model', 'significant', 'No change', [
        ['SVM', ...eachWay(svm, rmseOf), naive],
        ['Linear regression', ...eachWay(line, rmseOf), naive],
      ]),
      ...eachWay(zones, zoneBlock),
    ],
  };
}

/** The accuracy of calling up whenever the close already stands above that of `lookBack` bars ago. */
function persistence({ dataset, outcomes }: Variant, lookBack: number): number {
  const past = pastReturns(dataset.market.stocks[0], lookBack);
  const predicted = outcomes.row.map((row) => Number(past[dataset.bar[row]] > 0));
  return classScores(outcomes.target, predicted, 2).accuracy;
}

export async function longTerm(setting: Setting): Promise<{ figure: RecipeFigure; section: Section }> {
  const rows: [string, ...number[]][] = [];
  for (const lookBack of LOOK_BACKS) {
    const label = { kind: 'direction', horizon: 1, lookBack } as const;
    const fits = await testBothWays(setting, 'long term', { label, features: returnsOver(setting.inputs, lookBack) });
    rows.push([`${lookBack} days`, ...eachWay(fits, accuracyOf), persistence(fits.tradable, lookBack)]);
  }
  const [span, asPublished, asTradable, baseline] = rows[rows.length - 1];
  const baselineName = `the past ${span}' sign continues`;
  const name = `${setting.title}: long-term label, ${span}`;
  return {
    figure: { name, printed: PRINTED_LONG_TERM, asPublished, asTradable, baseline, baselineName },
    section: {
      title: 'The long-term label',
      text: "Whether tomorrow's close is above that of some days ago. All but one day of that span is already known, so high accuracy here cannot be traded.",
      blocks: [comparison('Span', 'percent', 'Its sign continues', rows)],
    },
  };
}
