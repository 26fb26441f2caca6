import type * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { parseOptions } from '../core/parse-options.ts';
import type { ProgressOptions } from '../core/progress.ts';
import { type Downloads, download, fetchSchema } from '../io/download/download.ts';
import { toTicker } from '../io/download/tickers.ts';
import { checkPriceFolder, savePriceFolder } from '../io/price-folder.ts';

export type FetchOptions = z.input<typeof fetchSchema> &
  ProgressOptions & {
    /** A folder in which to save each ticker as a CSV file too. */
    readonly out?: string;
  };

/** Downloads daily prices into the cache, or brings them up to date. Tickers that fail are listed, not thrown. */
export async function fetchPrices(tickers: string | readonly string[], options: FetchOptions = {}): Promise<Downloads> {
  const { onProgress, signal, out, ...given } = options;
  const settings = parseOptions(fetchSchema, given, 'fetch');
  const symbols = [tickers].flat().flatMap((text) => text.split(',').filter(Boolean).map(toTicker));
  if (symbols.length === 0) throw new InputError('No tickers were given. Name some, like AAPL MSFT.');
  if (out) await checkPriceFolder(out, symbols);
  const fetched = await download(symbols, { ...settings, onProgress, signal });
  const histories = fetched.downloads.map(({ history }) => history);
  if (out) await savePriceFolder(out, histories, signal);
  return fetched;
}
