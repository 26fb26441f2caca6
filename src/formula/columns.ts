// The columns that a formula may read.

import { countBelow } from '../core/numeric/arrays.ts';
import type { Bars, Market, OptionalColumn, Stock } from '../market/market.ts';

export const BAR_COLUMNS: readonly (keyof Bars)[] = ['open', 'high', 'low', 'close', 'volume'];

export const NEEDS: Readonly<Partial<Record<keyof Bars | 'time', OptionalColumn>>> = {
  open: 'open',
  high: 'range',
  low: 'range',
  volume: 'volume',
};

export const COLUMN_WORDS: Readonly<Record<OptionalColumn, string>> = {
  open: 'opens',
  range: 'highs and lows',
  volume: 'volume',
};

/** The names that a formula may use besides the bars: the user's own columns, and other markets' series. */
export const extraColumnsOf = ({ stocks }: Market): string[] => Object.keys(stocks[0]?.extras ?? {});

/** Unknown where the source lacks the column, although the stock repeats its close there. */
export function barValues(name: keyof Bars | 'time', stock: Stock): Float64Array {
  const need = NEEDS[name];
  const firstBar = need ? countBelow(stock.time, stock.has[need] ? (stock.begins?.[need] ?? -Infinity) : Infinity) : 0;
  return firstBar > 0 ? stock[name].slice().fill(NaN, 0, firstBar) : stock[name];
}
