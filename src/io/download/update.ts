import { DAY, type PriceHistory } from '../../market/market.ts';
import { historyColumns, mapColumns, NO_EVENT, rowsBetween } from '../../market/rows.ts';
import { countBelow } from '../../numeric/arrays.ts';
import { DownloadError } from './request.ts';

const EARLIEST = Date.UTC(1900, 0, 1);
/** An update asks for this many cached bars again, to see whether they have been rewritten. */
const OVERLAP = 10;
/** Yahoo's adjusted closes wobble in their seventh digit from one request to the next. */
const WOBBLE = 1e-5;

export interface Update {
  readonly history: PriceHistory;
  readonly status: 'new' | 'updated' | 'rewritten';
}

const isSame = (a?: number, b?: number) => Object.is(a, b) || Math.abs(Number(a) / Number(b) - 1) < WOBBLE;

/** The cached rows followed by the recent ones, unless a split or a dividend has changed the scale between them. */
function extended(cached: PriceHistory, recent: PriceHistory): PriceHistory | undefined {
  const seam = countBelow(cached.time, recent.time[0]);
  const firstNew = countBelow(recent.time, cached.time[cached.time.length - 1] + 1);
  const meets = cached.time[seam] === recent.time[0] && firstNew > 0;
  const agrees = isSame(cached.close[seam], recent.close[0]) && isSame(cached.adjClose?.[seam], recent.adjClose?.[0]);
  const hasEvent = (['split', 'dividend'] as const).some((name) =>
    recent[name]?.subarray(firstNew).some((value) => value > 0 && value !== NO_EVENT[name]),
  );
  const gainsColumn = historyColumns.some((name) => recent[name] && !cached[name] && !(name in NO_EVENT));
  if (!meets || !agrees || hasEvent || gainsColumn) return undefined;
  if (recent.time[recent.time.length - 1] < cached.time[cached.time.length - 1]) return cached;
  return mapColumns(rowsBetween(cached, -Infinity, recent.time[0]), (older, name) => {
    const joined = new Float64Array(older.length + recent.time.length).fill(NO_EVENT[name] ?? NaN);
    joined.set(older);
    joined.set(recent[name] ?? [], older.length);
    return joined;
  });
}

/** Brings a history up to date with as little downloading as is safe. */
export async function updated(
  cached: PriceHistory | undefined,
  request: (since: number) => Promise<PriceHistory>,
): Promise<Update> {
  if (!cached?.time.length) return { history: await request(EARLIEST), status: 'new' };
  // A day early, because east of Greenwich a date begins before its UTC midnight.
  const since = cached.time[Math.max(0, cached.time.length - OVERLAP)] - DAY;
  const joined = extended(cached, await request(since));
  if (joined) return { history: joined, status: 'updated' };
  const history = await request(EARLIEST);
  if (history.time.length >= 0.9 * cached.time.length) return { history, status: 'rewritten' };
  throw new DownloadError(
    'bad-reply',
    `The service now has ${history.time.length} bars where the cache has ${cached.time.length}; the ticker may have ` +
      `passed to another company. "treecast fetch --full ${cached.symbol}" accepts the shorter history.`,
  );
}
