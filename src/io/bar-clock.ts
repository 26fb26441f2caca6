import { notice } from '../core/notice.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import { DAY, formatTime, HOUR, isWeekend, startOfDay } from '../core/time.ts';
import { barLength, lastDateOf } from '../market/calendar.ts';
import { type Exchange, exchangeOf, NEW_YORK } from '../market/exchanges.ts';
import type { DataWarning, PriceHistory } from '../market/market.ts';
import { rowsBetween } from '../market/rows.ts';
import { zoneClock } from '../market/zones.ts';

/** The closing auction takes some minutes, and free quotes run up to 20 behind. Round-the-clock markets have neither. */
const settlingTime = ({ closesAt }: Exchange): number => (closesAt < 24 ? HOUR / 2 : 0);

/** The moment at which an exchange closes on a date. */
function closingMoment({ timeZone, closesAt }: Exchange, date: number): number {
  const toLocal = zoneClock(timeZone);
  const noons = [0, 122, 244].map((days) => date + DAY / 2 + days * DAY);
  const offsets = noons.map((noon) => toLocal(noon) - noon);
  const summerShift = offsets[0] - Math.min(...offsets);
  return date + closesAt * HOUR - summerShift;
}

/** Puts a real moment on the clock that a history's intraday bars are stamped by. */
function intradayClock({ isUtc, timeZone }: PriceHistory, exchange: Exchange): (moment: number) => number {
  return isUtc ? (moment) => moment : zoneClock(timeZone ?? exchange.timeZone);
}

/** A stamp may be its bar's start, so the bar's length must pass, unless the close cuts it short. */
function intradayCutOff(history: PriceHistory, exchange: Exchange, savedAt: number): number {
  const { time, isUtc } = history;
  const last = time[time.length - 1];
  if (Math.abs(savedAt - last) > 2 * DAY) return Infinity;
  const { lasts } = barLength(time);
  const onClock = intradayClock(history, exchange);
  const now = onClock(savedAt);
  const closing = onClock(closingMoment(exchange, startOfDay(last)));
  const hasClosed = !isUtc && last <= closing && closing <= now;
  // A stamp well past that moment is on another clock, or invented.
  return hasClosed || last > now + lasts ? Infinity : now - lasts + 1;
}

function dailyCutOff({ time }: PriceHistory, exchange: Exchange, savedAt: number): number {
  const last = time[time.length - 1];
  const lastDate = lastDateOf(last, barLength(time).name);
  // Dates well past that moment are invented ones, as in a simulation.
  const isRecent = last < savedAt + DAY && savedAt < lastDate + 2 * DAY;
  return isRecent && savedAt < closingMoment(exchange, lastDate) + settlingTime(exchange) ? last : Infinity;
}

/** Leaves out a last bar that was still trading at the moment `savedAt`, when the prices were taken. */
export function withoutUnfinishedBar(
  history: PriceHistory,
  savedAt: number,
  timeZones?: Readonly<Record<string, string>>,
): { history: PriceHistory; warnings: DataWarning[] } {
  const { symbol, time } = history;
  const exchange = exchangeOf(history, timeZones) ?? NEW_YORK;
  const cutOff = barLength(time).name === 'intraday' ? intradayCutOff : dailyCutOff;
  const end = cutOff(history, exchange, savedAt);
  const unfinished = time.at(countBelow(time, end));
  if (unfinished === undefined) return { history, warnings: [] };
  const message = `This bar was taken before its close was final (${history.isUtc ? 'UTC' : exchange.timeZone}); it is left out as unfinished`;
  return {
    history: rowsBetween(history, -Infinity, end),
    warnings: [notice('unfinished-bar', 'low', message, { symbol, date: formatTime(unfinished) })],
  };
}

const DEFAULT_SESSION_HOURS = 6.5;
/** Enough daily bars to show whether a market trades at weekends. */
const RECENT_BARS = 10;
const [SUNDAY, FRIDAY] = [0, 5];

const weekdayOf = (time: number) => new Date(time).getUTCDay();

/** Sets a stock's bars against real time. It knows weekends and closing hours, but not holidays. */
export class BarClock {
  readonly #time: Float64Array;
  readonly #length: ReturnType<typeof barLength>;
  readonly #opensAt: number;
  readonly #finalAt: number;
  readonly #onBarClock: (moment: number) => number;

  constructor(history: PriceHistory, timeZones?: Readonly<Record<string, string>>) {
    const exchange = exchangeOf(history, timeZones) ?? NEW_YORK;
    this.#time = history.time;
    this.#length = barLength(history.time);
    this.#opensAt = (exchange.closesAt - (exchange.sessionHours ?? DEFAULT_SESSION_HOURS)) * HOUR;
    this.#finalAt = exchange.closesAt * HOUR + settlingTime(exchange);
    this.#onBarClock = intradayClock(history, exchange);
  }

  /** When the bar after this one is expected: its time or, for daily and longer bars, its first date. */
  nextAfter(stamp: number): number {
    const { name, lasts } = this.#length;
    if (name !== 'intraday') return this.#tradingDateAfter(lastDateOf(stamp, name));
    const firstOfDay = countBelow(this.#time, startOfDay(stamp));
    const endsSession = firstOfDay > 0 && stamp % DAY >= this.#time[firstOfDay - 1] % DAY;
    return endsSession ? this.#tradingDateAfter(startOfDay(stamp)) + (this.#time[firstOfDay] % DAY) : stamp + lasts;
  }

  /** Whether a later bar should have finished by this moment. */
  isOvertaken(stamp: number, moment: number): boolean {
    const { name, lasts } = this.#length;
    if (name === 'intraday') return this.#onBarClock(moment) > this.nextAfter(stamp) + lasts;
    const lastDate = name === 'daily' ? this.nextAfter(stamp) : lastDateOf(stamp, name) + lasts;
    return moment > lastDate + this.#finalAt;
  }

  /** Whether a signal made at this moment was in time: before the next session, or the end of the next intraday bar. */
  isInTime(stamp: number, moment: number): boolean {
    const { name } = this.#length;
    if (name === 'intraday') return !this.isOvertaken(stamp, moment);
    // The prices themselves know of holidays.
    const actual = name === 'daily' ? this.#time[countBelow(this.#time, stamp + 1)] : undefined;
    return moment <= (actual ?? this.nextAfter(stamp)) + this.#opensAt;
  }

  #tradingDateAfter(date: number): number {
    const end = countBelow(this.#time, date + DAY);
    const start = Math.min(end - RECENT_BARS, countBelow(this.#time, date - 7 * DAY));
    const recent = this.#length.lasts <= DAY ? this.#time.subarray(Math.max(0, start), end) : [];
    const traded = new Set(Array.from(recent, weekdayOf));
    // Where the week starts on Sunday, it may end on Thursday.
    const mayBeShut = (day: number) => isWeekend(day) || (weekdayOf(day) === FRIDAY && traded.has(SUNDAY));
    let next = date + DAY;
    while (mayBeShut(next) && !traded.has(weekdayOf(next))) next += DAY;
    return next;
  }
}
