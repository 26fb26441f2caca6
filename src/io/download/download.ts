import pLimit from 'p-limit';
import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { notice } from '../../core/notice.ts';
import { type ProgressOptions, stoppingTogether } from '../../core/progress.ts';
import { DAY, formatTime, HOUR, MINUTE } from '../../core/time.ts';
import { downloadSchema } from '../../market/data-options.ts';
import type { DataWarning } from '../../market/market.ts';
import { BarClock } from '../bar-clock.ts';
import { withoutUnfinishedBar } from '../unfinished-bar.ts';
import { type CacheEntry, readCache, type StoredEntry, writeCache } from './cache.ts';
import {
  DownloadError,
  type FailureReason,
  type HttpClient,
  openHttpClient,
  type Received,
  requestPrices,
} from './request.ts';
import { type Service, services } from './services.ts';
import { type Update, updated } from './update.ts';

const CONCURRENCY = 4;
const MAX_TICKERS = 20_000;
/** After this many such failures in a row, the service itself is at fault and is left alone. */
const FAILURES_TO_STOP = CONCURRENCY;
const SERVICE_FAULTS: readonly FailureReason[] = ['rate-limit', 'refused', 'unreachable'];

export const fetchSchema = z.strictObject({
  ...downloadSchema.shape,
  full: z.boolean().default(false).describe('Download the whole history again, whatever the cache holds'),
  maxAge: z.number().min(0).default(0).describe('Minutes for which a download counts as up to date'),
  timeout: z.number().positive().max(3600).default(30).describe('Seconds to wait for each reply'),
  retries: z.int().min(0).max(10).default(3).describe('Further attempts after a rate limit, timeout or server error'),
});

interface Settings extends z.output<typeof fetchSchema>, ProgressOptions {
  /** A download is out of date, whatever its age, once another bar has closed. */
  readonly expiresAtClose?: boolean;
}

export interface Download extends CacheEntry {
  /** `rewritten`: a split or dividend changed the past, so all of it came again. `cached`: nothing was downloaded. */
  readonly status: Update['status'] | 'cached';
}

export interface DownloadFailure {
  readonly symbol: string;
  readonly reason: FailureReason;
  readonly message: string;
  /** Older prices from the cache stand in. */
  readonly isCached: boolean;
}

export interface Downloads {
  readonly downloads: Download[];
  readonly failures: DownloadFailure[];
  readonly warnings: DataWarning[];
}

function ageOf({ downloadedAt, history }: CacheEntry): string {
  const age = Date.now() - downloadedAt;
  const [count, unit] = age < 2 * DAY ? [age / HOUR, 'hour'] : [age / DAY, 'day'];
  const ago = new Intl.RelativeTimeFormat('en').format(-Math.max(0, Math.round(count)), unit as 'hour' | 'day');
  return `Using cached prices to ${formatTime(history.time[history.time.length - 1])}, downloaded ${ago}`;
}

function isFresh({ history, downloadedAt }: CacheEntry, { maxAge, expiresAtClose }: Settings): boolean {
  if (Math.abs(Date.now() - downloadedAt) >= maxAge * MINUTE) return false;
  if (!expiresAtClose) return true;
  const [clock, last] = [new BarClock(history), history.time[history.time.length - 1]];
  return clock.isOvertaken(last, downloadedAt) || !clock.isOvertaken(last, Date.now());
}

/** What the cache has for a ticker: an entry, nothing, or a file that cannot be read. */
interface Lookup {
  readonly symbol: string;
  readonly entry?: StoredEntry;
  readonly damage?: unknown;
}

