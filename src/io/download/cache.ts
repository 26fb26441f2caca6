import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { DataFormat } from '../../core/codec.ts';
import { isWeekend } from '../../core/time.ts';
import type { PriceHistory } from '../../market/market.ts';
import { loadData, saveData } from '../models/data-file.ts';
import { undoSplits } from '../prices/yahoo-chart.ts';
import { DownloadError } from './request.ts';
import type { Source } from './services.ts';

const CACHE_FORMAT: DataFormat = { name: 'price cache', version: 2 };

export interface CacheEntry {
  readonly history: PriceHistory;
  /** Milliseconds since 1970. */
  readonly downloadedAt: number;
}

export interface StoredEntry extends CacheEntry {
  /** Some bars may be dated a day early, so an update must replace them all. */
  readonly hasDoubtfulDates?: boolean;
}

/** Version 1 held Yahoo's prices adjusted for splits, and dated a Monday's bar on Sunday if it was stamped at 23:00. */
function upgradeYahoo(data: unknown): StoredEntry {
  const { history, downloadedAt } = data as CacheEntry;
  return { history: undoSplits(history), downloadedAt, hasDoubtfulDates: history.time.some(isWeekend) };
}

function cacheFolder(): string {
  const { TREECAST_CACHE, XDG_CACHE_HOME } = process.env;
  return TREECAST_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'treecast');
}

/** The prefix keeps tickers such as CON and PRN from being devices on Windows. */
const pathOf = (source: Source, ticker: string) =>
  join(cacheFolder(), source, `daily-${encodeURIComponent(ticker)}.prices`);

export async function readCache(source: Source, ticker: string): Promise<StoredEntry | undefined> {
  const path = pathOf(source, ticker);
  if (!existsSync(path)) return undefined;
  const format = source === 'yahoo' ? { ...CACHE_FORMAT, upgrade: upgradeYahoo } : CACHE_FORMAT;
  return loadData<StoredEntry>(path, format).catch((error: Error) => {
    throw new DownloadError(
      'cache',
      `${error.message} To replace it, run \`fetchPrices('${ticker}', { full: true })\`.`,
    );
  });
}

/** An entry is one file that is replaced whole, so two processes need no lock: either one's version is complete. */
export async function writeCache(source: Source, entry: CacheEntry): Promise<void> {
  await saveData(pathOf(source, entry.history.symbol), CACHE_FORMAT, entry);
}
