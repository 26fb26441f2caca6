import type { ComputeOptions } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { parseOptions } from '../../core/parse-options.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { type DownloadFailure, failureError } from '../../io/download/download.ts';
import { readExtras } from '../../io/extras/read-extras.ts';
import { buildMarket, type MarketOptions } from '../../market/build-market.ts';
import { type DataOptions, dataSchema } from '../../market/data-options.ts';
import type { Extras } from '../../market/extras.ts';
import type { Market, Stock } from '../../market/market.ts';
import { styleOf } from '../../market/read-options.ts';
import { type DataSettings, type GatheredPrices, type Gathering, gatherPrices, NO_PRICES } from './gather-prices.ts';

export type LoadOptions = DataOptions & ComputeOptions & ProgressOptions;

export interface LoadedMarket extends Market {
  /** The tickers that could not be downloaded. Each is also among the warnings. */
  readonly failures: readonly DownloadFailure[];
}

/** A study without one of its inputs would be another study, so here a failed download is an error. */
async function gatherSeries(settings: DataSettings, work: Gathering): Promise<GatheredPrices> {
  if (settings.series.length === 0) return NO_PRICES;
  // Columns, sheet and time zone describe the stocks' files. Their zone, lent to a later market, would leak its close.
  const ownLayout = { ...settings, columns: undefined, sheet: undefined, timeZone: undefined };
  const series = await gatherPrices(settings.series, ownLayout, work);
  const missing = series.failures.filter(({ isCached }) => !isCached);
  if (missing.length > 0) throw failureError(missing);
  return series;
}

/** Everything that a market is built from. */
export interface MarketInputs extends GatheredPrices {
  readonly options: MarketOptions;
  readonly extras: Extras;
}

export async function gatherInputs(
  prices: string | readonly string[],
  options: LoadOptions,
  maxAge?: number,
): Promise<MarketInputs> {
  const { threads, executor, onProgress, signal, ...data } = options;
  const work = { threads, executor, onProgress, signal, maxAge };
  const settings = parseOptions(dataSchema, data, 'data');
  const { adjust, inferSplits, from, to, exchanges } = settings;
  const tables = await readExtras(settings);
  const stocks = await gatherPrices([prices].flat(), settings, work);
  const series = await gatherSeries(settings, work);
  return {
    ...stocks,
    options: { adjust, inferSplits, from, to, exchanges },
    extras: { ...tables, series: series.finished },
    warnings: [...stocks.warnings, ...series.warnings],
    failures: [...stocks.failures, ...series.failures],
  };
}

/**
 * Reads, downloads, cleans and adjusts any mix of files, folders and tickers.
 *
 * @example
 * const market = await loadMarket('prices/');
 * console.log(market.stocks.map(({ symbol }) => symbol));
 */
export async function loadMarket(prices: string | readonly string[], options: LoadOptions = {}): Promise<LoadedMarket> {
  const inputs = await gatherInputs(prices, options);
  const market = buildMarket(inputs.finished, inputs.options, inputs.extras);
  return { ...market, warnings: [...inputs.warnings, ...market.warnings], failures: inputs.failures };
}

/** The index that a `benchmark` option names: one of the market's stocks, or else a file or a ticker. */
export async function loadIndex(benchmark: string, market: Market, options: LoadOptions = {}): Promise<Stock> {
  const own = market.stocks.find(({ symbol }) => symbol === benchmark);
  if (own) return own;
  const { adjust, inferSplits, source, offline, timeZone, signal } = options;
  const reading = { adjust, inferSplits, source, offline, timeZone, signal, ...styleOf(options) };
  const { stocks } = await loadMarket(benchmark, reading);
  const current = stocks.filter(({ formerTicker }) => !formerTicker);
  if (current.length === 1) return current[0];
  throw new InputError(`The benchmark ${benchmark} holds ${stocks.length} symbols. Give a file with only one.`);
}
