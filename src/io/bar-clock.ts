import { countBelow, range } from '../core/numeric/arrays.ts';
import { DAY, HOUR, MINUTE, startOfDay } from '../core/time.ts';
import { barLength, lastDateOf } from '../market/calendar.ts';
import { AROUND_THE_CLOCK, type Exchange, exchangeOf, NEW_YORK } from '../market/exchanges.ts';
import { tradingWeek } from '../market/future-bars.ts';
import type { PriceHistory } from '../market/market.ts';
import { zoneClock } from '../market/zones.ts';
import { type HolidayTest, holidaysOf } from './holidays.ts';

/** The closing auction takes some minutes, and free quotes run up to 20 behind. Round-the-clock markets have neither. */
export const settlingTime = ({ closesAt }: Exchange): number => (closesAt < 24 ? HOUR / 2 : 0);

/** Puts a real moment on the clock that a history's intraday bars are stamped by. */
export function intradayClock({ isUtc, timeZone }: PriceHistory, exchange: Exchange): (moment: number) => number {
  return isUtc ? (moment) => moment : zoneClock(timeZone ?? exchange.timeZone);
}

/** Holidays fall next to each other only in some years. */
const HOLIDAY_CYCLE_DAYS = 3 * 366;
/** China's New Year is the longest, in trading days. A longer gap is a halt. */
const MAX_HOLIDAY_LENGTH = 7;
/** Vendors write a few false bars on holidays. With more, the prices are another exchange's. */
const MAX_HOLIDAYS_TRADED = 0.25;

const datesUpTo = (date: number, count: number) => Array.from(range(0, count), (back) => date - back * DAY);

type TimeZones = Readonly<Record<string, string>>;

/** Sets a stock's bars against real time: its exchange's hours, the week that its bars show and, if loaded, holidays. */
export class BarClock {
  readonly #time: Float64Array;
  readonly #length: ReturnType<typeof barLength>;
  readonly #exchange: Exchange;
  readonly #localTime: (moment: number) => number;
  readonly #onBarClock: (moment: number) => number;
  #isHoliday: HolidayTest | undefined;
  /** Where holidays are not known, how many trading days in a row may be holidays. */
  #maxHolidayLength = 0;

  constructor(history: PriceHistory, timeZones?: TimeZones) {
    this.#exchange = exchangeOf(history, timeZones) ?? NEW_YORK;
    this.#time = history.time;
    this.#length = barLength(history.time);
    this.#localTime = zoneClock(this.#exchange.timeZone);
    this.#onBarClock = intradayClock(history, this.#exchange);
  }

  /** A clock that also knows holidays: the exchange's if the recent bars keep them, or else how long they last. */
  static async withHolidays(history: PriceHistory, timeZones?: TimeZones): Promise<BarClock> {
    const clock = new BarClock(history, timeZones);
    if (clock.#length.lasts > DAY) return clock;
    const isHoliday = await holidaysOf(clock.#exchange);
    const lastDate = startOfDay(history.time[history.time.length - 1]);
    const isInWeek = tradingWeek(history.time, lastDate);
    const dates = datesUpTo(lastDate, HOLIDAY_CYCLE_DAYS).filter((date) => date >= history.time[0] && isInWeek(date));
    const holidays = isHoliday ? dates.filter(isHoliday) : [];
    const traded = holidays.filter((date) => clock.#hasBarOn(date));
    if (isHoliday && traded.length <= MAX_HOLIDAYS_TRADED * holidays.length) clock.#isHoliday = isHoliday;
    else {
      const hasHolidays = !isHoliday && clock.#exchange !== AROUND_THE_CLOCK;
      clock.#maxHolidayLength = Math.max(Number(hasHolidays), clock.#longestHoliday(dates));
    }
    return clock;
  }

  get isHoliday(): HolidayTest | undefined {
    return this.#isHoliday;
  }

  /** Whether `nextAfter` passes over holidays. */
  get knowsHolidays(): boolean {
    return this.#isHoliday !== undefined;
  }

  /** When the bar after this one is expected: its time or, for daily and longer bars, its first date. */
  nextAfter(stamp: number): number {
    const { name, lasts } = this.#length;
    if (name !== 'intraday') return this.#tradingDateAfter(lastDateOf(stamp, name));
    const firstOfDay = countBelow(this.#time, startOfDay(stamp));
    const endsSession = firstOfDay > 0 && stamp % DAY >= this.#time[firstOfDay - 1] % DAY;
    return endsSession ? this.#tradingDateAfter(startOfDay(stamp)) + (this.#time[firstOfDay] % DAY) : stamp + lasts;
  }

  /** Whether a later bar should have finished by this moment, unless there was a holiday that is not known. */
  isOvertaken(stamp: number, moment: number): boolean {
    const { name, lasts } = this.#length;
    return this.#hasEnded(lasts <= DAY ? this.nextAfter(stamp) : lastDateOf(stamp, name) + lasts, moment);
  }

  /** The first moment after `now`, to a minute, at which a bar after this one has finished. Absent if one has by now. */
  overtakenAt(stamp: number, now: number): number | undefined {
    if (this.isOvertaken(stamp, now)) return undefined;
    let [before, after] = [now, this.nextAfter(stamp) + 2 * (this.#length.lasts + 4 * DAY)];
    while (after - before > MINUTE) {
      const middle = (before + after) / 2;
      if (this.isOvertaken(stamp, middle)) after = middle;
      else before = middle;
    }
    return Math.ceil(after);
  }

  /** Whether more bars are missing by this moment than any holiday could explain. */
  isStale(stamp: number, moment: number): boolean {
    if (!this.isOvertaken(stamp, moment)) return false;
    let due = this.nextAfter(stamp);
    if (this.#maxHolidayLength === 0 || startOfDay(due) === startOfDay(stamp)) return true;
    const lastDate = startOfDay(stamp);
    for (let day = 0; day < this.#maxHolidayLength; day++)
      due = this.#tradingDateAfter(startOfDay(due), lastDate) + (due % DAY);
    return this.#hasEnded(due, moment);
  }

  /** Whether a signal made at this moment was in time: before the next session, or the end of the next intraday bar. */
  isInTime(stamp: number, moment: number): boolean {
    const { name } = this.#length;
    if (name === 'intraday') return !this.isOvertaken(stamp, moment);
    // The prices themselves know of holidays.
    const actual = name === 'daily' ? this.#time[countBelow(this.#time, stamp + 1)] : undefined;
    return this.#localTime(moment) <= (actual ?? this.nextAfter(stamp)) + this.#exchange.opensAt * HOUR;
  }

  /** Of the intraday bar at that time, or the session on that date. */
  #hasEnded(time: number, moment: number): boolean {
    if (this.#length.name === 'intraday') return this.#onBarClock(moment) > time + this.#length.lasts;
    return moment > time + this.#exchange.closesAt * HOUR + settlingTime(this.#exchange);
  }

  #hasBarOn(date: number): boolean {
    return this.#time[countBelow(this.#time, date)] < date + DAY;
  }

  #longestHoliday(dates: readonly number[]): number {
    const traded = dates.flatMap((date, i) => (this.#hasBarOn(date) ? i : []));
    const gaps = traded.slice(1).map((position, i) => position - traded[i] - 1);
    return Math.max(0, ...gaps.filter((gap) => gap <= MAX_HOLIDAY_LENGTH));
  }

  #tradingDateAfter(date: number, lastDate = date): number {
    const isInWeek = tradingWeek(this.#time, lastDate);
    let next = date + DAY;
    while (!isInWeek(next) || this.#isHoliday?.(next)) next += DAY;
    return next;
  }
}
