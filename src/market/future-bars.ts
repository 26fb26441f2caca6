// When the bars that are still to come are expected. It knows each market's weekends, but not its holidays.
import { countBelow } from '../core/numeric/arrays.ts';
import { quantiles } from '../core/numeric/statistics.ts';
import { DAY, isWeekend, startOfDay, YEAR } from '../core/time.ts';
import { barLength, isStampedAtStart, lastDateOf } from './calendar.ts';

/** Enough bars, or sessions, to show a market's habits. */
const RECENT_BARS = 10;
const [SUNDAY, FRIDAY] = [0, 5];
const WEEK = 7 * DAY;
/** A monthly bar dated this late in its month stands for the month's end. */
const LATE_IN_MONTH = 25;

const weekdayOf = (time: number) => new Date(time).getUTCDay();
const usual = (values: Float64Array) => Math.round(quantiles(values, [0.5])[0]);

/** The next `count` trading dates, going by the weekdays on which the bars up to this date traded. */
export function tradingDatesAfter(time: Float64Array, date: number, count: number): number[] {
  const end = countBelow(time, date + DAY);
  const start = Math.min(end - RECENT_BARS, countBelow(time, date - WEEK));
  const recent = barLength(time).lasts <= DAY ? time.subarray(Math.max(0, start), end) : [];
  const traded = new Set(Array.from(recent, weekdayOf));
  // Where the week starts on Sunday, it may end on Thursday.
  const mayBeShut = (day: number) => isWeekend(day) || (weekdayOf(day) === FRIDAY && traded.has(SUNDAY));
  const dates: number[] = [];
  for (let next = date + DAY; dates.length < count; next += DAY) {
    if (!mayBeShut(next) || traded.has(weekdayOf(next))) dates.push(next);
  }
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

function intradayEnds(time: Float64Array, last: number, count: number): number[] {
  const clocks = sessionClocks(time);
  const dates = [startOfDay(last), ...tradingDatesAfter(time, startOfDay(last), Math.ceil(count / clocks.length))];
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
export function futureBars({ time }: { readonly time: Float64Array }, bar: number, count: number): number[] {
  const known = time.subarray(0, bar + 1);
  return (ENDS[barLength(known).name] ?? monthlyEnds)(known, time[bar], count);
}
