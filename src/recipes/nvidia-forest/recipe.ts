import * as z from 'zod';
import { noticesOf } from '../../core/notice.ts';
import type { Market } from '../../market/market.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { dateOf, dayOf, defineRecipe, marketOf, onlySymbols, type RecipeContext } from '../recipe.ts';
import { bothWays, type Pair } from '../shared/both-ways.ts';
import { unlessBars, unlessDaily, unlessPresent, unlessTestable } from '../shared/checks.ts';
import { FILL_LEAK, tradeBothWays } from '../shared/trading.ts';
import { datedForecasts, runVariant } from '../shared/variant.ts';
import { findingsOf } from './findings.ts';
import { forestOf, LINE, SAME_DAY, TRADING, tradableStudy } from './studies.ts';

const MIN_TRAINING_BARS = 300;
const TEST_BARS = 252;
/** The strategy's models learn from 2010 to 2018. */
const STRATEGY_YEARS = 9;

const options = z.strictObject({
  symbol: z.string().optional().describe('Which stock, if there are several. Default: NVDA.'),
  testFrom: z.iso.date().optional().describe('Where the tested year starts. Default: 2019, or else the last year.'),
  trees: z.int().min(10).max(10_000).default(500).describe('The size of the forest.'),
});

const symbolOf = ({ stocks }: Market, asked?: string) => asked ?? (stocks.length === 1 ? stocks[0].symbol : 'NVDA');

/** The document's own year where the prices allow it, or else their last. */
function firstTestDayOf(market: Market, asked?: string): number {
  if (asked) return dayOf(market, asked);
  const { length } = market.calendar;
  const printed = dayOf(market, '2019-01-01');
  return printed >= MIN_TRAINING_BARS && printed + TEST_BARS / 2 <= length ? printed : length - TEST_BARS;
}

function datesOf(market: Market, asked?: string) {
  const first = firstTestDayOf(market, asked);
  const testFrom = dateOf(market, first);
  const year = Number(testFrom.slice(0, 4));
  return {
    from: `${year - 19}-01-01`,
    strategyFrom: `${year - STRATEGY_YEARS}-01-01`,
    trainTo: dateOf(market, first - 1),
    testFrom,
    to: dateOf(market, Math.min(market.calendar.length, first + TEST_BARS) - 1),
  };
}

async function fitBothModels(market: Market, study: StudyConfig, title: string, context: RecipeContext) {
  return {
    forest: await runVariant(market, study, { ...context, stage: `${title}: forest`, keepsModel: true }),
    line: await runVariant(market, { ...study, ...LINE }, { ...context, stage: `${title}: line` }),
  };
}

export const nvidiaForest = defineRecipe({
  name: 'nvidia-forest',
  title: "A random forest against a line, on NVIDIA's price",
  source: 'a study of NVIDIA from 2000 to 2019 with the randomForest package of R',
  needs: 'the daily prices of one stock, over about two years or more',
  download: { tickers: ['NVDA'], from: '2000-01-01', to: '2019-12-31' },
  options,
  study: tradableStudy(),
  check(market, { symbol: asked, testFrom }) {
    const symbol = symbolOf(market, asked);
    const stocks = market.stocks.filter((stock) => stock.symbol === symbol);
    const missing = unlessPresent(market, [symbol]);
    if (missing) return `${missing} Give one stock's file, or choose with \`set.symbol: NAME\`.`;
    const own = { ...market, stocks, calendar: stocks[0].time };
    return (
      unlessDaily(own) ??
      unlessBars(own, MIN_TRAINING_BARS + TEST_BARS) ??
      unlessTestable(own, firstTestDayOf(own, testFrom), MIN_TRAINING_BARS)
    );
  },

  async run(given, { symbol: asked, testFrom: askedFrom, trees }, context) {
    const symbol = symbolOf(marketOf(given), asked);
    const inputs = onlySymbols(given, [symbol]);
    const whole = marketOf(inputs);
    const { trainTo, testFrom, to, ...starts } = datesOf(whole, askedFrom);
    const [from, strategyFrom] = [starts.from, starts.strategyFrom].map((date) => dateOf(whole, dayOf(whole, date)));

    const nextDay = { ...tradableStudy(trees), testFrom, validation: { kind: 'holdout' } } satisfies StudyConfig;
    const sameDay = { ...tradableStudy(), ...SAME_DAY, learner: { ...forestOf(trees), outOfBag: true } };
    const setups: Pair<[string, StudyConfig]> = { published: [trainTo, sameDay], tradable: [to, nextDay] };
    const fits = await bothWays(setups, ([end, study], title) =>
      fitBothModels(marketOf(inputs, { adjust: false, from, to: end }), study, title, context),
    );

    const traded = marketOf(inputs, { from: strategyFrom, to });
    const { forest, line } = await fitBothModels(traded, nextDay, 'Strategy', context);
    const accounts = {
      forest: tradeBothWays(traded, forest.predictions, TRADING),
      line: tradeBothWays(traded, line.predictions, TRADING),
    };
    const isPrintedTest = symbol === 'NVDA' && testFrom.startsWith('2019-01');
    const findings = await findingsOf(fits, accounts, context);
    return {
      ...findings,
      notices: noticesOf('low', {
        'other-dates':
          !isPrintedTest && `This is ${symbol} from ${testFrom}. The printed figures are NVIDIA's, to 2019.`,
      }),
      leaks: ["the day's close is fitted from indicators that contain it, and scored on the training rows.", FILL_LEAK],
      forecasts: datedForecasts(fits.tradable.forest),
      study: { ...tradableStudy(trees), testFrom, data: { from: strategyFrom } },
      studyPrices: given.histories.length > 1 ? { stocks: inputs.histories } : undefined,
    };
  },
});
