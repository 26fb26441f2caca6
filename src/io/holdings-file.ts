import type { Holdings } from '../backtest/orders-for.ts';
import { unprotected } from '../core/csv.ts';
import { InputError } from '../core/input-error.ts';
import { sum } from '../core/numeric/statistics.ts';
import { formatTime } from '../core/time.ts';
import { suggest } from '../core/words.ts';
import { symbolKey } from '../market/extras.ts';
import type { StyleOptions } from '../market/read-options.ts';
import { names } from './tables/headers.ts';
import { optionalTime, readTable, symbolColumn } from './tables/read-table.ts';

// A bare "price" or "date" is left unread: on a broker's statement it is today's, not the entry's.
const COLUMNS = {
  symbol: symbolColumn,
  shares: { type: 'number', aliases: names('quantity, qty, position, units') },
  entry_price: {
    type: 'number',
    optional: true,
    aliases: names(`average price, avg price, average cost, avg cost, average cost basis, cost price, cost per share,
      price paid, purchase price, buy price`),
  },
  entry_date: optionalTime(names('purchase date, buy date, date acquired, acquired, open date, opened, trade date')),
} as const;

interface Lot {
  readonly shares: number;
  readonly price: number;
  readonly time: number;
}

/** Lots of one stock count as one position, at their average price and from the earliest date. */
function entryOf(lots: readonly Lot[]) {
  const price = sum(lots.map((lot) => lot.price * lot.shares)) / sum(lots.map((lot) => lot.shares));
  const time = Math.min(...lots.map((lot) => lot.time));
  return { price: price > 0 && price < Infinity ? price : undefined, date: time ? formatTime(time) : undefined };
}

interface HoldingsOptions extends StyleOptions {
  /** In place of a CASH row. */
  readonly cash?: number;
  /** For a file with no CASH row, which is otherwise refused. */
  readonly defaultCash?: number;
  /** Keep a stock that is not among `symbols`, as it is written. */
  readonly keepUnknown?: boolean;
}

/** Reads an account's `symbol,shares` rows. `symbols` are the stocks that it may hold. */
export async function readHoldings(
  path: string,
  symbols: readonly string[],
  { cash: givenCash, defaultCash, keepUnknown, ...style }: HoldingsOptions = {},
): Promise<Holdings> {
  const { columns, place } = await readTable(path, COLUMNS, style);
  const known = new Map(symbols.map((symbol) => [symbolKey(symbol), symbol]));
  const lots = new Map<string, Lot[]>();
  const cashRows: number[] = [];
  columns.symbol.map(unprotected).forEach((written, row) => {
    const shares = columns.shares[row];
    if (written === '' || !Number.isFinite(shares))
      throw new InputError(`${place(row)}: each row needs a symbol and a number of shares.`);
    const isCash = /^\$?cash$/i.test(written);
    const symbol = known.get(symbolKey(written)) ?? (keepUnknown && !isCash ? written : undefined);
    const lot = { shares, price: columns.entry_price?.[row] ?? NaN, time: columns.entry_date?.[row] ?? NaN };
    if (symbol !== undefined) lots.set(symbol, [...(lots.get(symbol) ?? []), lot]);
    else if (isCash) cashRows.push(shares);
    else if (shares !== 0) {
      throw new InputError(
        `${place(row)}: the tested strategy does not trade "${written}". Correct or remove that row. ${suggest(written, symbols)}`,
      );
    }
  });
  const cash = givenCash ?? (cashRows.length > 0 ? sum(cashRows) : defaultCash);
  if (cash === undefined)
    throw new InputError(
      `${path} does not say how much cash there is. Add a row such as $CASH,5000, or give \`cash\`.`,
    );
  const held = [...lots];
  return {
    cash,
    shares: Object.fromEntries(held.map(([symbol, own]) => [symbol, sum(own.map(({ shares }) => shares))])),
    entries: Object.fromEntries(held.map(([symbol, own]) => [symbol, entryOf(own)])),
  };
}
