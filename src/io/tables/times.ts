import { DAY } from '../../core/time.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { type Cell, cellText, nameIn } from './sheet.ts';

export type DateOrder = NonNullable<ReadOptions['dateOrder']>;

export const DATE_ORDERS: readonly DateOrder[] = ['dmy', 'mdy', 'ymd'];

const MAX_LENGTH = 80;
const FIRST_YEAR = 1700;
const LAST_YEAR = 2200;
const CENTURY_PIVOT = 50;

// How each month's name opens, without accents, in English, German, French, Spanish, Portuguese, Italian and Polish.
const MONTHS = [
  /^(jan|ene|gen|sty)/,
  /^(feb|fev|lut)/,
  /^(mar(?!di|tes)|mrz|maer)/,
  /^(apr|avr|abr|kwi)/,
  /^(may|mai|maj|mag)/,
  /^(jun|juin|giu|cze)/,
  /^(jul|juil|lug|lip)/,
  /^(aug|aou|ago|sie)/,
  /^(sep|set|wrz)/,
  /^(oct|okt|out|ott|paz)/,
  /^(nov|lis)/,
  /^(dec|dez|dic|gru)/,
];
const FILLER = /^(de|del|feira|of|at|st|nd|rd|th|er|r|年|月|日(星期.)?)$/;
const ISO_CLOCK = /[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?/y;
const ISO_DATE_LENGTH = 'yyyy-mm-dd'.length;
const HYPHEN = 45;
const ZERO = 48;
const NUMBERED = /^(\d+)[-./](\d+)[-./](\d+)$/;
const CLOCK =
  /^(\d\d?):(\d\d)(?::(\d\d)(?:[.,:]\d+)?)?\s*(?:([ap])\.?m\.?(?![a-z]))?(?:\s*(?:z|[a-z][\w/]+)?\s*(?:[+-]\d\d?:?(?:\d\d)?)?(?: \(.*\))?)$/i;
const CLOCK_START = /(?:T|[\s,_-]+|(?<=日))(?=\d\d?:\d\d)/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:[T ]?(\d\d)(\d\d)(\d\d)?(?:000)?Z?)?$/;

// Rarer ways to write the clock or the weekday: `16.00.00`, `08-PM`, `下午 4:00:00` and `2024-01-16,二`.
const RESPELLINGS: readonly [RegExp, string][] = [
  [/(?<=\d{4},? \d\d?)\.(\d\d)\.(\d\d)$/, ':$1:$2'],
  [/(?<= \d\d?)[ -]?([AP]M)$/i, ':00 $1'],
  [/(?:上午|午前|오전) ?([\d:]{4,8})$/, '$1 AM'],
  [/(?:下午|午後|오후) ?([\d:]{4,8})$/, '$1 PM'],
  [/,[一二三四五六日]$/, ''],
];

const MONTH_STARTS = Float64Array.from({ length: (LAST_YEAR - FIRST_YEAR + 1) * 12 + 1 }, (_, month) =>
  Date.UTC(FIRST_YEAR, month),
);

export const isInCalendar = (time: number): boolean =>
  time >= MONTH_STARTS[0] && time < MONTH_STARTS[MONTH_STARTS.length - 1];

/** NaN for a day that does not exist. */
export function calendarDay(year: number, month: number, day: number): number {
  if (!(year >= FIRST_YEAR && year <= LAST_YEAR && month >= 1 && month <= 12 && day >= 1)) return NaN;
  const monthIndex = (year - FIRST_YEAR) * 12 + month - 1;
  const time = MONTH_STARTS[monthIndex] + (day - 1) * DAY;
  return time < MONTH_STARTS[monthIndex + 1] ? time : NaN;
}

function clockTime(hours: number, minutes: number, seconds: number): number {
  const time = ((hours * 60 + minutes) * 60 + seconds) * 1000;
  return minutes < 60 && seconds < 60 && time <= DAY ? time : NaN;
}

/** Far below zero if either is no digit, which keeps the sums whole and makes no date. */
function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - ZERO;
  const ones = text.charCodeAt(at + 1) - ZERO;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : -10_000;
}

/** The time in ISO 8601 between two positions of the text, or NaN. */
export function readIsoTime(text: string, start: number, end: number): number {
  const dateEnd = start + ISO_DATE_LENGTH;
  if (end < dateEnd || text.charCodeAt(start + 4) !== HYPHEN || text.charCodeAt(start + 7) !== HYPHEN) return NaN;
  const year = 100 * twoDigits(text, start) + twoDigits(text, start + 2);
  const day = calendarDay(year, twoDigits(text, start + 5), twoDigits(text, start + 8));
  if (end === dateEnd) return day;
  ISO_CLOCK.lastIndex = dateEnd;
  if (!ISO_CLOCK.test(text) || ISO_CLOCK.lastIndex !== end) return NaN;
  return day + clockTime(twoDigits(text, start + 11), twoDigits(text, start + 14), twoDigits(text, start + 17));
}

