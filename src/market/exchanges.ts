import { notice } from '../core/notice.ts';
import type { DataWarning, Market, PriceHistory, Stock } from './market.ts';

export interface Exchange {
  readonly timeZone: string;
  /** When trading starts, in hours after midnight on its own clock. */
  readonly opensAt: number;
  /** When trading ends, in hours after midnight UTC, in the exchange's winter. Summer is up to an hour earlier. */
  readonly closesAt: number;
  readonly currency?: string;
}

/** Time zone, open, close, currency, then the endings of its tickers and the names of its indices. */
const TABLE: readonly (readonly [string, number, number, string, string])[] = [
  ['Pacific/Auckland', 10, 5, 'NZD', '.NZ ^NZ50'],
  ['Asia/Taipei', 9, 5.5, 'TWD', '.TW .TWO ^TWII'],
  ['Australia/Sydney', 10, 6.25, 'AUD', '.AX ^AXJO ^AORD'],
  ['Asia/Tokyo', 9, 6.5, 'JPY', '.T .JP ^N225'],
  ['Asia/Seoul', 9, 6.5, 'KRW', '.KS .KQ ^KS11'],
  ['Asia/Shanghai', 9.5, 7, 'CNY', '.SS .SH .SZ'],
  ['Asia/Hong_Kong', 9.5, 8.25, 'HKD', '.HK ^HSI'],
  ['Asia/Jakarta', 9, 9, 'IDR', '.JK ^JKSE'],
  ['Asia/Kuala_Lumpur', 9, 9, 'MYR', '.KL ^KLSE'],
  ['Asia/Singapore', 9, 9.25, 'SGD', '.SI ^STI'],
  ['Asia/Bangkok', 10, 9.75, 'THB', '.BK'],
  ['Asia/Kolkata', 9.25, 10, 'INR', '.NS .BO ^NSEI ^BSESN'],
  ['Asia/Riyadh', 10, 12.25, 'SAR', '.SR'],
  ['Africa/Johannesburg', 9, 15, 'ZAR', '.JO'],
  ['Europe/Istanbul', 10, 15.25, 'TRY', '.IS'],
  ['Asia/Jerusalem', 10, 15.5, 'ILS', '.TA'],
  ['Europe/Oslo', 9, 15.5, 'NOK', '.OL'],
  ['Europe/Copenhagen', 9, 16, 'DKK', '.CO'],
  ['Europe/Warsaw', 9, 16, 'PLN', '.WA'],
  ['Europe/London', 8, 16.5, 'GBP', '.L .UK ^FTSE'],
  ['Europe/Dublin', 8, 16.5, 'EUR', '.IR'],
  ['Europe/Lisbon', 8, 16.5, 'EUR', '.LS'],
  ['Europe/Berlin', 9, 16.5, 'EUR', '.DE ^GDAXI'],
  ['Europe/Paris', 9, 16.5, 'EUR', '.PA ^FCHI'],
  ['Europe/Amsterdam', 9, 16.5, 'EUR', '.AS ^AEX'],
  ['Europe/Brussels', 9, 16.5, 'EUR', '.BR'],
  ['Europe/Madrid', 9, 16.5, 'EUR', '.MC ^IBEX'],
  ['Europe/Rome', 9, 16.5, 'EUR', '.MI'],
  ['Europe/Vienna', 9, 16.5, 'EUR', '.VI'],
  ['Europe/Helsinki', 10, 16.5, 'EUR', '.HE'],
  ['Europe/Stockholm', 9, 16.5, 'SEK', '.ST'],
  ['Europe/Zurich', 9, 16.5, 'CHF', '.SW ^SSMI'],
  // Frankfurt's floor and the regional exchanges trade from 08:00 until as late as 22:00, long after Xetra.
  ['Europe/Berlin', 8, 21, 'EUR', '.F .SG .MU .BE .DU .HM .HA'],
  ['America/Sao_Paulo', 10, 21, 'BRL', '.SA ^BVSP'],
  ['America/Mexico_City', 8.5, 21, 'MXN', '.MX ^MXX'],
  ['America/Toronto', 9.5, 21, 'CAD', '.TO .V .NE .CN ^GSPTSE'],
  ['America/New_York', 9.5, 21, 'USD', '.US ^GSPC ^DJI ^IXIC ^NDX ^RUT'],
];

const exchanges: Exchange[] = TABLE.map(([timeZone, opensAt, closesAt, currency]) => ({
  timeZone,
  opensAt,
  closesAt,
  currency,
}));
const byName = new Map(TABLE.flatMap((row, i) => row[4].split(' ').map((name) => [name, exchanges[i]])));

export const NEW_YORK = byName.get('.US') as Exchange;
export const exchangeTimeZones = [...new Set(exchanges.map(({ timeZone }) => timeZone))];

export const isExchangeCurrency = (code?: string): boolean => exchanges.some(({ currency }) => currency === code);

/** Currencies, futures and coins trade around the clock, whichever zone their vendor names. */
const COIN_QUOTES = ['BTC', 'ETH', 'RUB', ...new Set(exchanges.map(({ currency }) => currency))];
const ALL_DAY = new RegExp(`=[XF]$|-(${COIN_QUOTES.join('|')})$|.USD[TC]$`);
/** Its next bar opens as the last one closes, so a signal is given an hour to be made. */
export const AROUND_THE_CLOCK: Exchange = { timeZone: 'UTC', opensAt: 1, closesAt: 24 };

/** By the time zone that the user or the source gives, or else by the ticker. */
export function exchangeOf(
  { symbol, timeZone }: Pick<PriceHistory, 'symbol' | 'timeZone'>,
  stated: Readonly<Record<string, string>> = {},
): Exchange | undefined {
  const inZone = (zone?: string) => exchanges.find((exchange) => exchange.timeZone === zone);
  const ticker = symbol.toUpperCase();
  const named = byName.get(ticker) ?? byName.get(ticker.slice(ticker.lastIndexOf('.')));
  if (Object.hasOwn(stated, symbol)) return named?.timeZone === stated[symbol] ? named : inZone(stated[symbol]);
  return ALL_DAY.test(ticker) ? AROUND_THE_CLOCK : (named ?? inZone(timeZone));
}

/** Whether `other` has closed, in every season, by the time that `own` closes on the same date. Unknown means no. */
export function closesBy(other: Exchange | undefined, own: Exchange | undefined): boolean {
  return other !== undefined && own !== undefined && (other === own || other.closesAt <= own.closesAt - 1);
}

/** The different hours at which a market's stocks close, earliest first. */
export function closingHours({ stocks }: Market): number[] {
  return [...new Set(stocks.map(({ closesAt }) => closesAt))].sort((a, b) => a - b);
}

export function closingHourWarnings(stocks: readonly Stock[]): DataWarning[] {
  const inOrder = stocks.toSorted((a, b) => a.closesAt - b.closesAt);
  const [first, last] = [inOrder[0], inOrder[inOrder.length - 1]];
  if (last.closesAt - first.closesAt < 1) return [];
  const message = `${first.symbol} closes hours before ${last.symbol}. Each stock is compared only with those that have closed by then`;
  return [notice('closing-hours', 'medium', message, { symbol: '', date: null })];
}
