import * as z from 'zod';
import { backtest } from '../../../backtest/backtest.ts';
import { noticesOf } from '../../../core/notice.ts';
import { someOf } from '../../../core/words.ts';
import { exchangeOf } from '../../../market/exchanges.ts';
import type { Market } from '../../../market/market.ts';
import { dayOf, defineRecipe, marketOf, type RecipeFigure, type RecipeInputs } from '../../recipe.ts';
import { bothWays, measureBoth, type Pair } from '../../shared/both-ways.ts';
import { unlessBars, unlessDaily, unlessPresent } from '../../shared/checks.ts';
import { accuracyFigure } from '../../shared/direction.ts';
import { bothAccountsBlocks, FILL_LEAK, PUBLISHED_FILLS, returnFigure } from '../../shared/trading.ts';
import { datedForecasts, upShareOf, type Variant } from '../../shared/variant.ts';
import { directionSection, longTerm, regressionSection } from './experiments.ts';
import { type InputStudy, inputSection, studyInputs } from './inputs.ts';
import {
  DEFAULT_INPUTS,
  exchangesOf,
  marketsOf,
  nameOf,
  PRINTED_ACCURACY,
  returnsOver,
  STUDY,
  symbolsNamed,
  TICKERS,
  testBothWays,
  US_INDICES,
} from './markets.ts';

const PRINTED_DATES = { from: '2000-01-04', to: '2012-10-25' };
const PRINTED_DAX = 0.708;
const MIN_BARS = 400;

const symbols = z.array(z.string().min(1)).min(1).optional();
const options = z.strictObject({
  targets: symbols.describe('What to forecast. Default: those of NASDAQ, S&P 500 and DJIA that are there.'),
  inputs: symbols.describe('What the models read. Default: DAX, FTSE, AUD and oil, or else those selected.'),
});

type Options = z.output<typeof options>;

/** The US indices close together, so none is an input unless it is asked for. */
function rolesOf({ stocks, seriesNames: series = [] }: Market, { targets, inputs = [] }: Options) {
  const present = stocks.map(({ symbol }) => symbol);
  const indices = symbolsNamed(US_INDICES, present);
  const forecast = targets ?? (indices.length === 0 && series.length > 0 ? present.slice(0, 3) : indices);
  const all = [...new Set([...present, ...series])];
  const unasked = symbolsNamed(US_INDICES, all).filter((symbol) => !inputs.includes(symbol));
  return { forecast, others: all.filter((symbol) => !forecast.includes(symbol) && !unasked.includes(symbol)) };
}

/** The paper's years, unless the user chose dates or the prices miss most of them. */
function datesOf(market: Market, { options: { from, to } = {} }: RecipeInputs) {
  const covered = dayOf(market, PRINTED_DATES.to) - dayOf(market, PRINTED_DATES.from);
  return from || to || covered < 4 * MIN_BARS ? {} : PRINTED_DATES;
}

function svmFigure(symbol: string, fits: Pair<Variant>): RecipeFigure {
  const name = nameOf(symbol);
  const figure = accuracyFigure(`${name ?? symbol}: accuracy of the SVM`, fits, name && PRINTED_ACCURACY[name]);
  return { ...figure, baseline: upShareOf(fits.tradable), baselineName: 'always up' };
}

function daxFigures(studies: Pair<InputStudy>, { baseline, baselineName }: RecipeFigure): RecipeFigure[] {
  const position = studies.published.symbols.findIndex((symbol) => nameOf(symbol) === 'DAX');
  const accuracies = measureBoth(studies, ({ signAccuracy }) => signAccuracy[position]);
  if (position < 0) return [];
  return [{ name: "DAX's sign alone: accuracy", printed: PRINTED_DAX, ...accuracies, baseline, baselineName }];
}

function trading(title: string, { published, tradable }: Pair<Variant>) {
  const accounts = {
    published: backtest(published.dataset.market, published.predictions, PUBLISHED_FILLS),
    tradable: backtest(tradable.dataset.market, tradable.predictions),
  };
  return {
    figure: returnFigure(`${title}: return of trading`, accounts),
    section: {
      title: `Trading ${title}`,
      text: 'Hold the index after an up call, and cash after a down call.',
      blocks: bothAccountsBlocks(accounts),
    },
  };
}

