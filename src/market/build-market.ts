import type * as z from 'zod';
import { InputError } from '../input/input-error.ts';
import { parseOptions } from '../input/parse-options.ts';
import { calendarOf, checkBarLengths, daysOf } from './calendar.ts';
import { cleanHistory } from './clean/clean-history.ts';
import { currencyOf, currencyWarnings } from './currencies.ts';
import { marketSchema } from './data-options.ts';
import { closingHourWarnings, exchangeOf, NEW_YORK } from './exchanges.ts';
import { type Extras, ExtrasJoin } from './extras.ts';
import { DAY, type Market, type PriceHistory, type Stock } from './market.ts';
import { checkHistory, rowsBetween } from './rows.ts';
import { parseIsoTime } from './time.ts';

export type MarketOptions = z.input<typeof marketSchema>;

function inSymbolOrder(histories: readonly PriceHistory[]): PriceHistory[] {
  const inOrder = histories.toSorted((a, b) => (a.symbol < b.symbol ? -1 : 1));
  const repeated = inOrder.find(({ symbol }, i) => symbol === inOrder[i + 1]?.symbol);
  if (repeated) throw new InputError(`${repeated.symbol} is given twice. Keep one, or rename the other.`);
  return inOrder;
}

/** The rows from the date `from` to the date `to`, both included. */
export function withinDates(history: PriceHistory, { from, to }: MarketOptions): PriceHistory {
  return rowsBetween(history, from ? parseIsoTime(from) : -Infinity, to ? parseIsoTime(to) + DAY : Infinity);
}

function noPricesError({ from, to }: MarketOptions): InputError {
  if (!from && !to) return new InputError('There are no usable prices: each row needs a date and a close above zero.');
  return new InputError(
    `There are no prices from ${from ?? 'the start'} to ${to ?? 'the end'}. Widen --from and --to.`,
  );
}

/** Cleans and adjusts each history, lays them all on one calendar, and joins any extra inputs. */
export function buildMarket(
  histories: readonly PriceHistory[],
  options: MarketOptions = {},
  extras: Extras = {},
): Market {
  if (!Array.isArray(histories)) {
    throw new InputError('buildMarket takes a list of price histories, such as the "histories" that readPrices gives.');
  }
  const settings = parseOptions(marketSchema, options, 'buildMarket');
  for (const history of [...histories, ...(extras.series ?? [])]) checkHistory(history);
  const cleaned = inSymbolOrder(histories).map((history) => ({
    history,
    ...cleanHistory(withinDates(history, settings), settings.adjust),
  }));
  const listings = cleaned.flatMap(({ history, stock }) => {
    const exchange = exchangeOf(history, settings.exchanges);
    return stock ? [{ ...stock, exchange, isUtc: history.isUtc, currency: currencyOf(history, exchange) }] : [];
  });
  if (listings.length === 0) throw noPricesError(settings);
  checkBarLengths(listings);
  const calendar = calendarOf(listings.map(({ time }) => time));
  const join = new ExtrasJoin(extras, settings.exchanges);
  const stocks = listings.map((listing): Stock => {
    const { exchange, isUtc, ...stock } = listing;
    const day = daysOf(stock.time, calendar);
    const { closesAt } = exchange ?? NEW_YORK;
    return {
      ...stock,
      day,
      closesAt,
      member: join.member(listing),
      extras: join.columns(listing),
      sector: join.sector(listing),
    };
  });
  const warnings = [
    ...currencyWarnings(stocks),
    ...closingHourWarnings(stocks),
    ...join.warnings(listings, calendar[calendar.length - 1]),
    ...cleaned.flatMap((one) => one.warnings),
  ];
  return { stocks, calendar, warnings, seriesNames: extras.series?.map(({ symbol }) => symbol) };
}
