import type { Backtest } from '../../backtest/backtest.ts';
import { significant } from '../../core/format.ts';
import { pick } from '../../core/numeric/arrays.ts';
import { formatTimes } from '../../core/time.ts';
import { engineOn, importancesOf } from '../../learn/engine.ts';
import type { Forest } from '../../learn/forest/forests.ts';
import { importanceAgainstControl } from '../../learn/selection/permutation.ts';
import { regressionScores } from '../../metrics/regression-scores.ts';
import type { Block, Section } from '../../report/document.ts';
import type { RecipeContext, RecipeFigure } from '../recipe.ts';
import { bothWays, eachWay, measureBoth, type Pair } from '../shared/both-ways.ts';
import { charted } from '../shared/document.ts';
import { returnFigure, tradingBlocks } from '../shared/trading.ts';
import { errorsOf, modelOf, namesOf, splitOf, type Variant } from '../shared/variant.ts';
import { forestOf } from './studies.ts';

type Model = 'forest' | 'line';
type Fits = Pair<Record<Model, Variant>>;
type Accounts = Record<Model, Pair<Backtest>>;

const SHUFFLED_TREES = 50;
const MODELS = ['forest', 'line'] as const;
const TITLES = { forest: 'Forest', line: 'Line on SMA20' };
const PRINTED = {
  forest: { rmse: 0.012109, mape: 0.005109, roi: 0.462067 },
  line: { rmse: 0.113108, mape: 0.069212, roi: 0.053876 },
  outOfBag: { error: 0.0008147, explained: 0.9996 },
};

function errorFigures(fits: Fits): RecipeFigure[] {
  const { target, close } = fits.tradable.forest.outcomes;
  const naive = regressionScores(target, close);
  return MODELS.flatMap((model) =>
    (['rmse', 'mape'] as const).map((score) => ({
      name: `${TITLES[model]}: ${score.toUpperCase()}`,
      printed: PRINTED[model][score],
      ...measureBoth(fits, (fit) => errorsOf(fit[model])[score]),
      baseline: naive[score],
      baselineName: "yesterday's close",
      format: score === 'rmse' ? 'significant' : 'percent',
    })),
  );
}

function outOfBagFigures(forest: Variant): RecipeFigure[] {
  const { outputs = new Float64Array(), score = NaN } = (modelOf(forest).state as Forest).outOfBag ?? {};
  const hasOutput = (_: number, row: number) => !Number.isNaN(outputs[row]);
  const { rmse } = regressionScores(forest.outcomes.target.filter(hasOutput), outputs.filter(hasOutput));
  const { error, explained } = PRINTED.outOfBag;
  const rest = { asTradable: null, baseline: null, format: 'significant' } as const;
  return [
    { name: 'Forest: out-of-bag squared error', printed: error, asPublished: rmse ** 2, ...rest },
    { name: 'Forest: share of variance explained', printed: explained, asPublished: score, ...rest },
  ];
}

const returnFigures = (accounts: Accounts): RecipeFigure[] =>
  MODELS.map((model) => returnFigure(`${TITLES[model]}: ROI`, accounts[model], PRINTED[model].roi));

function actualAgainstPredicted({ dataset, outcomes }: Variant, title: string): Block {
  const days = outcomes.day.map((day) => day + dataset.horizon);
  const x = formatTimes(pick(dataset.market.calendar, days));
  const series = [
    { name: 'Actual', x, y: charted(outcomes.target), muted: true },
    { name: 'Predicted', x, y: charted(outcomes.outputs) },
  ];
  return { kind: 'lines', title, half: true, y: { title: 'Close', format: 'significant' }, series };
}

/** The skill that a smaller forest loses on its test rows when each feature is shuffled. */
async function shuffleLosses(variant: Variant, { executor, seed, signal }: RecipeContext): Promise<number[]> {
  const scoring = { learner: forestOf(SHUFFLED_TREES), metric: 'skill', repeats: 3, seed, signal } as const;
  const { importances } = await importanceAgainstControl(splitOf(variant), scoring, engineOn(executor));
  return importances.map(({ mean }) => mean);
}

async function importanceSection({ published, tradable }: Fits, context: RecipeContext): Promise<Section> {
  const forests = { published: published.forest, tradable: tradable.forest };
  const labels = namesOf(published.forest);
  const losses = await bothWays(forests, (forest) => shuffleLosses(forest, context));
  const bars = { kind: 'bars', labels, horizontal: true, half: true } as const;
  return {
    title: 'Importances',
    blocks: [
      {
        ...bars,
        title: 'Share of the squared error that splits removed',
        format: 'percent',
        series: eachWay(forests, (forest, name) => ({ name, values: [...(importancesOf(modelOf(forest)) ?? [])] })),
      },
      {
        ...bars,
        title: 'Share of variance explained that is lost when the feature is shuffled',
        format: 'percent',
        series: eachWay(losses, (values, name) => ({ name, values })),
      },
    ],
  };
}

function differencesOf({ published, tradable }: Fits): string[] {
  const { target } = tradable.forest.outcomes;
  const highest = published.forest.outcomes.target.reduce((most, close) => Math.max(most, close));
  const above = target.filter((close) => close > highest).length;
  return [
    "The printed call fits each day's close from that same day's averages, and its errors are those of the training rows. As tradable, the forest forecasts the next close in a year that it has not seen.",
    `RMSE is in the stock's currency, so it also grows with the price; MAPE does not. A forest cannot predict above its highest training close, ${significant(highest)}, which ${above} of the ${target.length} tested closes passed.`,
    'Both ROIs come from the same next-day forecasts. The published orders fill free at the close that gave the signal; the tradable ones fill on the next bar and pay 10 basis points.',
  ];
}

export async function findingsOf(fits: Fits, accounts: Accounts, context: RecipeContext) {
  const charts = MODELS.flatMap((model) =>
    eachWay(fits, (fit, way) => actualAgainstPredicted(fit[model], `${TITLES[model]}. ${way}`)),
  );
  const traded = MODELS.toReversed().flatMap((model) =>
    eachWay(accounts[model], (account, way) => [`${TITLES[model]}. ${way}`, account] as const),
  );
  const sections: Section[] = [
    { title: 'Actual against predicted (Figures 1 and 2)', blocks: charts },
    await importanceSection(fits, context),
    {
      title: 'The strategy',
      text: 'Buy when the forecast is 1% above the close. Sell half when it is below the close, at a 5% loss or at a 10% gain.',
      blocks: tradingBlocks(traded),
    },
  ];
  return {
    figures: [...errorFigures(fits), ...outOfBagFigures(fits.published.forest), ...returnFigures(accounts)],
    differences: differencesOf(fits),
    sections,
  };
}
