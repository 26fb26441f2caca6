import * as z from 'zod';
import { signalsFrom } from '../../backtest/signal-rows.ts';
import { noticesOf } from '../../core/notice.ts';
import { someOf } from '../../core/words.ts';
import type { Market } from '../../market/market.ts';
import type { StudyConfig } from '../../study/schema.ts';
import {
  dateOf,
  dayOf,
  defineRecipe,
  marketOf,
  onlySymbols,
  type RecipeContext,
  type RecipeInputs,
} from '../recipe.ts';
import { unlessBars, unlessDaily } from '../shared/checks.ts';
import { bothAccountsBlocks, FILL_LEAK, INDEX, tradeBothWays } from '../shared/trading.ts';
import { datedForecasts, runVariant, signalRecords, type Variant } from '../shared/variant.ts';
import { figuresOf, sectorSection } from './findings.ts';
import {
  DEFAULT_MODEL_OPTIONS,
  MODEL_NAMES,
  MODEL_TITLES,
  sectorLearners,
  sectorStudy,
  TRADING,
  testSector,
} from './models.ts';
import { scoresByStock } from './scores.ts';
import { DEFAULT_SECTORS, type Sector, sectorsOf } from './sectors.ts';

const PRINTED_DATES = { from: '2014-01-02', tradeFrom: '2016-02-01', to: '2016-04-29' };
const BARS = { studied: 523, traded: 63, least: 320 };
const STOCKS = { least: 2, most: 200 };

const { members, minLeaf, costRatio } = DEFAULT_MODEL_OPTIONS;
const options = z.strictObject({
  model: z
    .enum(MODEL_NAMES)
    .default('random-subset')
    .describe(`The model that trades: ${MODEL_NAMES.join(', ')}.`),
  best: z.int().min(1).default(10).describe('How many stocks of each sector are traded.'),
  refit: z.enum(['day', 'week', 'month']).default('day').describe('How often the trading models are refitted.'),
  members: z.int().min(1).max(10_000).default(members).describe('The Bayes models in a random subset.'),
  minLeaf: z.int().min(1).default(minLeaf).describe('The fewest days in a leaf of the tree.'),
  costRatio: z.number().positive().default(costRatio).describe('The cost of a false up over that of a false down.'),
});

type Options = z.output<typeof options>;
type Dates = typeof PRINTED_DATES;

/** The thesis's own where the prices cover them, or else spans as long that end with the prices. */
function datesOf(market: Market): Dates {
  const { length } = market.calendar;
  const printed = dayOf(market, PRINTED_DATES.tradeFrom);
  const isCovered = printed >= BARS.least - BARS.traded && printed + BARS.traded / 2 < length;
  const first = isCovered ? printed : length - BARS.traded;
  const days = [Math.max(0, first - BARS.studied), first, Math.min(length, first + BARS.traded) - 1];
  const [from, tradeFrom, to] = days.map((day) => dateOf(market, day));
  return { from, tradeFrom, to };
}

/** Sectors of the stocks that were listed throughout the last year before trading began. */
function studiedSectors(market: Market): Sector[] {
  const first = dayOf(market, datesOf(market).tradeFrom);
  const isListed = ({ day }: Market['stocks'][number]) => day[0] <= Math.max(0, first - 250) && day.includes(first);
  const sectors = sectorsOf({ ...market, stocks: market.stocks.filter(isListed) });
  return sectors.filter(({ symbols }) => symbols.length >= STOCKS.least);
}

function bestSymbols(tested: Variant, count: number): string[] {
  const ranked = scoresByStock(tested).sort((a, b) => (b.accuracy || 0) - (a.accuracy || 0));
  return ranked.slice(0, count).map(({ symbol }) => symbol);
}

/** The others stay as inputs, but are not forecast. */
function forecasting(market: Market, symbols: readonly string[]): Market {
  const stocks = market.stocks.map((stock) =>
    symbols.includes(stock.symbol) ? stock : { ...stock, member: new Uint8Array(stock.member.length) },
  );
  return { ...market, stocks };
}

function tradingStudy(stockCount: number, settings: Options, { from, tradeFrom }: Dates): StudyConfig {
  const learner = sectorLearners(settings, stockCount)[settings.model];
  return { ...sectorStudy(learner), data: { from }, testFrom: tradeFrom, validation: { refit: settings.refit } };
}

