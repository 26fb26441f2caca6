import { InputError } from './input-error.ts';

/**
 * Times are milliseconds since 1970 on the exchange's own clock, read as if it were UTC. A daily bar is midnight of its
 * local date, so no date depends on the machine's time zone.
 */
export const DAY = 86_400_000;
export const HOUR = DAY / 24;
export const MINUTE = HOUR / 60;
export const YEAR = 365.25 * DAY;

const TWO_DIGITS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, '0'));

export const startOfDay = (time: number): number => Math.floor(time / DAY) * DAY;

const hasClock = (time: number) => time !== startOfDay(time);

export function isIntraday(times: Float64Array): boolean {
  for (let i = 0; i < times.length; i++) if (hasClock(times[i])) return true;
  return false;
}

/** `2024-03-25`, or `2024-03-25T09:30:00` with the clock. `toISOString` takes several times as long. */
export function formatTime(time: number, withClock = hasClock(time)): string {
  const at = new Date(time);
  const date = `${at.getUTCFullYear()}-${TWO_DIGITS[at.getUTCMonth() + 1]}-${TWO_DIGITS[at.getUTCDate()]}`;
  if (!withClock) return date;
  return `${date}T${TWO_DIGITS[at.getUTCHours()]}:${TWO_DIGITS[at.getUTCMinutes()]}:${TWO_DIGITS[at.getUTCSeconds()]}`;
}

/** Each time as text, all with the clock or all without. */
export function formatTimes(times: Float64Array): string[] {
  const withClock = isIntraday(times);
  return Array.from(times, (time) => formatTime(time, withClock));
}

/** Reads what `formatTime` writes. */
export function parseIsoTime(text: string): number {
  const time = Date.parse(text.length > 10 ? `${text.replace(' ', 'T').replace(/Z$/, '')}Z` : text);
  // The round trip refuses 30 February, which Date would roll over into March.
  if (Number.isNaN(time) || formatTime(time, false) !== text.slice(0, 10)) {
    throw new InputError(`"${text}" is not a date. Write it as year-month-day, like 2012-01-31.`);
  }
  return time;
}

/** Years, quarters, months, weeks, trading days and calendar days. */
const CONVENTIONAL_PERIODS = [1, 4, 12, 52, 252, 365];
const CONVENTIONAL_WITHIN = 0.06;

/** Bars in a year, counted from the calendar, but 12 for months and 252 for trading days, as everyone else has it. */
export function periodsPerYear(calendar: Float64Array): number {
  const counted = ((calendar.length - 1) * YEAR) / (calendar[calendar.length - 1] - calendar[0]);
  return CONVENTIONAL_PERIODS.find((periods) => Math.abs(counted / periods - 1) < CONVENTIONAL_WITHIN) ?? counted;
}

export const isWeekend = (time: number): boolean => new Date(time).getUTCDay() % 6 === 0;