/** One batch of tickers from one service. */
class Downloader {
  readonly #settings: Settings;
  #service?: Service;
  #client?: Promise<HttpClient>;
  #faults: DownloadError[] = [];

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async get({ symbol, entry: stored, damage }: Lookup): Promise<Partial<Downloads>> {
    const { offline, full } = this.#settings;
    const warning = (code: string, message: string) => [notice(code, 'medium', message, { symbol, date: null })];
    const entry = full ? undefined : stored;
    const cached = entry && ({ history: entry.history, downloadedAt: entry.downloadedAt, status: 'cached' } as const);
    try {
      if (damage && !full) throw damage;
      if (cached && offline) return { downloads: [cached], warnings: warning('offline', ageOf(cached)) };
      if (offline) throw new DownloadError('cache', `Not in the cache. Run \`fetchPrices('${symbol}')\` when online.`);
      if (cached && isFresh(cached, this.#settings)) return { downloads: [cached] };
      return await this.#download(symbol, entry);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const { reason, message } = error;
      return {
        downloads: cached ? [cached] : [],
        failures: [{ symbol, reason, message, isCached: Boolean(cached) }],
        warnings: cached
          ? warning('download-failed', `${message} ${ageOf(cached)}`)
          : [notice('download-failed', 'high', `${message} Left out`, { symbol, date: null })],
      };
    }
  }

  async close(): Promise<void> {
    await (await this.#client)?.close();
  }

  async #download(symbol: string, cached?: StoredEntry): Promise<Partial<Downloads>> {
    const downloadedAt = Date.now();
    const update = await updated(cached, (since) => this.#request(symbol, since));
    const { history, warnings } = withoutUnfinishedBar(update.history, downloadedAt);
    if (history.time.length === 0) throw new DownloadError('unknown-ticker', 'It has no finished bar yet.');
    await writeCache(this.#settings.source, { history, downloadedAt });
    return {
      downloads: [{ history, downloadedAt, status: update.status }],
      warnings: [...update.warnings, ...warnings],
    };
  }

  async #request(symbol: string, since: number): Promise<Received> {
    if (this.#faults.length >= FAILURES_TO_STOP) throw this.#faults[0];
    this.#service ??= services[this.#settings.source]();
    this.#client ??= openHttpClient();
    const client = await this.#client;
    try {
      const received = await requestPrices(this.#service, symbol, since, { ...this.#settings, client });
      this.#faults = [];
      return received;
    } catch (error) {
      if (error instanceof DownloadError && SERVICE_FAULTS.includes(error.reason)) this.#faults.push(error);
      throw error;
    }
  }
}

/**
 * Uncached tickers go first, then those downloaded longest ago, so that repeated runs get through a list that is longer
 * than the service's allowance. The outcomes are in the order given.
 */
async function downloadEach(tickers: readonly string[], settings: Settings): Promise<Partial<Downloads>[]> {
  const limit = pLimit(CONCURRENCY);
  const lookups = await limit.map(tickers, (symbol): Promise<Lookup> => {
    settings.signal?.throwIfAborted();
    return readCache(settings.source, symbol).then(
      (entry) => ({ symbol, entry }),
      (damage) => ({ symbol, damage }),
    );
  });
  const oldestFirst = lookups.toSorted((a, b) => (a.entry?.downloadedAt ?? 0) - (b.entry?.downloadedAt ?? 0));
  const downloader = new Downloader(settings);
  const outcomes = new Map<string, Partial<Downloads>>();
  await limit
    .map(oldestFirst, async (lookup) => {
      settings.signal?.throwIfAborted();
      outcomes.set(lookup.symbol, await downloader.get(lookup));
      settings.onProgress?.({ stage: 'Downloading prices', done: outcomes.size, total: tickers.length });
    })
    .finally(() => downloader.close());
  return tickers.map((symbol) => outcomes.get(symbol) ?? {});
}

/** Each ticker's prices, through the cache. One that fails is reported and the rest go on, but a full disk stops all. */
export async function download(tickers: readonly string[], settings: Settings): Promise<Downloads> {
  const distinct = [...new Set(tickers)];
  if (distinct.length > MAX_TICKERS) throw new InputError(`At most ${MAX_TICKERS} tickers can be fetched at once.`);
  const outcomes = await stoppingTogether(settings.signal, (signal) => downloadEach(distinct, { ...settings, signal }));
  return {
    downloads: outcomes.flatMap(({ downloads = [] }) => downloads),
    failures: outcomes.flatMap(({ failures = [] }) => failures),
    warnings: outcomes.flatMap(({ warnings = [] }) => warnings),
  };
}

/** The error for failures that leave nothing to go on with: bad input only if the tickers themselves are at fault. */
export function failureError(failures: readonly DownloadFailure[]): Error {
  const lines = failures.slice(0, 5).map(({ symbol, message }) => `${symbol}: ${message}`);
  if (failures.length > lines.length) lines.push(`...and ${failures.length - lines.length} more.`);
  const isBadInput = failures.every(({ reason }) => reason === 'unknown-ticker' || reason === 'cache');
  return isBadInput ? new InputError(lines.join('\n')) : new Error(lines.join('\n'));
}
