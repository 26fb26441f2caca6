import { type Holdings, holdingsSchema } from '../../backtest/orders-for.ts';
import { whole } from '../../core/format.ts';
import { InputError } from '../../core/input-error.ts';
import { type Notice, notice } from '../../core/notice.ts';
import { parseOptions } from '../../core/parse-options.ts';
import { DAY, formatTime } from '../../core/time.ts';
import { someOf, suggest } from '../../core/words.ts';
import { readHoldings, readHoldingValues } from '../../io/holdings-file.ts';
import { lastTimeOf } from '../../live/universe-gaps.ts';
import { checkOneCurrency, quoteUnitsOf } from '../../market/currencies.ts';
import { symbolKey } from '../../market/extras.ts';
import type { Market, Stock } from '../../market/market.ts';
import { styleOf } from '../../market/read-options.ts';
import type { DailyPriceOptions } from './prices.ts';

/** Longer than any usual holiday. */
const MAX_SILENCE = 7 * DAY;

export interface AccountOptions extends Pick<DailyPriceOptions, 'data'> {
  /** A file of `symbol,shares` rows, or the holdings themselves. With this or `cash`, orders are listed. */
  readonly holdings?: string | Holdings;
  /** The account's cash, in place of that in the holdings. */
  readonly cash?: number;
  readonly force?: boolean;
}

/** The study's own stocks, and those with any others that were given. */
export interface Markets {
  readonly universe: Market;
  readonly market: Market;
}

interface LoadedAccount {
  /** With all that the strategy cannot trade moved to `outside`. */
  readonly holdings: Holdings;
  /** The same as given, if every holding has prices. */
  readonly priced?: Holdings;
  readonly notices: readonly Notice[];
}

async function givenHoldings({ holdings, cash, data = {} }: AccountOptions, { stocks }: Market): Promise<Holdings> {
  if (typeof holdings !== 'string') return { ...holdings, cash: cash ?? holdings?.cash ?? NaN };
  const symbols = stocks.map(({ symbol }) => symbol);
  return readHoldings(holdings, symbols, { cash, ...styleOf(data) });
}

const statedValues = async ({ holdings, data = {} }: AccountOptions) =>
  typeof holdings === 'string' ? readHoldingValues(holdings, styleOf(data)) : new Map<string, number>();

function lastValue(stock: Stock, shares: number, universe: Market): number {
  checkOneCurrency([...universe.stocks, stock]);
  return (shares * stock.quotedClose[stock.quotedClose.length - 1]) / quoteUnitsOf(stock);
}

function unvaluedError(symbol: string, { stocks }: Market): InputError {
  const guess = suggest(
    symbol,
    stocks.map((stock) => stock.symbol),
  );
  return new InputError(
    `The account holds "${symbol}", which is outside the study, and nothing says what it is worth. ` +
      `Add it to \`prices\`, or give the holdings a price or value column.${guess.startsWith('Did') ? ` ${guess}` : ''}`,
  );
}

const staleError = (stock: Stock) =>
  new InputError(
    `The account holds ${stock.symbol}, whose prices end on ${formatTime(lastTimeOf(stock))}. Update them, or take it out ` +
      'of the holdings if it is gone.\nNo orders were listed. To list them and leave it alone, use `force`.',
  );

/** Reads the account, and values what is outside the study or has no fresh prices, which the strategy must leave alone. */
export async function loadAccount({ universe, market }: Markets, options: AccountOptions): Promise<LoadedAccount> {
  const given = parseOptions(holdingsSchema, await givenHoldings(options, market), 'holdings');
  const members = new Set(universe.stocks.map(({ symbol }) => symbol));
  const bySymbol = new Map(market.stocks.map((stock) => [stock.symbol, stock]));
  const isFresh = (stock: Stock) => lastTimeOf(stock) >= lastTimeOf({ time: universe.calendar }) - MAX_SILENCE;
  const [shares, outside] = [new Map(Object.entries(given.shares)), new Map(Object.entries(given.outside))];
  let stated: Map<string, number> | undefined;
  for (const [symbol, count] of [...shares]) {
    const stock = bySymbol.get(symbol);
    const isCurrent = stock !== undefined && isFresh(stock);
    if (count === 0 || (isCurrent && members.has(symbol))) continue;
    if (!isCurrent) stated ??= await statedValues(options);
    const value = isCurrent ? undefined : stated?.get(symbolKey(symbol));
    if (stock && !isCurrent && !options.force && (members.has(symbol) || value === undefined)) throw staleError(stock);
    const worth = value ?? (stock && lastValue(stock, count, universe));
    if (worth === undefined) throw unvaluedError(symbol, universe);
    shares.delete(symbol);
    outside.set(symbol, worth);
  }
  const unpriced = [...outside.keys()].filter((symbol) => !bySymbol.has(symbol) || !(symbol in given.shares));
  const listed = someOf([...outside].map(([symbol, value]) => `${symbol} (${whole(value)})`));
  const notices = [
    outside.size > 0 &&
      notice(
        'outside-holdings',
        'low',
        `Left alone, as outside the study or without fresh prices: ${listed}. The strategy trades the rest of the account.`,
      ),
    unpriced.length > 0 &&
      notice(
        'unpriced-holdings',
        'medium',
        `The account's risk is not shown, since there are no prices for ${someOf(unpriced)}. A volatility target takes each to move as the study's stocks do. To measure it, add to \`prices\`.`,
      ),
  ];
  return {
    holdings: { ...given, shares: Object.fromEntries(shares), outside: Object.fromEntries(outside) },
    priced: unpriced.length === 0 ? given : undefined,
    notices: notices.filter((one) => one !== false),
  };
}
