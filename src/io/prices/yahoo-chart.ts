import { InputError } from '../../input/input-error.ts';
import type { PriceHistory } from '../../market/market.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { startOfDay } from '../../market/time.ts';
import { isTimeZone, zoneClock } from '../../market/zones.ts';
import { countBelow } from '../../numeric/arrays.ts';
import { quote, sheetOfRows, toCell } from '../tables/sheet.ts';
import type { PriceReading } from './build-history.ts';
import { readSheet } from './read-sheet.ts';
import { symbolOfFile } from './symbol-names.ts';

type Events = Record<string, { amount?: number; numerator?: number; denominator?: number } | null>;

/** Any part of a reply may be absent, and any cell null. */
interface Chart {
  error?: { code?: string; description?: string };
  result?: {
    meta?: { symbol?: unknown; currency?: unknown; exchangeTimezoneName?: unknown };
    timestamp?: unknown;
    indicators?: { quote?: Record<string, unknown[]>[]; adjclose?: { adjclose?: unknown[] }[] };
    events?: { dividends?: Events; splits?: Events };
  }[];
}

const HEADER = ['date', 'open', 'high', 'low', 'close', 'volume', 'adjClose'];
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

export const isYahooChart = (json: unknown): boolean => {
  const chart = (json as { chart?: Chart } | null)?.chart;
  return chart?.result !== undefined || chart?.error !== undefined;
};

/** Each event is keyed by the stamp of its bar. Where that bar is null, it moves to the next. */
function withEvents(history: PriceHistory, events: { dividends?: Events; splits?: Events }): PriceHistory {
  const { time, timeZone } = history;
  const toLocal = zoneClock(timeZone ?? 'UTC');
  const barOf = (stamp: string) =>
    /^-?\d{1,11}$/.test(stamp) ? countBelow(time, startOfDay(toLocal(Number(stamp) * 1000))) : time.length;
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

/** Reads a reply of Yahoo's chart service. A range with no bars gives no history. */
export function fromYahooChart(json: unknown, source = 'Yahoo', options: ReadOptions = {}): PriceReading {
  const chart = (json as { chart?: Chart } | null)?.chart;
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

  // Stamps from around 1970 are too small to be known as epochs by their size.
  const isoOf = (stamp: unknown) => (typeof stamp === 'number' ? new Date(stamp * 1000).toJSON() : null);
  const rows = stamps.map((stamp, i) => [isoOf(stamp), ...HEADER.slice(1).map((name) => cellAt(name, i))]);
  const zone = textOf(meta?.exchangeTimezoneName);
  const sheet = {
    ...sheetOfRows(source, rows),
    symbol: textOf(meta?.symbol),
    currency: textOf(meta?.currency),
    timeZone: zone && isTimeZone(zone) ? zone : undefined,
  };
  const series = [{ columns: Object.fromEntries(HEADER.map((field, column) => [field, column])) }];
  const { histories, warnings } = readSheet({ sheet, header: HEADER, start: 0, series }, symbolOfFile(source), {
    timeZone: sheet.timeZone ?? options.timeZone,
  });
  return { histories: histories.map((history) => (events ? withEvents(history, events) : history)), warnings };
}
