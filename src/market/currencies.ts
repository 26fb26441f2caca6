import { InputError } from '../core/input-error.ts';
import { dataWarning } from '../core/notice.ts';
import type { Exchange } from './exchanges.ts';
import type { DataWarning, PriceHistory } from './market.ts';

type Quoted = Pick<PriceHistory, 'symbol' | 'currency'>;

/** What each sign may stand for, the likeliest first. */
const SIGNS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    $: ['USD', 'CAD', 'AUD', 'NZD', 'HKD', 'SGD', 'TWD', 'MXN', 'BRL'],
    US$: ['USD'],
    C$: ['CAD'],
    CA$: ['CAD'],
    A$: ['AUD'],
    AU$: ['AUD'],
    HK$: ['HKD'],
    R$: ['BRL'],
    '€': ['EUR'],
    EURO: ['EUR'],
    '£': ['GBP'],
    '¥': ['JPY', 'CNY'],
    円: ['JPY'],
    元: ['CNY', 'TWD', 'HKD'],
    RMB: ['CNY'],
    '₩': ['KRW'],
    '₹': ['INR'],
    RS: ['INR'],
    KR: ['SEK', 'NOK', 'DKK'],
    ZŁ: ['PLN'],
  }),
);

/** The fractions of a currency in which some prices are quoted: the currency, and how many make one of it. */
const MINOR_UNITS = new Map<string | undefined, { readonly of: string; readonly count: number }>([
  ['GBX', { of: 'GBP', count: 100 }],
  ['ZAC', { of: 'ZAR', count: 100 }],
  ['ILA', { of: 'ILS', count: 100 }],
  ['USX', { of: 'USD', count: 100 }],
  ['KWF', { of: 'KWD', count: 1000 }],
]);
/** The unit in which the exchanges of these currencies quote shares. */
const SHARE_UNITS = new Map<string | undefined, string>(Object.entries({ GBP: 'GBX', ZAR: 'ZAC', ILS: 'ILA' }));

/** How many units of a quoted price make one of the account's money: 100 for pence, and 1 for pounds. */
export const quoteUnitsOf = ({ currency }: { readonly currency?: string }): number =>
  MINOR_UNITS.get(currency)?.count ?? 1;

/** The code of the currency that a source states, or else the one in which the exchange quotes. */
export function currencyOf({ symbol, currency }: Partial<Quoted>, exchange?: Exchange): string | undefined {
  if (!currency)
    return symbol?.startsWith('^') ? exchange?.currency : (SHARE_UNITS.get(exchange?.currency) ?? exchange?.currency);
  const capitals = currency === 'GBp' ? 'GBX' : currency.toUpperCase();
  const codes = SIGNS.get(capitals) ?? [capitals];
  return codes.find((code) => code === exchange?.currency) ?? codes[0];
}

/** For each currency that is known, a stock that is quoted in it. */
function examplesOf(stocks: readonly Quoted[]): Map<string, string> {
  const examples = new Map<string, string>();
  for (const { symbol, currency } of stocks) {
    const unit = currency && (MINOR_UNITS.get(currency)?.of ?? currency);
    if (unit && !examples.has(unit)) examples.set(unit, `${symbol} is in ${unit}`);
  }
  return examples;
}

export function checkOneCurrency(stocks: readonly Quoted[]): void {
  const examples = [...examplesOf(stocks).values()];
  if (examples.length < 2) return;
  throw new InputError(
    `One account cannot hold several currencies: ${examples.join(', ')}. Trade each currency's stocks apart, or convert the prices.`,
  );
}

function currencyDoubt(stocks: readonly Quoted[]): string | undefined {
  const examples = examplesOf(stocks);
  const known = [...examples.values()].join(', ');
  if (examples.size > 1) return `Currencies are mixed (${known}), so these stocks cannot be traded in one account`;
  const unstated = stocks.find(({ currency }) => !currency);
  // A ticker with no ending is most often American.
  if (!unstated || examples.size === 0 || examples.has('USD')) return undefined;
  return `${known}, and nothing states the currency of ${unstated.symbol}. If it differs, the account leaves out the exchange rate; \`data.exchanges\` says where it trades`;
}

export function currencyWarnings(stocks: readonly Quoted[]): DataWarning[] {
  const message = currencyDoubt(stocks);
  return message ? [dataWarning('currency-doubt', 'medium', message)] : [];
}
