import { InputError } from '../../core/input-error.ts';
import { currencyOf, quoteUnitsOf } from '../../market/currencies.ts';
import { exchangeOf, isExchangeCurrency } from '../../market/exchanges.ts';
import type { PriceHistory } from '../../market/market.ts';
import { unitOf } from '../tables/headers.ts';
import { currencyIn, isMissing } from '../tables/numbers.ts';
import type { Cell } from '../tables/sheet.ts';

/** What a header such as `Close (EUR)` states. Three capitals may also be a ticker or a zone, so they must be known. */
export function currencyInHeader(header: Cell): string | undefined {
  const currency = currencyIn(unitOf(header).replace('_', ' '));
  const code = currencyOf({ currency });
  return isExchangeCurrency(code) || quoteUnitsOf({ currency: code }) > 1 ? currency : undefined;
}

/** Whether they state two currencies, however each is written. */
export function differInCurrency(histories: readonly Pick<PriceHistory, 'symbol' | 'currency'>[]): boolean {
  const stating = histories.filter(({ currency }) => currency);
  return new Set(stating.map((history) => currencyOf(history, exchangeOf(history)))).size > 1;
}

/** The one currency that a symbol's rows state, if any. */
export function currencyOfRows(symbol: string, rows: Int32Array, cells: readonly string[], place: string) {
  const distinct = new Set<string>();
  for (const row of rows) distinct.add(cells[row]);
  const stated = [...distinct].filter((cell) => !isMissing(cell));
  if (!differInCurrency(stated.map((currency) => ({ symbol, currency })))) return stated.at(0);
  throw new InputError(
    `${place}: ${symbol} is quoted in both ${stated[0]} and ${stated.at(-1)}. Keep the rows of one currency or, ` +
      'if the column tells symbols apart, name it with `data.columns.symbol: HEADER`.',
  );
}
