import * as z from 'zod';
import { pick, positionsWhere } from '../../core/numeric/arrays.ts';
import { trainingSetOf } from '../../forecast/fit-forecaster.ts';
import type { Fitted } from '../../learn/definition.ts';
import { engineOn } from '../../learn/engine.ts';
import { modelWithin } from '../../learn/explain/unwrap.ts';
import { type DecisionTree, pruningPath } from '../../learn/forest/decision-tree.ts';
import type { VotingEnsemble } from '../../learn/wrappers/voting.ts';
import { regressionScores } from '../../metrics/regression-scores.ts';
import type { Block, Section } from '../../report/document.ts';
import { dateOf, defineRecipe, marketOf, type RecipeContext, type RecipeFigure } from '../recipe.ts';
import type { Pair } from '../shared/both-ways.ts';
import { measureBoth } from '../shared/both-ways.ts';
import { unlessBars, unlessDaily, unlessRanges } from '../shared/checks.ts';
import {
  accuracyFigure,
  confusionBlocks,
  DIRECTIONS,
  FEWER_YEARS,
  MIN_BARS,
  ruleStudy,
  SHUFFLING_LEAK,
  testBothWays,
  tradingSection,
} from '../shared/direction.ts';
import { charted, columnsOf, textColumns } from '../shared/document.ts';
import { rulesBlock, treeBlock } from '../shared/rule-blocks.ts';
import { datedForecasts, errorsOf, modelOf, namesOf, type Variant } from '../shared/variant.ts';

const WEEK = 5;
const CHARTS = { stocks: 4, weeks: 104 };

const options = z.strictObject({
  select: z.boolean().default(true).describe('Keep only the inputs that correlation-based selection chooses.'),
  folds: z.int().min(2).max(100).default(10).describe('The folds that choose how far to prune.'),
  maxRows: z.int().min(100).default(20_000).describe('The most rows that a tree learns from, drawn at random.'),
});

type Options = z.output<typeof options>;

function studyOf({ select, folds, maxRows }: Options, kind: 'direction' | 'return' = 'direction', isPruned = true) {
  const tree = { kind: 'decision-tree', minLeaf: 7, ...(isPruned && { alphaFolds: folds }) };
  const chosen = select ? { kind: 'selected', method: 'correlation', learner: tree } : tree;
  const learner = { kind: 'sampled', maxRows, learner: { kind: 'discretised', bins: 2, learner: chosen } };
  return ruleStudy('cart-binary', WEEK, learner, kind);
}

function errorFigure(fits: Pair<Variant>): RecipeFigure {
  const { target, fold, priors } = fits.tradable.outcomes;
  const trainingMeans = Float64Array.from(fold, (index) => priors[index][0]);
  return {
    name: "Regression tree's RMSE",
    format: 'significant',
    printed: null,
    ...measureBoth(fits, (fit) => errorsOf(fit).rmse),
    baseline: regressionScores(target, trainingMeans).rmse,
    baselineName: 'the mean return in training',
  };
}

/** The latest fold's model, fitted again with the same rows and seeds but not pruned. */
function unprunedModel(variant: Variant, study: ReturnType<typeof studyOf>, { executor }: RecipeContext) {
  const { fold } = variant.predictions.folds[variant.predictions.folds.length - 1];
  const data = trainingSetOf(variant.dataset, fold.train());
  return engineOn(executor).fit(study.learner, data, modelOf(variant).spec.seed as number);
}

function inputsSection(classifier: Variant, regressor: Variant): Section {
  const keeps = (variant: Variant, column: number) => {
    const { members } = modelWithin<Partial<VotingEnsemble>>(modelOf(variant), 'selected').model.state;
    return members?.[0].columns?.includes(column) === false ? 'dropped' : 'kept';
  };
  return {
    title: 'The five inputs',
    text: 'Selection keeps those that correlate with the outcome and not with each other. Each fit chooses afresh; these are the latest choices.',
    blocks: [
      {
        kind: 'table',
        columns: textColumns('Slide', 'Input', 'It measures', 'Classification', 'Regression'),
        rows: classifier.dataset.features.map(({ name, title = '' }, column) => [
          `VAR${column + 1}`,
          name,
          title,
          keeps(classifier, column),
          keeps(regressor, column),
        ]),
      },
    ],
  };
}

