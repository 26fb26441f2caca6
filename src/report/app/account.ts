// An account as it is typed in the web app.

import type { Order } from '../../backtest/types.ts';
import { writeNumber } from '../../core/read-number.ts';
import { quoteUnitsOf } from '../../market/currencies.ts';
import type { Upload } from '../api-types.ts';
import { numberReading, readTyped } from '../option-schema.ts';
import { LABELS } from '../wording.ts';

export type Holding = Readonly<Record<'symbol' | 'shares' | 'price' | 'date', string>>;

export interface HoldingsFile extends Upload {
  /** That of its $CASH row, which wins over what was typed. */
  readonly cash?: number;
}

export interface Account {
  readonly cash: string;
  readonly rows: readonly Holding[];
  /** It takes the place of the rows. */
  readonly file?: HoldingsFile;
}

export const NO_ACCOUNT: Account = { cash: '', rows: [] };
export const MONEY = { type: 'number', unit: 'money' } as const;
export const SHARES = { type: 'number', unit: 'shares' } as const;

export const isEmpty = ({ cash, rows, file }: Account) => cash.trim() === '' && rows.length === 0 && !file;

/** The first box that cannot be read, with the reason. */
export function accountProblem({ cash, rows, file }: Account): string | undefined {
  const problemOf = (label: string, text: string, schema: typeof MONEY | typeof SHARES, isNeeded = true) => {
    const problem = text.trim() === '' ? isNeeded && 'Fill it in.' : numberReading(text, schema)?.problem;
    return problem && `${label}: ${problem}`;
  };
  const ofRows = (file ? [] : rows).flatMap(({ symbol, shares, price }) => [
    problemOf(`Shares of ${symbol}`, shares, SHARES),
    problemOf(`Price paid for ${symbol}`, price, MONEY, false),
  ]);
  return [file?.cash === undefined && problemOf(LABELS.cash, cash, MONEY), ...ofRows].find(Boolean) || undefined;
}

/** The account as `signals` and `risk` take it. */
export function accountOptions({ cash, rows, file }: Account) {
  const bySymbol = (value: (row: Holding) => unknown) =>
    Object.fromEntries(rows.map((row) => [row.symbol, value(row)]));
  const typed = {
    shares: bySymbol(({ shares }) => readTyped(shares, SHARES)),
    entries: bySymbol(({ price, date }) => ({ price: readTyped(price, MONEY), date: date || undefined })),
  };
  return { cash: file?.cash === undefined ? readTyped(cash, MONEY) : undefined, holdings: file?.path ?? typed };
}

/** Three decimals could be read as a group of thousands. */
const asText = (value: number, schema: typeof MONEY | typeof SHARES, places: number) =>
  writeNumber(Number(value.toFixed(places)), schema).replace(/\.\d{3}$/, '$&0');

/** A typed account once orders have filled at their prices, on `date`. A position that grows gets its average price. */
export function withFills(account: Account, orders: readonly Order[], date: string): Account {
  let cash = Number(readTyped(account.cash, MONEY));
  const rows = new Map(account.rows.map((row) => [row.symbol, row]));
  for (const { symbol, action, shares, price, currency } of orders) {
    const bought = action === 'buy' || action === 'cover' ? shares : -shares;
    const row = rows.get(symbol);
    const held = row ? Number(readTyped(row.shares, SHARES)) : 0;
    const total = Number((held + bought).toFixed(8));
    const paid = (Number(readTyped(row?.price ?? '', MONEY)) * held + price * bought) / total;
    const averaged = held * bought > 0 && paid > 0 && { price: asText(paid, MONEY, 4) };
    const entry = row && held * total > 0 ? { ...row, ...averaged } : { price: asText(price, MONEY, 4), date };
    if (total === 0) rows.delete(symbol);
    else rows.set(symbol, { ...entry, symbol, shares: asText(total, SHARES, 8) });
    cash -= (bought * price) / quoteUnitsOf({ currency });
  }
  return { cash: asText(cash, MONEY, 2), rows: [...rows.values()] };
}

const sortedKeys = (_key: string, value: unknown) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** The server may give back an account's keys in another order. */
export const isSameSetting = (a: unknown, b: unknown) =>
  JSON.stringify(a, sortedKeys) === JSON.stringify(b, sortedKeys);
