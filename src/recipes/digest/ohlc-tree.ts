import * as z from 'zod';
import { noticesOf } from '../../core/notice.ts';
import { series } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { PRICE_CATEGORIES } from '../../dataset/features/rules/signs.ts';
import type { Label } from '../../dataset/labels.ts';
import type { Market } from '../../market/market.ts';
import type { Section } from '../../report/document.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { dateOf, defineRecipe, marketOf, type RecipeContext } from '../recipe.ts';
import type { Pair } from '../shared/both-ways.ts';
import { unlessBars, unlessDaily, unlessRanges } from '../shared/checks.ts';
import {
  accuracyFigure,
  confusionBlocks,
  FEWER_YEARS,
  MIN_BARS,
  ruleStudy,
  SHUFFLING_LEAK,
  TEN_FOLDS,
  TWO_THIRDS,
  tradingSection,
} from '../shared/direction.ts';
import { columnsOf, textColumns } from '../shared/document.ts';
import { rulesBlock, treeBlock } from '../shared/rule-blocks.ts';
import { datedForecasts, modelOf, namesOf, runVariant, type Variant } from '../shared/variant.ts';

const ACTIONS = ['sell', 'buy'];
const ROWS_SHOWN = 10;
const BEST_PRINTED = 0.55;

const options = z.strictObject({
  maxRows: z.int().min(100).default(20_000).describe('The most rows that a tree learns from, drawn at random.'),
});

const studyOf = (kind: 'id3' | 'c45', maxRows: number) =>
  ruleStudy('ohlc-signs', 1, { kind: 'sampled', maxRows, learner: { kind } });

const actionColumnOf = ({ stocks }: Market) => Object.keys(stocks[0].extras).find((name) => /^action$/i.test(name));

/** An own column shows on the bar after its date, so the same day's action is one bar ahead and tomorrow's two. */
function actionLabels(column: string): Label[] {
  return Object.entries({ published: 1, tradable: 2 }).map(([name, horizon]) => ({
    name,
    horizon,
    classCount: 2,
    compute: ({ extras: { [column]: actions } }) =>
      series(actions.length, (bar) => (Number.isFinite(actions[bar + horizon]) ? +(actions[bar + horizon] > 0) : NaN)),
  }));
}

async function testTree(market: Market, study: StudyConfig, name: string, context: RecipeContext) {
  const column = actionColumnOf(market);
  const plugins = { labels: column ? actionLabels(column) : [] };
  const test = (way: keyof Pair<unknown>, validation?: StudyConfig['validation']) => {
    const label = column ? ({ kind: 'custom', name: way } as const) : study.label;
    const stage = `${name}, as ${way}`;
    return runVariant(market, { ...study, label, validation }, { ...context, plugins, stage, keepsModel: !validation });
  };
  return {
    published: await test('published', TEN_FOLDS),
    holdout: await test('published', TWO_THIRDS),
    tradable: await test('tradable'),
  };
}

function discretisingSection({ dataset }: Variant): Section {
  const { market, x, stock, bar, day, target, features } = dataset;
  const shownStock = stock[stock.length - 1];
  const { symbol, open, high, low, close } = market.stocks[shownStock];
  const rows = [...dataset.rowOfBar[shownStock].filter((row) => row >= 0).subarray(-ROWS_SHOWN)];
  const pricesAt = (at: number) => [close[at - 1], open[at], high[at], low[at], close[at]];
  const signsAt = (start: number) => features.map((_, column) => PRICE_CATEGORIES[x.values[start + column]] ?? '');
  return {
    title: 'Prices as categories',
    text: 'Each price is positive, negative or equal against the close before it.',
    blocks: [
      {
        kind: 'table',
        title: `${symbol}, before`,
        columns: [{ title: 'Date' }, ...columnsOf('significant', 'Previous', 'Open', 'Max', 'Min', 'Last')],
        rows: rows.map((row) => [dateOf(market, day[row]), ...pricesAt(bar[row])]),
      },
      {
        kind: 'table',
        title: `${symbol}, after`,
        columns: textColumns('Date', ...features.map(({ name }) => name), 'Action'),
        rows: rows.map((row) => [
          dateOf(market, day[row]),
          ...signsAt(Matrix.rowStart(x, row)),
          ACTIONS[target[row]] ?? 'not yet known',
        ]),
      },
    ],
  };
}

function treeSection(title: string, text: string, variants: Pair<Variant>): Section {
  const model = modelOf(variants.tradable);
  const words = { columns: namesOf(variants.tradable), classes: ACTIONS, values: PRICE_CATEGORIES };
  return {
    title,
    text,
    blocks: [
      treeBlock(model, words, 'The latest tradable tree'),
      rulesBlock(model, words, 'Its rules'),
      ...confusionBlocks(variants, ACTIONS),
    ],
  };
}

export const ohlcTree = defineRecipe({
  name: 'ohlc-tree',
  title: "ID3 and C4.5 on the signs of a day's prices",
  source: 'Al-Radaideh, Abu Assaf and Alnagi, ACIT 2013',
  needs: 'daily prices with highs and lows, over about two years or more',
  download: { tickers: ['SPY'] },
  options,
  study: studyOf('c45', options.parse({}).maxRows),
  check: (market) => unlessDaily(market) ?? unlessRanges(market) ?? unlessBars(market, MIN_BARS),

  async run(inputs, { maxRows }, context) {
    const market = marketOf(inputs);
    const c45 = await testTree(market, studyOf('c45', maxRows), 'C4.5', context);
    const id3 = await testTree(market, studyOf('id3', maxRows), 'ID3', context);
    const hasActions = actionColumnOf(market) !== undefined;
    return {
      figures: [
        accuracyFigure('Accuracy of C4.5, 10 folds', c45, BEST_PRINTED),
        accuracyFigure('Accuracy of ID3, 10 folds', id3),
        accuracyFigure('Accuracy of C4.5, 66% holdout', { ...c45, published: c45.holdout }),
        accuracyFigure('Accuracy of ID3, 66% holdout', { ...id3, published: id3.holdout }),
      ],
      differences: [
        "The printed figure is the top of the paper's range, 43% to 55%, on other stocks and one broker's actions.",
        hasActions
          ? "As published the action is that of the same day as the prices. As tradable it is the next day's."
          : 'Next-day outcomes do not overlap, so shuffling gives little away, and the two results tend to be close.',
        FEWER_YEARS,
      ],
      leaks: [SHUFFLING_LEAK, ...(hasActions ? ["the action is read from the same day's finished prices."] : [])],
      notices: [
        ...noticesOf('low', {
          'own-columns': hasActions
            ? 'The action is your own column: above 0 is a buy. study.yaml forecasts the next close instead.'
            : 'There is no action column, so a buy is a higher next close. Give one with `data.ownColumns`.',
        }),
        ...c45.tradable.notices,
      ],
      sections: [
        discretisingSection(c45.tradable),
        treeSection('C4.5', 'It splits by gain ratio, and prunes the branches that are unlikely to hold.', c45),
        treeSection('ID3', 'It splits by information gain, and keeps every branch.', id3),
        tradingSection(c45.tradable),
      ],
      forecasts: datedForecasts(c45.tradable),
      study: studyOf('c45', maxRows),
    };
  },
});
