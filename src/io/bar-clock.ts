import { countBelow } from '../core/numeric/arrays.ts';
import { DAY, HOUR, isWeekend, startOfDay } from '../core/time.ts';
import { barLength } from '../market/calendar.ts';
import { exchangeOf, NEW_YORK } from '../market/exchanges.ts';
import type { PriceHistory } from '../market/market.ts';
import { intradayClock, lastDateOf, settlingTime } from './unfinished-bar.ts';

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
