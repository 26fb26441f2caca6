import { countBelow } from '../core/numeric/arrays.ts';
import { formatTime, formatTimes, parseIsoTime } from '../core/time.ts';
import type { Market } from '../market/market.ts';

export const dayOf = ({ calendar }: Market, date: string) => countBelow(calendar, parseIsoTime(date));

/** A negative day counts from the end. */
export const dateOf = ({ calendar }: Market, day: number) => formatTime(calendar.at(day) as number);

/** A record for each row, with its date and symbol in place of their positions in the market. */
export function datedRows<Fields>(
  { calendar, stocks }: Market,
  { day, stock }: Record<'day' | 'stock', Int32Array>,
  fieldsOf: (row: number) => Fields,
) {
  const dates = formatTimes(calendar);
  return Array.from(day, (_, row) => ({ date: dates[day[row]], symbol: stocks[stock[row]].symbol, ...fieldsOf(row) }));
}
