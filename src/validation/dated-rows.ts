// From a user's dates and label ends, in any order, to a timeline.

import { InputError } from '../core/input-error.ts';
import { countBelow, groupBy, range, series } from '../core/numeric/arrays.ts';
import { formatTimes, parseIsoTime } from '../core/time.ts';
import { shown } from '../metrics/classes.ts';
import type { Timeline } from './fold.ts';

/** ISO text such as `2024-01-31` or `2024-01-31T09:30`, a Date, or any number that grows with time. */
export type DateLike = string | Date | number;

/** When each row was observed, and how far ahead its label looks. */
export type DatedRows = {
  /** One for each row, in any order. Rows may share a date. */
  readonly dates: ArrayLike<DateLike>;
} & (
  | {
      /** How many dates ahead each label looks: 5 for the return over the next 5 bars, 0 if it is known at once. */
      readonly horizon: number;
      /** Each row's stock. With it, `horizon` counts that stock's own dates, which matters where some skip dates. */
      readonly symbols?: ArrayLike<string | number>;
      readonly labelEnd?: undefined;
    }
  | {
      /** The last date that each row's label depends on. */
      readonly labelEnd: ArrayLike<DateLike>;
      readonly horizon?: undefined;
      readonly symbols?: undefined;
    }
);

/** A timeline of a table's rows, put in order of date. */
export interface TableTimeline extends Timeline {
  /** Each row's position in the table. */
  readonly order: Int32Array;
  /** Whether the dates were given as numbers, which may be in any unit. */
  readonly isNumbered: boolean;
}

const WITH_OFFSET = /[T ].*[+-]\d\d:?\d\d$/;

/** Numbers and calendar dates cannot be compared, so all must be of one sort. */
export function timeOf(subject: string, date: unknown, isNumbered: boolean): number {
  if (typeof date === 'number' && isNumbered && Number.isFinite(date)) return date;
  if (date instanceof Date && !isNumbered && !Number.isNaN(date.getTime())) return date.getTime();
  if (typeof date === 'string' && !isNumbered) {
    const instant = WITH_OFFSET.test(date) ? Date.parse(date) : NaN;
    return Number.isNaN(instant) ? parseIsoTime(date) : instant;
  }
  const sort = isNumbered ? 'a finite number, as dates[0] is' : 'a Date, or text such as 2024-01-31';
  throw new InputError(`${subject} is ${shown(date)}. It must be ${sort}.`);
}

function timesOf(name: string, dates: ArrayLike<DateLike>, isNumbered: boolean): Float64Array {
  // Many stocks share each date, and reading text is slow.
  const read = new Map<DateLike, number>();
  return series(dates.length, (row) => {
    const date = dates[row];
    const time = read.get(date) ?? timeOf(`${name}[${row}]`, date, isNumbered);
    if (typeof date === 'string') read.set(date, time);
    return time;
  });
}

function checkRows({ dates, horizon, labelEnd, symbols }: DatedRows): void {
  if (typeof dates !== 'object' || !dates?.length)
    throw new InputError('dates is missing or empty. Give a date for each row.');
  if ((horizon === undefined) === (labelEnd === undefined)) {
    throw new InputError(
      'Give one of horizon (how many dates ahead each label looks, or 0 if none) and labelEnd (the last date that each ' +
        'label depends on). Training rows that overlap the test rows are purged by it.',
    );
  }
  if (horizon !== undefined && !(Number.isInteger(horizon) && horizon >= 0))
    throw new InputError(`horizon is ${shown(horizon)}. Give a whole number of dates, from 0 up.`);
  for (const [name, column] of Object.entries({ labelEnd, symbols })) {
    if (column && column.length !== dates.length)
      throw new InputError(`${name} has ${column.length ?? 'no'} values for ${dates.length} dates. Give one for each.`);
  }
}

/** The day after each row's label ends, `horizon` dates of its own stock later. The table cannot tell for its last rows. */
function endsBySymbol(day: Int32Array, symbolOf: (row: number) => unknown, horizon: number, never: number): Int32Array {
  const ends = new Int32Array(day.length);
  for (const rows of groupBy(range(0, day.length), symbolOf).values()) {
    const days = [...new Set(rows.map((row) => day[row]))];
    for (const row of rows) ends[row] = (days[countBelow(days, day[row]) + horizon] ?? never) + 1;
  }
  return ends;
}

/** A row may be learnt from on the first date after its label has ended. */
export function tableTimeline(rows: DatedRows): TableTimeline {
  checkRows(rows);
  const { dates, horizon = 0, symbols } = rows;
  const isNumbered = typeof dates[0] === 'number';
  const times = timesOf('dates', dates, isNumbered);
  const calendar = Float64Array.from(new Set(times)).sort();
  const givenDay = range(0, times.length).map((row) => countBelow(calendar, times[row]));
  const order = Int32Array.from(Array.from(givenDay.keys()).sort((a, b) => givenDay[a] - givenDay[b]));
  const day = order.map((row) => givenDay[row]);

  function labelEnds(): Int32Array {
    if (symbols && !rows.labelEnd) return endsBySymbol(day, (row) => symbols[order[row]], horizon, calendar.length);
    if (!rows.labelEnd) return day.map((start) => Math.min(start + horizon + 1, calendar.length));
    const ends = timesOf('labelEnd', rows.labelEnd, isNumbered);
    const early = ends.findIndex((end, row) => end < times[row]);
    if (early >= 0)
      throw new InputError(`labelEnd[${early}] is before dates[${early}]. A label ends on or after its row's date.`);
    return order.map((row) => {
      const next = countBelow(calendar, ends[row]);
      return calendar[next] === ends[row] ? next + 1 : next;
    });
  }
  return { calendar, day, labelEnd: labelEnds(), horizon, hasOutcome: () => true, order, isNumbered };
}

/** The calendar as results show it: ISO text, or the user's own numbers. */
export const shownDates = ({ calendar, isNumbered }: TableTimeline): (string | number)[] =>
  isNumbered ? Array.from(calendar) : formatTimes(calendar);
