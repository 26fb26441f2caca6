import pLimit from 'p-limit';
import * as z from 'zod';
import { type ProgressOptions, stoppingTogether } from '../../compute/progress.ts';
import { InputError } from '../../input/input-error.ts';
import { downloadSchema } from '../../market/data-options.ts';
import { DAY, type DataWarning, type PriceHistory } from '../../market/market.ts';
import { formatTime, HOUR, MINUTE } from '../../market/time.ts';
import { withoutUnfinishedBar } from '../unfinished-bar.ts';
import { type CacheEntry, readCache, writeCache } from './cache.ts';
import { DownloadError, type FailureReason, requestPrices } from './request.ts';
import { type Service, services } from './services.ts';
import { type Update, updated } from './update.ts';

const AT_ONCE = 4;
const MOST_TICKERS = 20_000;
/** After this many such failures in a row, the service itself is at fault and is left alone. */
const FAILURES_TO_STOP = AT_ONCE;
const SERVICE_FAULTS: readonly FailureReason[] = ['rate-limit', 'refused', 'unreachable'];

export const fetchSchema = z.strictObject({
  ...downloadSchema.shape,
  full: z.boolean().default(false).describe('Download the whole history again, whatever the cache holds'),
  maxAge: z.number().min(0).default(0).describe('Minutes for which a download counts as up to date'),
  timeout: z.number().positive().max(3600).default(30).describe('Seconds to wait for each reply'),
  retries: z.int().min(0).max(10).default(3).describe('Further attempts after a rate limit, timeout or server error'),
});

type Settings = z.output<typeof fetchSchema> & ProgressOptions;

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

/** One batch of tickers from one service. */
class Downloader {
  readonly #settings: Settings;
  #service?: Service;
  #faults: DownloadError[] = [];

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  async get(symbol: string): Promise<Partial<Downloads>> {
    const { source, offline, full, maxAge } = this.#settings;
    const warning = (message: string) => [{ symbol, date: null, message }];
    let cached: Download | undefined;
    try {
      const entry = full ? undefined : await readCache(source, symbol);
      cached = entry && { ...entry, status: 'cached' };
      if (cached && offline) return { downloads: [cached], warnings: warning(ageOf(cached)) };
      if (offline) throw new DownloadError('cache', `Not in the cache. Run "treecast fetch ${symbol}" when online.`);
      if (cached && Math.abs(Date.now() - cached.downloadedAt) < maxAge * MINUTE) return { downloads: [cached] };
      return await this.#download(symbol, cached?.history);
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      const { reason, message } = error;
      return {
        downloads: cached ? [cached] : [],
        failures: [{ symbol, reason, message, isCached: Boolean(cached) }],
        warnings: warning(`${message} ${cached ? ageOf(cached) : 'Left out'}`),
      };
    }
  }

  async #download(symbol: string, cached?: PriceHistory): Promise<Partial<Downloads>> {
    const downloadedAt = Date.now();
    const update = await updated(cached, (since) => this.#request(symbol, since));
    const { history, warnings } = withoutUnfinishedBar(update.history, downloadedAt);
    if (history.time.length === 0) throw new DownloadError('unknown-ticker', 'It has no finished bar yet.');
    await writeCache(this.#settings.source, { history, downloadedAt });
    return { downloads: [{ history, downloadedAt, status: update.status }], warnings };
  }

  async #request(symbol: string, since: number): Promise<PriceHistory> {
    if (this.#faults.length >= FAILURES_TO_STOP) throw this.#faults[0];
    this.#service ??= services[this.#settings.source]();
    try {
      const history = await requestPrices(this.#service, symbol, since, this.#settings);
      this.#faults = [];
      return history;
    } catch (error) {
      if (error instanceof DownloadError && SERVICE_FAULTS.includes(error.reason)) this.#faults.push(error);
      throw error;
    }
  }
}

function downloadEach(tickers: readonly string[], settings: Settings): Promise<Partial<Downloads>[]> {
  const downloader = new Downloader(settings);
  let done = 0;
  return pLimit(AT_ONCE).map(tickers, async (ticker) => {
    settings.signal?.throwIfAborted();
    const outcome = await downloader.get(ticker);
    settings.onProgress?.({ stage: 'Downloading prices', done: ++done, total: tickers.length });
    return outcome;
  });
}

/** Each ticker's prices, through the cache. One that fails is reported and the rest go on, but a full disk stops all. */
export async function download(tickers: readonly string[], settings: Settings): Promise<Downloads> {
  const distinct = [...new Set(tickers)];
  if (distinct.length > MOST_TICKERS) throw new InputError(`At most ${MOST_TICKERS} tickers can be fetched at once.`);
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
