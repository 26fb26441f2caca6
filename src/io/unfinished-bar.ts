import { notice } from '../core/notice.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import { DAY, formatTime, HOUR, startOfDay } from '../core/time.ts';
import { barLength, lastDateOf } from '../market/calendar.ts';
import { type Exchange, exchangeOf, NEW_YORK } from '../market/exchanges.ts';
import type { DataWarning, PriceHistory } from '../market/market.ts';
import { rowsBetween } from '../market/rows.ts';
import { zoneClock } from '../market/zones.ts';
import { intradayClock, settlingTime } from './bar-clock.ts';

/** The moment at which an exchange closes on a date. */
function closingMoment({ timeZone, closesAt }: Exchange, date: number): number {
  const toLocal = zoneClock(timeZone);
  const noons = [0, 122, 244].map((days) => date + DAY / 2 + days * DAY);
  const offsets = noons.map((noon) => toLocal(noon) - noon);
  const summerShift = offsets[0] - Math.min(...offsets);
  return date + closesAt * HOUR - summerShift;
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
