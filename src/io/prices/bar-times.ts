import { dataWarning } from '../../core/notice.ts';
import { DAY, HOUR, isIntraday, isWeekend, startOfDay } from '../../core/time.ts';
import { barLength, isStampedAtStart, periodEnds } from '../../market/calendar.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { zoneClock } from '../../market/zones.ts';
import { type NumberColumn, numberColumns } from './layouts/layout.ts';

// A day is an hour short when the clocks go forward, and sessions open at odd hours now and then.
const SHORTEST_DAY = 22 * HOUR;
// The earliest hour, in UTC, at which the next day has begun somewhere.
const EASTERN_MIDNIGHT = 10 * HOUR;
// A bar stamped 23:59:59 is closing its day, not opening the next.
const END_OF_DAY = 23.75 * HOUR;
const EVENING = 18 * HOUR;
const LATE_EVENING = 21 * HOUR;

/** Bars a day or more apart, whatever clock time they carry. The times are ascending. */
function isDailyOrLonger(times: Float64Array): boolean {
  let long = 0;
  let short = 0;
  for (let i = 1; i < times.length; i++) {
    const gap = times[i] - times[i - 1];
    if (gap >= SHORTEST_DAY) long++;
    else if (gap > 0) short++;
  }
  return long >= short;
}

const easternDay = (instant: number) => startOfDay(instant + DAY - EASTERN_MIDNIGHT);

/** When a day begins in Auckland, Sydney, Adelaide, Tokyo, Shanghai and Bangkok, in hours after midnight UTC. */
const EASTERN_MIDNIGHTS = [11, 12, 13, 13.5, 14, 14.5, 15, 16, 17].map((hours) => hours * HOUR);
const NOON = 12 * HOUR;

const clockOf = (time: number) => time - startOfDay(time);

/**
 * Riyadh, Cairo and Tel Aviv really do trade from Sunday to Thursday. An afternoon stamp belongs to the next day only
 * if it is midnight at the stock's exchange or, where that is unknown, somewhere in the east.
 */
function isAfternoon(times: Float64Array, exchangeZone?: string): boolean {
  const clocks = times.map(clockOf);
  if (clocks.some((clock) => clock >= EVENING)) return false;
  if (exchangeZone) return startOfDay(zoneClock(exchangeZone)(times[0])) <= startOfDay(times[0]);
  return clocks.every((clock) => clock === NOON) || !clocks.every((clock) => EASTERN_MIDNIGHTS.includes(clock));
}

/**
 * Sydney opens, and Tokyo's day begins, on the day before in UTC; currencies open on the evening before in New York.
 * That shows as bars on Sundays and none on Fridays.
 */
function isStampedDayBefore(times: Float64Array, isUtc: boolean): boolean {
  if (times.some((time) => clockOf(time) >= END_OF_DAY)) return false;
  if (!isUtc && times.some((time) => clockOf(time) < EVENING)) return false;
  const weekendsAsWritten = times.filter((time) => isWeekend(time)).length;
  const weekendsMovedOn = times.filter((time) => isWeekend(easternDay(time))).length;
  if (weekendsMovedOn * 2 < weekendsAsWritten) return true;
  // Where weekdays cannot tell, an hour at which no exchange closes can.
  const isLate = times.some((time) => clockOf(time) >= LATE_EVENING) && times.every((time) => clockOf(time) >= EVENING);
  return isUtc && isLate && weekendsMovedOn <= 1.2 * weekendsAsWritten;
}

/**
 * Ascending times on the exchange's clock as far as it is known, and only the date for daily and longer bars.
 * `isInferred` says that the dates were moved a day on from their stamps, on the evidence of the weekdays alone.
 */
export function barTimes(times: Float64Array, isUtc: boolean, timeZone?: string, exchangeZone?: string) {
  if (!isIntraday(times)) return { time: times, isUtc: false };
  const local = isUtc && timeZone ? times.map(zoneClock(timeZone)) : times;
  const staysUtc = isUtc && !timeZone;
  if (!isDailyOrLonger(times)) return { time: local, isUtc: staysUtc };
  const isInferred = local === times && !isAfternoon(times, exchangeZone) && isStampedDayBefore(times, isUtc);
  return { time: local.map(isInferred ? easternDay : startOfDay), isUtc: false, isInferred };
}

/** How a period's value takes in that of a later day. Any other column takes the day's. */
const COMBINE: Partial<Record<NumberColumn, (period: number, day: number) => number>> = {
  open: (period) => period,
  high: Math.max,
  low: Math.min,
  volume: (period, day) => period + day,
  split: (period, day) => (period === 1 ? day : period),
  dividend: (period, day) => period || day,
};

/**
 * Yahoo follows the current week or month with a row for its latest day. That is no bar of its own: it is dropped if
 * the period already has its close, and else becomes part of the period.
 */
export function withoutRepeatedPeriod<History extends PriceHistory & Partial<Record<NumberColumn, Float64Array>>>(
  history: History,
): { history: History; warnings?: DataWarning[] } {
  const { time, close } = history;
  const last = time.length - 1;
  const earlier = time.subarray(0, last);
  if (last < 3 || !isStampedAtStart(earlier) || time[last] > periodEnds(earlier)[last - 1]) return { history };
  const columns = numberColumns.flatMap((field) => {
    const values = history[field];
    if (!values) return [];
    const kept = values.slice(0, last);
    const combined = COMBINE[field]?.(values[last - 1], values[last]) ?? values[last];
    if (close[last] !== close[last - 1] && !Number.isNaN(combined)) kept[last - 1] = combined;
    return [[field, kept]];
  });
  const message = `This row falls within the ${barLength(earlier).name} bar before it, and was joined to that bar.`;
  const warnings = [dataWarning('repeated-period', 'low', message, history.symbol, time[last])];
  return { history: { ...history, time: earlier, ...Object.fromEntries(columns) }, warnings };
}
