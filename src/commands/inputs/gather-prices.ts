import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type * as z from 'zod';
import type { ComputeOptions } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { type DownloadFailure, download, failureError, fetchSchema } from '../../io/download/download.ts';
import { isTicker, spellingOf } from '../../io/download/tickers.ts';
import { readSavedPrices } from '../../io/prices/read-prices.ts';
import { withoutUnfinishedBar } from '../../io/unfinished-bar.ts';
import type { dataSchema } from '../../market/data-options.ts';
import type { DataWarning, PriceHistory } from '../../market/market.ts';
import { readOptionsIn } from '../../market/read-options.ts';

/** Commands run one after another should not each ask the service again. */
const FRESH_MINUTES = 15;

export type DataSettings = z.output<typeof dataSchema>;

export interface Gathering extends ComputeOptions, ProgressOptions {
  /** The minutes for which a download counts as up to date. */
  readonly maxAge?: number;
}

export interface GatheredPrices {
  /** As the files and the cache have them. */
  readonly written: PriceHistory[];
  /** The same, less any unfinished last bar. */
  readonly finished: PriceHistory[];
  readonly warnings: DataWarning[];
  readonly failures: DownloadFailure[];
}

export const NO_PRICES: GatheredPrices = { written: [], finished: [], warnings: [], failures: [] };

/** A file or folder of that name wins over a ticker. */
export const namesTickers = (text: string, folder = '.') =>
  !existsSync(resolve(folder, text)) && text.split(',').every(isTicker);

function checkNotTicker(path: string): void {
  const capitals = path.toUpperCase();
  const spelling = spellingOf(capitals) ?? (isTicker(capitals) ? capitals : undefined);
  if (existsSync(path) || !spelling) return;
  throw new InputError(`${path}: no such file or folder. Check the path or, for a ticker, write ${spelling}.`);
}

/** Reads the files and folders among `prices`, and only then downloads the tickers, so a bad path fails at once. */
export async function gatherPrices(
  prices: readonly string[],
  settings: DataSettings,
  { maxAge = FRESH_MINUTES, ...work }: Gathering,
): Promise<GatheredPrices> {
  if (prices.length === 0) throw new InputError('No prices were given. Name files, folders or tickers.');
  const { source, offline, exchanges } = settings;
  const paths = prices.filter((text) => !namesTickers(text));
  const tickers = prices.filter((text) => namesTickers(text)).flatMap((text) => text.split(','));
  paths.forEach(checkNotTicker);
  const read =
    paths.length > 0
      ? await readSavedPrices(paths, { ...readOptionsIn(settings), ...work })
      : { histories: [], warnings: [], saved: new Map() };
  const fetched = await download(tickers, {
    ...fetchSchema.parse({ source, offline, maxAge }),
    expiresAtClose: true,
    ...work,
  });
  const downloaded = fetched.downloads.map(({ history }) => history);
  if (paths.length === 0 && downloaded.length === 0) throw failureError(fetched.failures);
  const trimmed = read.histories.map((history) =>
    withoutUnfinishedBar(history, read.saved.get(history.symbol), exchanges),
  );
  return {
    written: [...read.histories, ...downloaded],
    finished: [...trimmed.map(({ history }) => history), ...downloaded],
    warnings: [...fetched.warnings, ...read.warnings, ...trimmed.flatMap(({ warnings }) => warnings)],
    failures: fetched.failures,
  };
}
