import { InputError } from '../core/input-error.ts';
import { countBelow, pick } from '../core/numeric/arrays.ts';
import type { PriceHistory } from './market.ts';

export const valueColumns = ['open', 'high', 'low', 'close', 'adjClose', 'volume', 'split', 'dividend'] as const;
const historyColumns = ['time', ...valueColumns] as const;

export type ValueColumn = (typeof valueColumns)[number];
type HistoryColumn = (typeof historyColumns)[number];

/** What the columns of events hold on a row without one. */
export const NO_EVENT: Partial<Record<HistoryColumn, number>> = { split: 1, dividend: 0 };

/** Histories that a program built itself may break what the readers guarantee. */
export function checkHistory(history: PriceHistory): void {
  const { symbol, time } = history;
  const uneven = historyColumns.find((name) => history[name] && history[name].length !== time.length);
  if (uneven) throw new InputError(`${symbol}: ${uneven} must have one value for each of the ${time.length} times.`);
  for (let row = 0; row < time.length; row++) {
    if (!Number.isFinite(time[row]) || (row > 0 && time[row] < time[row - 1])) {
      throw new InputError(`${symbol}: time ${row + 1} is missing or out of order. Give the rows oldest first.`);
    }
  }
}

/** The history with `change` applied to each column that it has. */
export function mapColumns(
  history: PriceHistory,
  change: (values: Float64Array, name: HistoryColumn) => Float64Array,
): PriceHistory {
  const changed = historyColumns.flatMap((name) => (history[name] ? [[name, change(history[name], name)]] : []));
  return { ...history, ...Object.fromEntries(changed) };
}

export function pickRows(history: PriceHistory, rows: ArrayLike<number>): PriceHistory {
  return mapColumns(history, (values) => pick(values, rows));
}

/** A view of the rows from `start` up to `end`, both of which are times. */
export function rowsBetween(history: PriceHistory, start: number, end: number): PriceHistory {
  const first = countBelow(history.time, start);
  const last = countBelow(history.time, end);
  return mapColumns(history, (values) => values.subarray(first, last));
}
