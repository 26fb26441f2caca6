// When the bars that are still to come are expected.
import { countBelow } from '../core/numeric/arrays.ts';
import { quantiles } from '../core/numeric/statistics.ts';
import { DAY, isWeekend, startOfDay, YEAR } from '../core/time.ts';
import { barLength, isStampedAtStart, lastDateOf } from './calendar.ts';

/** Enough bars, or sessions, to show a market's habits. */
const RECENT_BARS = 10;
/** Enough to show a market's week, whatever one holiday or special session does. */
const RECENT_DAYS = 28;
const [SUNDAY, FRIDAY] = [0, 5];
const WEEK = 7 * DAY;
/** A monthly bar dated this late in its month stands for the month's end. */
const LATE_IN_MONTH = 25;

const weekdayOf = (time: number) => new Date(time).getUTCDay();
const usual = (values: Float64Array) => Math.round(quantiles(values, [0.5])[0]);

/** Whether a date, at midnight, is a holiday. */
type IsHoliday = (date: number) => boolean;

/** Tells the days of the market's week, as the bars up to a date show it. */
export function tradingWeek(time: Float64Array, lastDate: number): (date: number) => boolean {
  const counts = new Array<number>(7).fill(0);
  const days = barLength(time).lasts <= DAY ? RECENT_DAYS : 0;
  for (let date = lastDate; date > lastDate - days * DAY; date -= DAY)
    counts[weekdayOf(date)] += Number(time[countBelow(time, date)] < date + DAY);
  const isUsual = (weekday: number) => counts[weekday] >= Math.max(1, ...counts) / 2;
  // Where the week starts on Sunday, it may end on Thursday.
  const mayBeShut = (date: number) => isWeekend(date) || (weekdayOf(date) === FRIDAY && isUsual(SUNDAY));
  return (date) => !mayBeShut(date) || isUsual(weekdayOf(date));
}

function tradingDatesAfter(time: Float64Array, date: number, count: number, isHoliday?: IsHoliday): number[] {
  const isInWeek = tradingWeek(time, date);
  const dates: number[] = [];
  for (let next = date + DAY; dates.length < count; next += DAY)
    if (isInWeek(next) && !isHoliday?.(next)) dates.push(next);
  return dates;
}

/** The times of day of the bars in the fullest recent session, so that a half day or a lunch break misleads nothing. */
function sessionClocks(time: Float64Array): number[] {
  let fullest = time.subarray(0, 0);
  for (let end = time.length, sessions = 0; end > 0 && sessions < RECENT_BARS; sessions++) {
    const start = countBelow(time, startOfDay(time[end - 1]));
    if (end - start > fullest.length) fullest = time.subarray(start, end);
    end = start;
  }
  return Array.from(fullest, (stamp) => stamp - startOfDay(stamp));
}

function intradayEnds(time: Float64Array, last: number, count: number, isHoliday?: IsHoliday): number[] {
  const clocks = sessionClocks(time);
  const dates = [
    startOfDay(last),
    ...tradingDatesAfter(time, startOfDay(last), Math.ceil(count / clocks.length), isHoliday),
  ];
  const stamps = dates.flatMap((date) => clocks.map((clock) => date + clock));
  return stamps.filter((stamp) => stamp > last).slice(0, count);
}

function weeklyEnds(time: Float64Array, last: number, count: number): number[] {
  const step = WEEK * Math.round(barLength(time).spacing / WEEK);
  // A holiday may have moved the last stamp off its usual weekday.
  const stamp = last + (usual(time.slice(-RECENT_BARS).map(weekdayOf)) - weekdayOf(last)) * DAY;
  return Array.from({ length: count }, (_, i) => lastDateOf(stamp + (i + 1) * step, 'weekly'));
}

function monthlyEnds(time: Float64Array, last: number, count: number): number[] {
  const months = Math.round((12 * barLength(time).spacing) / YEAR);
  const dayOfMonth = usual(time.slice(-RECENT_BARS).map((stamp) => new Date(stamp).getUTCDate()));
  // Day 0 of a month is the last of the month before.
  const monthEnd = dayOfMonth >= LATE_IN_MONTH ? [1, 0] : [0, dayOfMonth];
  const [shift, day] = isStampedAtStart(time) ? [months, 0] : monthEnd;
  const [year, month] = [new Date(last).getUTCFullYear(), new Date(last).getUTCMonth()];
  return Array.from({ length: count }, (_, i) => Date.UTC(year, month + (i + 1) * months + shift, day));
}

const ENDS: Readonly<Record<string, typeof tradingDatesAfter>> = {
  intraday: intradayEnds,
  daily: tradingDatesAfter,
  weekly: weeklyEnds,
};

/** The last date of each of the `count` bars that follow this one or, for intraday bars, its stamp. */
export function futureBars(
  { time }: { readonly time: Float64Array },
  bar: number,
  count: number,
  isHoliday?: IsHoliday,
): number[] {
  const known = time.subarray(0, bar + 1);
  return (ENDS[barLength(known).name] ?? monthlyEnds)(known, time[bar], count, isHoliday);
}
