import { dataWarning } from '../../core/notice.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import { DAY } from '../../core/time.ts';
import { calendarOf, daysOf } from '../../market/calendar.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { NO_EVENT, pickRows, valueColumns } from '../../market/rows.ts';
import type { StoredEntry } from './cache.ts';
import { DownloadError, type Received } from './request.ts';

const EARLIEST = Date.UTC(1900, 0, 1);
/** An update asks for this many cached bars again, to see whether they have been rewritten. */
const OVERLAP = 10;
/** Yahoo's adjusted closes vary in their seventh digit from one request to the next. */
const TOLERANCE = 1e-5;
const EVENTS = ['split', 'dividend'] as const;

export interface Update extends Received {
  readonly status: 'new' | 'updated' | 'rewritten';
}

const isSame = (a?: number, b?: number) => Object.is(a, b) || Math.abs(Number(a) / Number(b) - 1) < TOLERANCE;

/** The row with that time, or -1. */
function rowAt({ time }: PriceHistory, when: number): number {
  const row = countBelow(time, when);
  return time[row] === when ? row : -1;
}

/**
 * The cached bars that a reply lacks, with adjusted closes on the reply's scale. The scale comes from the nearest bar
 * before or after that both have. Where the closes differ on both of those, the prices were restated and the bar is void.
 */
function missingBars(cached: PriceHistory, fresh: PriceHistory): PriceHistory {
  const freshRows = Array.from(cached.time, (time) => rowAt(fresh, time));
  const shared = Int32Array.from(freshRows.keys()).filter((row) => freshRows[row] >= 0);
  const agrees = (row?: number) => row !== undefined && isSame(cached.close[row], fresh.close[freshRows[row]]);
  const missing = freshRows.flatMap((freshRow, row) => {
    const next = countBelow(shared, row);
    const anchor = freshRow < 0 ? [shared[next - 1], shared[next]].find(agrees) : undefined;
    if (anchor === undefined) return [];
    const [before, now] = [cached.adjClose?.[anchor], fresh.adjClose?.[freshRows[anchor]]];
    return [{ row, scale: isSame(before, now) ? 1 : Number(now) / Number(before) }];
  });
  const rows = missing.map(({ row }) => row);
  const bars = pickRows(cached, rows);
  return { ...bars, adjClose: bars.adjClose?.map((value, i) => value * missing[i].scale) };
}

/** A reply, with the bars and cells that it lacks taken from the cache. */
function filledFrom(cached: PriceHistory, { history: fresh, warnings }: Received): Received {
  const missing = missingBars(cached, fresh);
  const time = calendarOf([missing.time, fresh.time]);
  const [missingRows, freshRows] = [missing, fresh].map((part) => daysOf(part.time, time));
  const names = valueColumns.filter((name) => cached[name] || fresh[name]);
  const columns = names.map((name) => {
    const values = new Float64Array(time.length).fill(NO_EVENT[name] ?? NaN);
    for (const [i, value] of fresh[name]?.entries() ?? []) {
      const row = Number.isNaN(value) && name !== 'adjClose' ? rowAt(cached, fresh.time[i]) : -1;
      values[freshRows[i]] = isSame(cached.close[row], fresh.close[i]) ? (cached[name]?.[row] ?? value) : value;
    }
    for (const [i, value] of missing[name]?.entries() ?? []) {
      values[missingRows[i]] = value;
      // The reader moved a null bar's split or dividend to the next bar, where it would now count twice.
      const next = freshRows[countBelow(fresh.time, missing.time[i])];
      if (name in NO_EVENT && isSame(values[next], value)) values[next] = NO_EVENT[name] as number;
    }
    return [name, values];
  });
  const history = { ...fresh, time, ...Object.fromEntries(columns) };
  return { history, warnings: [...warnings, ...keptBarWarnings(missing, fresh.time[0])] };
}

function keptBarWarnings({ symbol, time }: PriceHistory, since: number): DataWarning[] {
  const kept = time.subarray(countBelow(time, since));
  if (kept.length === 0) return [];
  const bars = kept.length > 1 ? `this bar and ${kept.length - 1} more` : 'this bar';
  const message = `The reply lacks ${bars}; the cached prices are kept`;
  return [dataWarning('cached-bars-kept', 'low', message, symbol, kept[0])];
}

/** The cached rows with the recent ones, unless a split or a dividend has changed the scale between them. */
function extended(cached: PriceHistory, reply: Received): Received | undefined {
  const recent = reply.history;
  const first = recent.time.findIndex((time) => rowAt(cached, time) >= 0);
  const seam = rowAt(cached, recent.time[first]);
  const agrees = (['close', 'adjClose'] as const).every((name) => isSame(cached[name]?.[seam], recent[name]?.[first]));
  const gainsColumn = valueColumns.some((name) => recent[name] && !cached[name] && !(name in NO_EVENT));
  if (first < 0 || !agrees || gainsColumn) return undefined;
  const joined = filledFrom(cached, reply);
  const { history } = joined;
  const hasNewEvent = EVENTS.some((name) =>
    history[name]?.some(
      (value, row) =>
        value > 0 && value !== NO_EVENT[name] && !isSame(value, cached[name]?.[rowAt(cached, history.time[row])]),
    ),
  );
  return hasNewEvent ? undefined : joined;
}

/** Brings a history up to date with as little downloading as is safe. */
export async function updated(
  entry: StoredEntry | undefined,
  request: (since: number) => Promise<Received>,
): Promise<Update> {
  if (!entry?.history.time.length) return { ...(await request(EARLIEST)), status: 'new' };
  const { history: cached, hasDoubtfulDates } = entry;
  // A day early, because east of Greenwich a date begins before its UTC midnight.
  const since = cached.time[Math.max(0, cached.time.length - OVERLAP)] - DAY;
  const joined = !hasDoubtfulDates && extended(cached, await request(since));
  if (joined) return { ...joined, status: 'updated' };
  const whole = await request(EARLIEST);
  const { length } = whole.history.time;
  if (length < 0.9 * cached.time.length) {
    throw new DownloadError(
      'bad-reply',
      `The service now has ${length} bars where the cache has ${cached.time.length}; the ticker may have ` +
        `passed to another company. To accept the shorter history, run \`fetchPrices('${cached.symbol}', { full: true })\`.`,
    );
  }
  return { ...(hasDoubtfulDates ? whole : filledFrom(cached, whole)), status: 'rewritten' };
}
