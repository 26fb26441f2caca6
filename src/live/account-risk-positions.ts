// An account's holdings, valued at the last close.

import { type Holdings, holdingsSchema } from '../backtest/orders-for.ts';
import { twoPlaces } from '../core/format.ts';
import { InputError } from '../core/input-error.ts';
import { sum } from '../core/numeric/statistics.ts';
import { parseOptions } from '../core/parse-options.ts';
import { someOf, suggest } from '../core/words.ts';
import { checkOneCurrency, quoteUnitsOf } from '../market/currencies.ts';
import { symbolKey } from '../market/extras.ts';
import type { Market, Stock } from '../market/market.ts';

/** Holdings whose cash may be left out, and is then 0. */
export type RiskHoldings = Omit<Holdings, 'cash'> & { readonly cash?: number };

interface ValuedPosition {
  readonly stock: Stock;
  readonly shares: number;
  /** The last close, as quoted. */
  readonly price: number;
  /** In the account's money, below zero when short. */
  readonly value: number;
}

function noPricesError(missing: readonly string[], known: readonly string[]): InputError {
  const guess = suggest(missing[0], known);
  const cure = missing.length === 1 && guess.startsWith('Did') ? `${guess} If not, add` : 'Add';
  return new InputError(
    `There are no prices for ${someOf(missing.map((symbol) => JSON.stringify(symbol)))}, which the account holds. ` +
      `${cure} a file or a ticker for each to the prices, or take it out of the holdings.`,
  );
}

/** The positions are in the order of the market's stocks. */
export function valueAccount({ stocks }: Market, holdings: RiskHoldings) {
  const { cash, shares } = parseOptions(holdingsSchema, { ...holdings, cash: holdings?.cash ?? 0 }, 'holdings');
  const byKey = new Map(stocks.map((stock) => [symbolKey(stock.symbol), stock]));
  const counts = new Map<Stock, number>();
  const missing: string[] = [];
  for (const [symbol, count] of Object.entries(shares)) {
    const stock = byKey.get(symbolKey(symbol));
    if (stock) counts.set(stock, (counts.get(stock) ?? 0) + count);
    else if (count !== 0) missing.push(symbol);
  }
  if (missing.length > 0)
    throw noPricesError(
      missing,
      stocks.map(({ symbol }) => symbol),
    );

  const positions = stocks.flatMap((stock): ValuedPosition[] => {
    const [count, price] = [counts.get(stock), stock.quotedClose[stock.quotedClose.length - 1]];
    return count ? [{ stock, shares: count, price, value: (count * price) / quoteUnitsOf(stock) }] : [];
  });
  if (positions.length === 0) {
    throw new InputError(
      'The account holds no shares, so it has no risk to measure. List them in rows such as AAPL,10.',
    );
  }
  checkOneCurrency(positions.map(({ stock }) => stock));
  const equity = cash + sum(positions.map(({ value }) => value));
  if (!(equity > 0)) {
    throw new InputError(
      `The account is worth ${twoPlaces(equity)}, and risk is measured against a worth above zero. ` +
        'Give its `cash`, with what the short sales brought in.',
    );
  }
  return { positions, cash, equity };
}
