import type { Holdings } from '../backtest/orders-for.ts';
import { unprotected } from '../core/csv.ts';
import { InputError } from '../core/input-error.ts';
import { sum } from '../core/numeric/statistics.ts';
import { formatTime } from '../core/time.ts';
import { symbolKey } from '../market/extras.ts';
import type { StyleOptions } from '../market/read-options.ts';
import { names } from './tables/headers.ts';
import { optionalTime, readTable, symbolColumn } from './tables/read-table.ts';

// A bare "price" or "date" is not read as the entry's: on a broker's statement it is today's.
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

const VALUE_COLUMNS = {
  symbol: COLUMNS.symbol,
  shares: COLUMNS.shares,
  price: {
    type: 'number',
    optional: true,
    aliases: names('last price, current price, market price, last, close, mark'),
  },
  value: { type: 'number', optional: true, aliases: names('market value, current value, position value, worth') },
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
}

/** Reads an account's `symbol,shares` rows. A stock is spelt as in `symbols`, or else as it is written. */
export async function readHoldings(
  path: string,
  symbols: readonly string[],
  { cash: givenCash, defaultCash, ...style }: HoldingsOptions = {},
): Promise<Holdings> {
  const { columns, place } = await readTable(path, COLUMNS, style);
  const known = new Map(symbols.map((symbol) => [symbolKey(symbol), symbol]));
  const lots = new Map<string, Lot[]>();
  const cashRows: number[] = [];
  columns.symbol.map(unprotected).forEach((written, row) => {
    const shares = columns.shares[row];
    if (written === '' || !Number.isFinite(shares))
      throw new InputError(`${place(row)}: each row needs a symbol and a number of shares.`);
    const symbol = known.get(symbolKey(written)) ?? (/^\$?cash$/i.test(written) ? undefined : written);
    const lot = { shares, price: columns.entry_price?.[row] ?? NaN, time: columns.entry_date?.[row] ?? NaN };
    if (symbol === undefined) cashRows.push(shares);
    else {
      known.set(symbolKey(written), symbol);
      lots.set(symbol, [...(lots.get(symbol) ?? []), lot]);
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

/** What the file itself says that each holding is worth today, by `symbolKey`. Shorts are negative. */
export async function readHoldingValues(path: string, style: StyleOptions): Promise<Map<string, number>> {
  const { symbol, shares, price, value } = (await readTable(path, VALUE_COLUMNS, style)).columns;
  const values = new Map<string, number>();
  symbol
    .map(unprotected)
    .map(symbolKey)
    .forEach((key, row) => {
      const stated = Math.sign(shares[row]) * Math.abs(value?.[row] ?? NaN);
      const worth = Number.isNaN(stated) ? shares[row] * (price?.[row] ?? NaN) : stated;
      if (shares[row] !== 0) values.set(key, (values.get(key) ?? 0) + worth);
    });
  return new Map([...values].filter(([, worth]) => Number.isFinite(worth)));
}
