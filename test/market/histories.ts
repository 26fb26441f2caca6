import { DAY } from '../../src/core/time.ts';

/** A history from plain lists, one bar a day from 1 January 2024 unless `dates` are given. */
export function history({ symbol = 'A', dates, timeZone, currency, isUtc, ...columns }) {
  const time = dates
    ? Float64Array.from(dates, (date) => Date.parse(date.length > 10 ? `${date}Z` : date))
    : Float64Array.from(columns.close, (_, i) => Date.UTC(2024, 0, 1) + i * DAY);
  const typed = Object.entries(columns).map(([name, values]) => [name, Float64Array.from(values)]);
  return { symbol, time, timeZone, currency, isUtc, ...Object.fromEntries(typed) };
}

/** From rows of open, high, low, close and volume. */
export function ohlcv(rows, rest = {}) {
  const [open, high, low, close, volume] = [0, 1, 2, 3, 4].map((field) => rows.map((row) => row[field]));
  return history({ open, high, low, close, volume, ...rest });
}

export const rounded = (values) => Array.from(values, (value) => Number(value.toPrecision(9)));