export const worldMarkets = defineRecipe({
  name: 'world-markets',
  title: "US indices from the world's other markets",
  source: 'Shen, Jiang and Zhang, Stanford, 2012, as a digest reports it',
  needs: 'the daily closes of a US index and of other markets, such as NASDAQ with DAX, FTSE, AUD and oil',
  download: { tickers: TICKERS, ...PRINTED_DATES },
  options,
  study: STUDY,
  check(market, settings) {
    const { forecast, others } = rolesOf(market, settings);
    const stray = settings.inputs?.filter((symbol) => !others.includes(symbol)) ?? [];
    if (forecast.length === 0) return 'No US index is here. Name what to forecast with `set.targets: NAME`.';
    if (others.length === 0) return 'No other market is here.';
    if (stray.length > 0) return `${someOf(stray)} is not among the other markets: ${others.join(', ')}.`;
    const stocks = market.stocks.filter(({ symbol }) => forecast.includes(symbol));
    return unlessPresent(market, forecast) ?? unlessDaily(market) ?? unlessBars({ ...market, stocks }, MIN_BARS);
  },

  async run(given, settings, context) {
    const whole = marketOf(given);
    const series = given.extras?.series ?? [];
    const histories = [...given.histories, ...series];
    const roles = rolesOf(whole, settings);
    const historiesOf = (wanted: readonly string[]) =>
      wanted.flatMap((symbol) => histories.find((history) => history.symbol === symbol) ?? []);
    const [targets, others] = [historiesOf(roles.forecast), historiesOf(roles.others)];
    const exchanges = exchangesOf(histories, given.options);
    const data = { ...given.options, ...datesOf(whole, given), exchanges };
    const indices = targets.map((target) => ({
      title: nameOf(target.symbol) ?? target.symbol,
      markets: marketsOf(target, others, data),
    }));

    const screening = await bothWays(indices[0].markets, (market) => studyInputs(market, context));
    const byDefault = symbolsNamed(DEFAULT_INPUTS, roles.others);
    const selected = screening.published.chosen.map(({ symbol }) => symbol);
    const { inputs = byDefault.length === DEFAULT_INPUTS.length ? byDefault : selected } = settings;
    const [first, ...rest] = indices.map((index) => ({ ...context, ...index, inputs }));
    const fits = await Promise.all([first, ...rest].map((setting) => testBothWays(setting, 'direction')));
    const accuracies = fits.map((fit, i) => svmFigure(targets[i].symbol, fit));
    const sections = [await directionSection(first, fits[0]), await regressionSection(first)];
    const studies = [await longTerm(first), trading(first.title, fits[0])];

    const untimed = historiesOf(inputs).filter((history) => !exchangeOf(history, exchanges));
    const late = untimed.map(({ symbol }) => symbol).join(', ');
    return {
      figures: [...accuracies, ...daxFigures(screening, accuracies[0]), ...studies.map(({ figure }) => figure)],
      leaks: ['the inputs close on the very date that is forecast, most of them after New York has opened.', FILL_LEAK],
      differences: [
        "Europe closes two hours after New York opens, so its close already holds much of that day's move, which is counted from the close before. As tradable, an input counts only if it was known at that earlier close.",
        'The long-term label is mostly known when it is forecast, which is why its baseline is so high.',
      ],
      notices: noticesOf('medium', {
        'unknown-close-time':
          late &&
          `The closing time of ${late} is not known, so as tradable each counts a day later still. \`data.exchanges\` gives it.`,
      }),
      sections: [inputSection(first.title, screening), ...sections, ...studies.map(({ section }) => section)],
      forecasts: fits.flatMap(({ tradable }) => datedForecasts(tradable)),
      study: { ...STUDY, features: returnsOver(inputs), data },
      studyPrices: { stocks: targets.slice(0, 1), series: historiesOf(inputs) },
    };
  },
});