function pruningBlock(grown: Fitted, pruned: Fitted): Block {
  const { alphas, leafCounts, addedImpurities } = pruningPath(modelWithin<DecisionTree>(grown).model);
  const { alpha } = modelWithin<DecisionTree>(pruned).model.state;
  const chosen = alphas.findLastIndex((least) => least <= alpha);
  return {
    kind: 'table',
    title: 'Cost-complexity pruning',
    note: 'Each row is the best subtree once a leaf costs that much. Validation chooses among them.',
    columns: [
      ...columnsOf('whole', 'Leaves'),
      ...columnsOf('significant', 'Cost of a leaf', 'Added impurity'),
      { title: 'Choice' },
    ],
    rows: Array.from(alphas, (least, i) => [leafCounts[i], least, addedImpurities[i], i === chosen ? 'chosen' : '']),
  };
}

function treeBlocks(variant: Variant, grown: Fitted): Block[] {
  const pruned = modelOf(variant);
  const words = {
    columns: namesOf(variant),
    values: ['no', 'yes'],
    ...(pruned.classCount > 0 && { classes: DIRECTIONS }),
  };
  return [
    treeBlock(grown, words, 'The latest tradable tree, as grown'),
    rulesBlock(grown, words, 'Its rules'),
    pruningBlock(grown, pruned),
    treeBlock(pruned, words, 'After pruning'),
    rulesBlock(pruned, words, 'The rules that remain'),
  ];
}

/** One point a week, so that no return is drawn twice. */
function predictedAgainstActual({ dataset: { market, stock, bar }, outcomes }: Variant): Block[] {
  const { row, day, target, outputs } = outcomes;
  const tested = [...new Set(pick(stock, row))].sort((a, b) => a - b);
  return tested.slice(0, CHARTS.stocks).map((index) => {
    const isShown = (at: number) => stock[row[at]] === index && bar[row[at]] % WEEK === 0;
    const weeks = positionsWhere(row.length, isShown).subarray(-CHARTS.weeks);
    const x = Array.from(weeks, (at) => dateOf(market, day[at]));
    return {
      kind: 'lines',
      title: `${market.stocks[index].symbol}: predicted against actual`,
      half: tested.length > 1,
      y: { title: "Next week's return", format: 'percent' },
      series: [
        { name: 'Actual', x, y: charted(pick(target, weeks)), muted: true },
        { name: 'Predicted, as tradable', x, y: charted(pick(outputs, weeks)) },
      ],
    };
  });
}

export const cartRules = defineRecipe({
  name: 'cart-rules',
  title: "Classification and regression trees of next week's return",
  source: 'R Trader, 2014, as Calder\'s slides "Decision Trees for Stock Market Forecasting" present it',
  needs: 'daily prices with highs and lows, over about two years or more',
  download: { tickers: ['SPY'] },
  options,
  study: studyOf(options.parse({})),
  check: (market) => unlessDaily(market) ?? unlessRanges(market) ?? unlessBars(market, MIN_BARS),

  async run(inputs, given, context) {
    const market = marketOf(inputs);
    const study = studyOf(given);
    const classes = await testBothWays(market, study, 'classification tree', context);
    const returns = await testBothWays(market, studyOf(given, 'return'), 'regression tree', context);
    const binarised = await testBothWays(market, { ...study, features: ['cart-numeric'] }, 'binarised inputs', context);
    const grownClasses = await unprunedModel(classes.tradable, studyOf(given, 'direction', false), context);
    const grownReturns = await unprunedModel(returns.tradable, studyOf(given, 'return', false), context);
    return {
      figures: [
        accuracyFigure("Classification tree's accuracy", classes),
        accuracyFigure('The same, with the inputs cut at their training medians', binarised),
        errorFigure(returns),
      ],
      differences: [
        'The slides print charts but no score.',
        "Neighbouring days share four fifths of next week's return, so shuffling leaks. Five yes-or-no inputs are too coarse to find a row's neighbours, so it gains little.",
        FEWER_YEARS,
      ],
      leaks: [SHUFFLING_LEAK],
      notices: classes.tradable.notices,
      sections: [
        inputsSection(classes.tradable, returns.tradable),
        {
          title: 'Classification tree',
          blocks: [...treeBlocks(classes.tradable, grownClasses), ...confusionBlocks(classes)],
        },
        {
          title: 'Regression tree',
          blocks: [...treeBlocks(returns.tradable, grownReturns), ...predictedAgainstActual(returns.tradable)],
        },
        tradingSection(classes.tradable),
      ],
      forecasts: datedForecasts(classes.tradable),
      study,
    };
  },
});
