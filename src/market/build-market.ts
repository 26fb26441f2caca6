import type * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { dataWarning } from '../core/notice.ts';
import { parseOptions } from '../core/parse-options.ts';
import { DAY, formatTime, parseIsoTime } from '../core/time.ts';
import { someOf } from '../core/words.ts';
import { calendarOf, calendarPlacer, checkBarLengths } from './calendar.ts';
import { cleanHistory } from './clean/clean-history.ts';
import { firstNegativeRow, startsBelowZero } from './clean/usable-rows.ts';
import { currencyOf, currencyWarnings } from './currencies.ts';
import { marketSchema } from './data-options.ts';
import { closingHourWarnings, exchangeOf, NEW_YORK } from './exchanges.ts';
import { type Extras, ExtrasJoin } from './extras.ts';
import type { Market, PriceHistory, Stock } from './market.ts';
import { checkHistory, rowsBetween } from './rows.ts';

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
    `There are no prices from ${from ?? 'the start'} to ${to ?? 'the end'}. Widen \`data.from\` and \`data.to\`.`,
  );
}

const SUBTRACTED =
  'Prices start below zero, as when dividends are subtracted from them, so they cannot give true returns. ' +
  'Give unadjusted prices, or ones adjusted by a factor';

/** Leaving out such bars, or the stock, would erase the loss of whoever held it. */
function checkAboveZero(histories: readonly PriceHistory[]): void {
  const negative = histories.flatMap((history) => {
    const row = firstNegativeRow(history);
    return row < 0 ? [] : [`${history.symbol} on ${formatTime(history.time[row])}`];
  });
  if (negative.length === 0) return;
  throw new InputError(
    `Prices go below zero (${someOf(negative)}), and a negative price has no return. If they really did, as a ` +
      "future's can, leave that file out or choose other dates with `data.from` or `data.to`. If dividends were subtracted " +
      'from them, give unadjusted prices. If the row is a mistake, delete it.',
  );
}

/**
 * Cleans and adjusts each history, lays them all on one calendar, and joins any extra inputs.
 *
 * @example
 * const market = buildMarket(simulatePrices({ stocks: 3, bars: 400 }));
 * console.log(market.stocks[0].close.at(-1), market.warnings);
 */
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
  const subtracted = histories.filter(startsBelowZero);
  const usable = inSymbolOrder(histories)
    .filter((history) => !subtracted.includes(history))
    .map((history) => withinDates(history, settings));
  if (usable.length === 0 && subtracted.length > 0) {
    throw new InputError(`${someOf(subtracted.map(({ symbol }) => symbol))}: ${SUBTRACTED}.`);
  }
  checkAboveZero(usable);
  const cleaned = usable.map((history) => ({ history, ...cleanHistory(history, settings) }));
  const listings = cleaned.flatMap(({ history, stocks }) => {
    const exchange = exchangeOf(history, settings.exchanges);
    const currency = currencyOf(history, exchange);
    return stocks.map((stock) => ({ ...stock, exchange, isUtc: history.isUtc, currency }));
  });
  if (listings.length === 0) throw noPricesError(settings);
  checkBarLengths(listings);
  const calendar = calendarOf(listings.map(({ time }) => time));
  const onCalendar = calendarPlacer(calendar);
  const join = new ExtrasJoin(extras, settings.exchanges);
  // Tables of extra inputs know each company by the ticker that it had at the time.
  const byTicker = listings.map((listing) => ({ ...listing, symbol: listing.formerTicker ?? listing.symbol }));
  const stocks = listings.map((listing, i): Stock => {
    const { exchange, isUtc, ...stock } = listing;
    const { closesAt } = exchange ?? NEW_YORK;
    const named = byTicker[i];
    const joined = { member: join.member(named), extras: join.columns(named), sector: join.sector(named) };
    return { ...stock, ...onCalendar(stock.time), closesAt, ...joined };
  });
  const warnings = [
    ...subtracted.map(({ symbol }) =>
      dataWarning('negative-prices', 'high', `${SUBTRACTED}. The stock is left out`, symbol),
    ),
    ...currencyWarnings(stocks),
    ...closingHourWarnings(stocks),
    ...join.warnings(byTicker, calendar[calendar.length - 1]),
    ...cleaned.flatMap((one) => one.warnings),
  ];
  return { stocks, calendar, warnings, seriesNames: extras.series?.map(({ symbol }) => symbol) };
}