function fullYear(digits: string): number {
  if (digits.length !== 2) return Number(digits);
  return Number(digits) + (Number(digits) < CENTURY_PIVOT ? 2000 : 1900);
}

const dayOf = (year: string, month: string | number, day: string | number) =>
  calendarDay(fullYear(year), Number(month), Number(day));

/** `Mar 20` may be a month of 2020 or a day of no year, which only the rest of the file can tell. */
export const isShortMonth = (text: string): boolean => /^\p{L}{3,4}\.?[ -]\d\d$/u.test(text);

function readNamedMonth(month: number, [first, second]: string[], isMonthFirst: boolean, order?: DateOrder): number {
  if (second === undefined) return first.length === 4 ? dayOf(first, month, 1) : NaN;
  if (first.length === 4) return dayOf(first, month, second);
  if (second.length === 4 || isMonthFirst) return dayOf(second, month, first);
  if (!order) return NaN;
  return order === 'ymd' ? dayOf(first, month, second) : dayOf(second, month, first);
}

function readNumbered([first, second, third]: string[], order?: DateOrder): number {
  if (second === undefined) return NaN;
  if (first.length === 4) return dayOf(first, second, third ?? 1);
  if (third === undefined) return second.length === 4 ? dayOf(second, first, 1) : NaN;
  if (order === 'ymd') return dayOf(first, second, third);
  if (order === 'dmy') return dayOf(third, second, first);
  return order === 'mdy' ? dayOf(third, first, second) : NaN;
}

function readDate(text: string, order?: DateOrder): number {
  const numbered = NUMBERED.exec(text);
  if (numbered) return readNumbered(numbered.slice(1), order);
  const compact = COMPACT.exec(text);
  if (compact) {
    const [year, month, day, hours, minutes, seconds] = compact.slice(1).map((part) => Number(part ?? 0));
    return calendarDay(year, month, day) + clockTime(hours, minutes, seconds);
  }
  // Two numbers around a point or a comma are a price, not a month.
  if (/^\d+[.,]\d+$|[^\p{L}\d\s.,/'-]/u.test(text)) return NaN;
  const numbers = text.match(/\d+/g);
  if (!numbers || numbers.length > 3) return NaN;
  const plain = text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const words = (plain.match(/\p{L}+/gu) ?? []).filter((word) => !FILLER.test(word));
  if (words.length === 0) return readNumbered(numbers, order);
  // Any word before the date is taken for the day of the week.
  const opensWithWord = /^\p{L}/u.test(text);
  if (words.length > (opensWithWord ? 2 : 1)) return NaN;
  if (numbers.length === 3) return opensWithWord && words.length === 1 ? readNumbered(numbers, order) : NaN;
  const name = words[words.length - 1];
  const month = MONTHS.findIndex((opening) => opening.test(name)) + 1;
  if (order && isShortMonth(text)) return dayOf(numbers[0], month, 1);
  return readNamedMonth(month, numbers, plain.lastIndexOf(name) < plain.search(/\d/), order);
}

/** Milliseconds since midnight in `09:30`, `4:00:00 PM` and the like. A zone after it changes nothing. */
export function parseClock(text: string): number {
  const [, hours, minutes, seconds = 0, half] = CLOCK.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  return clockTime(hour, Number(minutes), Number(seconds));
}

/** A date with or without a clock, as written. NaN if it is none, or if it needs an order and has none. */
export function parseTime(text: string, order?: DateOrder): number {
  if (text.length > MAX_LENGTH) return NaN;
  const iso = readIsoTime(text, 0, text.length);
  if (!Number.isNaN(iso)) return iso;
  const gap = text.includes(':') ? CLOCK_START.exec(text) : null;
  if (!gap) return readDate(text, order);
  return readDate(text.slice(0, gap.index), order) + parseClock(text.slice(gap.index + gap[0].length));
}

export const isMarkedUtc = (text: string): boolean => /(Z|UTC|GMT|[+-]00:?00|:\d\d\+00)$/.test(text);

/** The text of a cell that should hold a time, in its usual spelling and without a spreadsheet's guards. */
export function timeText(cell: Cell): string {
  const text = cellText(cell);
  if (/^[\d/.-]*$/.test(text)) return text;
  const bare = /^\w[ -~]*$/.test(text) ? text : nameIn(text);
  return RESPELLINGS.reduce((spelled, [rare, usual]) => spelled.replace(rare, usual), bare);
}

/** How far ahead of UTC a time such as `01:00-04:00` says that it is, in milliseconds. NaN if it does not say. */
export function offsetIn(text: string): number {
  const [, sign, hours, minutes = 0] = /:\d\d(?:\.\d+)? ?(?:GMT|UTC)?([+-])(\d\d):?(\d\d)?$/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * clockTime(Number(hours), Number(minutes), 0);
}
