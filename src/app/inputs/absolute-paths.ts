import { resolve } from 'node:path';
import type { DataOptions } from '../../market/data-options.ts';
import type { Study } from '../../study/schema.ts';
import { namesTickers } from './gather-prices.ts';

/** Files and folders as absolute paths, counted from `folder`. Tickers stay as they are. */
function absolutePrices(prices: readonly string[], folder = '.'): string[] {
  return prices.map((text) => (namesTickers(text, folder) ? text : resolve(folder, text)));
}

/** The options with every path absolute, counted from `folder`, so that they hold wherever they are saved. */
export function absoluteDataPaths<Options extends DataOptions>(options: Options, folder = '.'): Options {
  const { series, sectors, ownColumns, membership } = options;
  return {
    ...options,
    ...(series && { series: absolutePrices(series, folder) }),
    ...(sectors && { sectors: resolve(folder, sectors) }),
    ...(ownColumns && { ownColumns: ownColumns.map((path) => resolve(folder, path)) }),
    ...(membership && { membership: resolve(folder, membership) }),
  };
}

/** A symbol or a ticker stays as it is; only what can be nothing but a path is made absolute. */
const looksLikePath = (text: string) => /[/\\]|\.(csv|tsv|txt|json|xlsx|parquet)$/i.test(text);

/** The study with every path absolute, counted from `folder`, so that it holds wherever it is saved. */
export function withAbsolutePaths(study: Study, folder = '.'): Study {
  const { benchmark } = study.trading;
  return {
    ...study,
    prices: absolutePrices(study.prices, folder),
    data: absoluteDataPaths(study.data, folder),
    trading:
      benchmark && looksLikePath(benchmark)
        ? { ...study.trading, benchmark: absolutePrices([benchmark], folder)[0] }
        : study.trading,
  };
}
