import { sharedArray } from '../core/numeric/arrays.ts';
import type { Market, Stock } from '../market/market.ts';

/** One row for a stock and a day, in order of day, then stock. */
export interface Rows {
  readonly market: Market;
  /** Position in the market's calendar. */
  readonly day: Int32Array;
  /** Position among the market's stocks. */
  readonly stock: Int32Array;
  /** Position among that stock's bars. */
  readonly bar: Int32Array;
  /** For each stock, the row of each of its bars, or -1. */
  readonly rowOfBar: readonly Int32Array[];
}

/** A row for each bar from `firstDay` on at which a stock is in the universe and past its first `warmUp` bars. */
export function layRows(market: Market, warmUp: number, firstDay = 0): Rows {
  const hasRow = (stock: Stock, bar: number) => stock.member[bar] === 1 && stock.day[bar] >= firstDay;
  const nextRow = new Int32Array(market.calendar.length + 1);
  for (const stock of market.stocks) {
    for (let bar = warmUp; bar < stock.day.length; bar++) if (hasRow(stock, bar)) nextRow[stock.day[bar] + 1]++;
  }
  for (let day = 1; day < nextRow.length; day++) nextRow[day] += nextRow[day - 1];

  const column = () => sharedArray(Int32Array, nextRow[market.calendar.length]);
  const rows = { day: column(), stock: column(), bar: column() };
  const rowOfBar = market.stocks.map((stock, index) => {
    const rowOf = new Int32Array(stock.day.length).fill(-1);
    for (let bar = warmUp; bar < rowOf.length; bar++) {
      if (!hasRow(stock, bar)) continue;
      const row = nextRow[stock.day[bar]]++;
      rowOf[bar] = row;
      rows.day[row] = stock.day[bar];
      rows.stock[row] = index;
      rows.bar[row] = bar;
    }
    return rowOf;
  });
  return { market, ...rows, rowOfBar };
}

/** Lays a value for each bar of each stock out by row. */
export function byRow(rows: Rows, valuesOf: (stock: Stock, index: number) => ArrayLike<number>): Float64Array {
  const laid = sharedArray(Float64Array, rows.day.length);
  rows.market.stocks.forEach((stock, index) => {
    const values = valuesOf(stock, index);
    const rowOf = rows.rowOfBar[index];
    for (let bar = 0; bar < rowOf.length; bar++) if (rowOf[bar] >= 0) laid[rowOf[bar]] = values[bar];
  });
  return laid;
}
