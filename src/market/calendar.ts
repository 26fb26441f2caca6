import { InputError } from '../core/input-error.ts';
import { countBelow, range } from '../core/numeric/arrays.ts';
import { DAY, formatTime } from '../core/time.ts';
import type { PriceHistory } from './market.ts';

/** With fewer bars than this, wide spacing may be only holes in daily prices. */
export const BARS_TO_TELL = 8;
/** Each length of bar: the least spacing that shows it, and the longest that one such bar can last. */
const LENGTHS = [
  { name: 'quarterly', spacing: 80 * DAY, lasts: 92 * DAY },
  { name: 'monthly', spacing: 25 * DAY, lasts: 31 * DAY },
  { name: 'weekly', spacing: 5 * DAY, lasts: 7 * DAY },
  { name: 'daily', spacing: 0.9 * DAY, lasts: DAY },
];
/** Enough spacings to tell, taken from the start so that later rows do not matter. */
const SAMPLE = 64;

type Dated = Pick<PriceHistory, 'symbol' | 'time'>;

interface BarLength {
  readonly name: string;
  readonly lasts: number;
  /** The usual time from one bar to the next, which is more than `lasts` for yearly or fortnightly bars. */
  readonly spacing: number;
}

export function barLength(time: Float64Array): BarLength {
  const spacings = time
    .subarray(1, SAMPLE)
    .map((at, i) => at - time[i])
    .sort();
  const spacing = spacings[spacings.length >> 2] ?? DAY;
  const length = LENGTHS.find((known) => spacing >= known.spacing);
  return { name: 'intraday', lasts: spacing, ...length, spacing };
}

const FRIDAY = 5;
const MONTHS_IN: Readonly<Record<string, number>> = { monthly: 1, quarterly: 3 };
/** After a week's first day: a Sunday, a Monday, or a Tuesday that follows a holiday. */
const DAYS_LEFT_IN_WEEK = [6, 6, 5];

/** The last date of the week, month or quarter that this stamp opens, on its first day or first trading day. Else NaN. */
function endOfPeriodOpenedBy(stamp: number, length: string): number {
  const date = new Date(stamp);
  if (length === 'weekly') return stamp + DAYS_LEFT_IN_WEEK[date.getUTCDay()] * DAY;
  return date.getUTCDate() <= 10 ? Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + MONTHS_IN[length], 0) : NaN;
}

/** The last trading date of one bar. With no other stamps to go by, only a Sunday, a Monday or a 1st opens a period. */
export function lastDateOf(stamp: number, length: string): number {
  const date = new Date(stamp);
  if (length === 'weekly') return date.getUTCDay() <= 1 ? stamp + (FRIDAY - date.getUTCDay()) * DAY : stamp;
  return (date.getUTCDate() === 1 && endOfPeriodOpenedBy(stamp, length)) || stamp;
}

/** Whether weekly or longer bars carry the date of their first day, as Yahoo's do, though their close is their last day's. */
export function isStampedAtStart(time: Float64Array): boolean {
  const { name } = barLength(time);
  if (name === 'daily' || name === 'intraday') return false;
  const sample = time.subarray(0, SAMPLE);
  return sample.filter((stamp) => !Number.isNaN(endOfPeriodOpenedBy(stamp, name))).length > 0.75 * sample.length;
}

/** The date by which each bar has closed: the end of its period if it is stamped at the start, and else its stamp. */
export function periodEnds(time: Float64Array): Float64Array {
  if (!isStampedAtStart(time)) return time;
  const { name } = barLength(time);
  return time.map((stamp, bar) =>
    Math.min(endOfPeriodOpenedBy(stamp, name) || stamp, (time[bar + 1] ?? Infinity) - DAY),
  );
}

/** Beside bars stamped at their end, those stamped at their start would show a close that is still to come. */
function checkStampsAgree(stocks: readonly Dated[]): void {
  const told = stocks.filter(({ time }) => time.length >= BARS_TO_TELL);
  const [early, late] = [true, false].map((atStart) => told.find(({ time }) => isStampedAtStart(time) === atStart));
  if (!early || !late) return;
  throw new InputError(
    `${early.symbol}'s bars are dated at the start of their period (${formatTime(early.time[1])}), but ${late.symbol}'s ` +
      `at its end (${formatTime(late.time[1])}). Date them all one way, or study them apart.`,
  );
}

/** A horizon counts bars, so one market has one length of bar. */
export function checkBarLengths(stocks: readonly Dated[]): void {
  const examples = new Map<string, string>();
  for (const { symbol, time } of stocks) {
    const { name } = barLength(time);
    if ((time.length >= BARS_TO_TELL || name === 'intraday') && !examples.has(name)) examples.set(name, symbol);
  }
  if (examples.size < 2) {
    checkStampsAgree(stocks);
    return;
  }
  const kinds = [...examples].map(([name, symbol]) => `${symbol} has ${name} bars`).join(' but ');
  throw new InputError(`${kinds}. Study one length of bar at a time, or give the slower prices with \`data.series\`.`);
}

/** Where each time stands in the calendar, which holds them all. */
export function daysOf(time: Float64Array, calendar: Float64Array): Int32Array {
  const days = new Int32Array(time.length);
  for (let bar = 0, day = 0; bar < time.length; bar++, day++) {
    if (calendar[day] !== time[bar]) day = countBelow(calendar, time[bar]);
    days[bar] = day;
  }
  return days;
}

/** Gives a stock's times with their days. One that misses no day takes views of the calendar's, which saves a fifth of its memory. */
export function calendarPlacer(calendar: Float64Array) {
  const allDays = range(0, calendar.length);
  return (time: Float64Array): { time: Float64Array; day: Int32Array } => {
    const start = countBelow(calendar, time[0]);
    const end = start + time.length;
    if (calendar[end - 1] !== time[time.length - 1]) return { time, day: daysOf(time, calendar) };
    return { time: calendar.subarray(start, end), day: allDays.subarray(start, end) };
  };
}

function endsWith(a: Float64Array, b: Float64Array): boolean {
  const offset = a.length - b.length;
  if (offset < 0) return false;
  for (let i = 0; i < b.length; i++) if (a[offset + i] !== b[i]) return false;
  return true;
}

function union(a: Float64Array, b: Float64Array): Float64Array {
  if (endsWith(a, b)) return a;
  if (endsWith(b, a)) return b;
  const merged = new Float64Array(a.length + b.length);
  let [count, i, j] = [0, 0, 0];
  while (i < a.length && j < b.length) {
    const next = Math.min(a[i], b[j]);
    merged[count++] = next;
    if (a[i] === next) i++;
    if (b[j] === next) j++;
  }
  const rest = i < a.length ? a.subarray(i) : b.subarray(j);
  merged.set(rest, count);
  return merged.subarray(0, count + rest.length);
}

/** Every time in any of the ascending lists, once. */
export function calendarOf(times: readonly Float64Array[]): Float64Array {
  if (times.length === 1) return times[0];
  const half = times.length >> 1;
  return union(calendarOf(times.slice(0, half)), calendarOf(times.slice(half)));
}