async function studySector(all: RecipeInputs, sector: Sector, settings: Options, dates: Dates, context: RecipeContext) {
  const inputs = onlySymbols(all, sector.symbols);
  const { from, tradeFrom, to } = dates;
  const tested = await testSector(sector.name, marketOf(inputs, { from, to: tradeFrom }), settings, context);
  const best = bestSymbols(tested.models[settings.model], settings.best);
  const market = forecasting(marketOf(inputs, { from, to }), best);
  const study = tradingStudy(market.stocks.length, settings, dates);
  const refitted = await runVariant(market, study, { ...context, stage: `${sector.name}: refitting to trade` });
  return { ...tested, best, refitted };
}

export const sectorVotes = defineRecipe({
  name: 'sector-votes',
  title: "Votes on tomorrow's direction from a whole sector's returns",
  source: 'Lu, a thesis on automated trading, Boston College, 2016',
  needs: `the daily closes of ${STOCKS.least} to ${STOCKS.most} stocks in each sector, as a file for each sector or with \`data.sectors\``,
  download: {
    tickers: [...Object.values(DEFAULT_SECTORS).flat(), INDEX],
    from: PRINTED_DATES.from,
    to: PRINTED_DATES.to,
  },
  hasSectorFiles: true,
  options,
  study: sectorStudy(sectorLearners(DEFAULT_MODEL_OPTIONS)['random-subset']),
  check(market) {
    const problem = unlessDaily(market) ?? unlessBars(market, BARS.least);
    if (problem) return problem;
    const sectors = studiedSectors(market);
    const large = sectors.find(({ symbols }) => symbols.length > STOCKS.most);
    if (large) return `"${large.name}" has ${large.symbols.length}.`;
    return sectors.length > 0 ? undefined : `No sector here has ${STOCKS.least} stocks with a year of prices.`;
  },

  async run(inputs, settings, context) {
    const whole = marketOf(inputs);
    const dates = datesOf(whole);
    const { from, tradeFrom, to } = dates;
    const wanted = studiedSectors(whole);
    const sectors = [];
    for (const sector of wanted) sectors.push(await studySector(inputs, sector, settings, dates, context));

    const traded = sectors.flatMap(({ best }) => best);
    const market = marketOf(onlySymbols(inputs, traded), { from, to });
    const records = sectors.flatMap(({ refitted }) => signalRecords(refitted));
    const { signals } = signalsFrom(market, records);
    const index = whole.stocks.find(({ symbol }) => symbol === INDEX);
    const accounts = tradeBothWays(market, signals, TRADING, index);
    const studied = [INDEX, ...wanted.flatMap(({ symbols }) => symbols)];
    const [first] = wanted;
    const leftOut = whole.stocks.map(({ symbol }) => symbol).filter((symbol) => !studied.includes(symbol));
    const isPart = first.symbols.length < inputs.histories.length;
    return {
      figures: figuresOf(sectors, settings.model, accounts),
      leaks: [`${FILL_LEAK} The accuracies do not leak.`],
      differences: [
        'The accuracies are the same both ways: the thesis trains on earlier days and tests on later ones, as a trader would. Its stocks were the members of the index at the time, so they differ from these.',
        'Its orders fill free at the close that gave the signal. The tradable ones fill on the next bar and pay 10 basis points, so on prices without opens they miss the very day that was forecast.',
      ],
      notices: noticesOf('low', {
        'other-dates':
          tradeFrom !== PRINTED_DATES.tradeFrom &&
          `These prices miss the thesis's dates, so trading starts on ${tradeFrom}.`,
        'too-few-bars':
          leftOut.length > 0 && `Left out, for want of a year of prices or of a peer: ${someOf(leftOut)}.`,
        'no-index': !index && `Add ${INDEX} to the prices to compare Sharpe ratios with it.`,
        'study-differs': sectors.length > 1 && `study.yaml holds one sector: ${first.name}.`,
      }),
      sections: [
        ...sectors.map((sector) => sectorSection(sector, settings.model)),
        {
          title: `Trading from ${tradeFrom} to ${to}`,
          text: `${MODEL_TITLES[settings.model]}, refitted each ${settings.refit}, on each sector's most accurate stocks: ${traded.join(', ')}. A call adds 100 shares on its side, after closing the other.`,
          blocks: bothAccountsBlocks(accounts),
        },
      ],
      forecasts: sectors.flatMap(({ models, refitted }) => [models[settings.model], refitted].flatMap(datedForecasts)),
      study: tradingStudy(first.symbols.length, { ...settings, refit: 'month' }, dates),
      studyPrices: isPart ? { stocks: onlySymbols(inputs, first.symbols).histories } : undefined,
    };
  },
});
