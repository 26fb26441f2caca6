import { InputError } from '../../core/input-error.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import { DAY, formatTime, HOUR, startOfDay } from '../../core/time.ts';
import { barLength } from '../../market/calendar.ts';
import type { PriceHistory } from '../../market/market.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { mapColumns } from '../../market/rows.ts';
import { isTimeZone, zoneClock } from '../../market/zones.ts';
import { quote, sheetOfRows, toCell } from '../tables/sheet.ts';
import type { PriceReading } from './layouts/layout.ts';
import { readSheet } from './read-sheet.ts';
import { symbolOfFile } from './symbol-names.ts';

type Events = Record<string, { amount?: number; numerator?: number; denominator?: number } | null>;

/** Any part of a reply may be absent, and any cell null. */
interface Chart {
  error?: { code?: string; description?: string };
  result?: {
    meta?: { symbol?: unknown; currency?: unknown; exchangeTimezoneName?: unknown; regularMarketTime?: unknown };
    timestamp?: number[];
    indicators?: { quote?: Record<string, unknown[]>[]; adjclose?: { adjclose?: unknown[] }[] };
    events?: { dividends?: Events; splits?: Events };
  }[];
}

const HEADER = ['date', 'open', 'high', 'low', 'close', 'volume', 'adjClose'];
/** A smaller split cannot be told from an ordinary day's move. */
const MIN_VISIBLE_SPLIT = 1.5;
const isStamp = (value: unknown): value is number => typeof value === 'number' && Math.abs(value) < 1e11;
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

export const chartIn = (json: unknown) => (json as { chart?: Chart } | null)?.chart;

export const isYahooChart = (json: unknown) =>
  chartIn(json)?.result !== undefined || chartIn(json)?.error !== undefined;

/**
 * Gives the local date of a stamp in seconds. Some daily bars that start at midnight are stamped at 22:00 or 23:00 the
 * evening before, by a wrong offset for summer time. The stamp of the latest trade means what it says.
 */
function dateReader(timeZone: string, isDaily: boolean, latestTrade: unknown): (stamp: number) => number {
  const toLocal = zoneClock(timeZone);
  return (stamp) => {
    const local = toLocal(stamp * 1000);
    const hour = (local - startOfDay(local)) / HOUR;
    const isEarly = isDaily && stamp !== latestTrade && (hour === 22 || hour === 23);
    return startOfDay(local) + (isEarly ? DAY : 0);
  };
}

/** Now and then Yahoo lists a split that it has not applied, so the close still jumps by about its ratio. */
function isUnapplied(split: number, move: number): boolean {
  const size = Math.abs(Math.log(split));
  return size >= Math.log(MIN_VISIBLE_SPLIT) && Math.abs(Math.log(move * split)) < size / 3;
}

/**
 * Yahoo restates prices, volumes and dividends in the shares of today. This gives them as quoted on the day: with F the
 * product of all later splits, prices and dividends are multiplied by F and volumes divided by it.
 */
export function undoSplits(history: PriceHistory): PriceHistory {
  const { close, split, adjClose = close } = history;
  if (!split) return history;
  const factors = new Float64Array(close.length).fill(1);
  for (let bar = close.length - 1; bar > 0; bar--) {
    factors[bar - 1] = factors[bar] * (isUnapplied(split[bar], close[bar] / close[bar - 1]) ? 1 : split[bar]);
  }
  if (factors.every((factor) => factor === 1)) return history;
  return mapColumns({ ...history, adjClose }, (values, name) => {
    if (name === 'time' || name === 'adjClose' || name === 'split') return values;
    return values.map((value, bar) => {
      if (factors[bar] === 1) return value;
      // Yahoo's prices have single precision, so digits past the seventh are noise.
      return name === 'volume' ? Math.round(value / factors[bar]) : Number((value * factors[bar]).toPrecision(7));
    });
  });
}

/** Each event is keyed by the stamp of its bar. Where that bar is null, it moves to the next. */
function withEvents(
  history: PriceHistory,
  events: { dividends?: Events; splits?: Events },
  dateOf: (stamp: number) => number,
): PriceHistory {
  const { time } = history;
  const barOf = (stamp: string) => (isStamp(Number(stamp)) ? countBelow(time, dateOf(Number(stamp))) : time.length);
  const split = new Float64Array(time.length).fill(1);
  const dividend = new Float64Array(time.length);
  for (const [stamp, event] of Object.entries(events.splits ?? {})) {
    const ratio = Number(event?.numerator) / Number(event?.denominator);
    if (ratio > 0 && ratio < Infinity) split[barOf(stamp)] *= ratio;
  }
  for (const [stamp, event] of Object.entries(events.dividends ?? {}))
    dividend[barOf(stamp)] += Number(event?.amount) || 0;
  return { ...history, split, dividend };
}

/** Reads a reply of Yahoo's chart service, with prices as quoted on the day. A range with no bars gives no history. */
export function fromYahooChart(json: unknown, source = 'Yahoo', options: ReadOptions = {}): PriceReading {
  const chart = chartIn(json);
  const result = chart?.result?.[0];
  if (!result) {
    const reason = chart?.error?.description ?? chart?.error?.code ?? 'no chart';
    throw new InputError(`${source}: the reply holds no prices, only ${quote(String(reason))}. Check the symbol.`);
  }
  const { meta, timestamp, indicators, events } = result;
  const columns = { ...indicators?.quote?.[0], adjClose: indicators?.adjclose?.[0]?.adjclose };
  const cellAt = (name: string, i: number) => toCell((columns as Record<string, unknown[] | undefined>)[name]?.[i]);
  const stamps = Array.isArray(timestamp) ? timestamp : [];
  if (!stamps.some((_, i) => cellAt('close', i) !== null)) return { histories: [], warnings: [] };

  const zone = textOf(meta?.exchangeTimezoneName);
  const timeZone = zone && isTimeZone(zone) ? zone : undefined;
  // The last row may repeat a day.
  const spaced = Float64Array.from(stamps.slice(0, Math.max(2, stamps.length - 1)), (stamp) => stamp * 1000);
  const isDaily = timeZone !== undefined && barLength(spaced).name !== 'intraday';
  const dateOf = dateReader(timeZone ?? options.timeZone ?? 'UTC', isDaily, meta?.regularMarketTime);
  // Stamps from around 1970 are too small to be known as epochs by their size.
  const isoOf = (stamp: number) => (isDaily ? formatTime(dateOf(stamp)) : new Date(stamp * 1000).toJSON());
  const rows = stamps.map((stamp, i) => [
    isStamp(stamp) ? isoOf(stamp) : null,
    ...HEADER.slice(1).map((name) => cellAt(name, i)),
  ]);
  const sheet = {
    ...sheetOfRows(source, rows),
    symbol: textOf(meta?.symbol),
    currency: textOf(meta?.currency),
    timeZone,
  };
  const series = [{ columns: Object.fromEntries(HEADER.map((field, column) => [field, column])) }];
  const { histories, warnings } = readSheet({ sheet, header: HEADER, start: 0, series }, symbolOfFile(source), {
    timeZone: sheet.timeZone ?? options.timeZone,
  });
  if (!events) return { histories, warnings };
  return { histories: histories.map((history) => undoSplits(withEvents(history, events, dateOf))), warnings };
}
