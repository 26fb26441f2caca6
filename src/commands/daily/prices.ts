import { existsSync } from 'node:fs';
import type { ComputeOptions } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import { parseOptions } from '../../core/parse-options.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { someOf } from '../../core/words.ts';
import { isTicker } from '../../io/download/tickers.ts';
import { symbolOfFile } from '../../io/prices/symbol-names.ts';
import { lastTimeOf } from '../../live/universe-gaps.ts';
import { buildMarket, withinDates } from '../../market/build-market.ts';
import { type DataOptions, dataSchema } from '../../market/data-options.ts';
import type { Market, PriceHistory } from '../../market/market.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { rowsBetween } from '../../market/rows.ts';
import type { Study } from '../../study/schema.ts';
import { type GatheredPrices, type Gathering, gatherPrices, NO_PRICES } from '../inputs/gather-prices.ts';
import { gatherInputs, type MarketInputs } from '../inputs/load-market.ts';
import { furthestOf, symbolFinder, undatedKey } from './newer-prices.ts';

export interface DailyPriceOptions extends ComputeOptions, ProgressOptions {
  /** Files, folders or tickers. They replace the study's stocks of the same symbol, and choose which are shown. */
  readonly prices?: string | readonly string[];
  /** `to` is the last date to use. The reading options are for `prices`, where they differ from the study's. */
  readonly data?: ReadOptions & Pick<DataOptions, 'to' | 'offline' | 'source'>;
}

export interface DailyPrices extends Pick<MarketInputs, 'options' | 'extras' | 'warnings' | 'failures'> {
  /** They may go on past `asOf`. */
  readonly histories: readonly PriceHistory[];
  /** The symbols in `prices`, or else all. */
  readonly asked: ReadonlySet<string>;
  /** The symbols in the study's own prices, as far as they were read. */
  readonly own: ReadonlySet<string>;
  /** The time of the last bar that was asked about. */
  readonly asOf: number;
  /** The history that has that bar. */
  readonly latest: PriceHistory;
}

export const symbolsOf = (items: readonly { symbol: string }[]) => new Set(items.map(({ symbol }) => symbol));

/** The study's paths that still exist, and its tickers. */
function sourcesOf({ prices }: Study): string[] {
  return prices.flatMap((text) => (existsSync(text) ? text : text.split(',').filter((part) => isTicker(part))));
}

/** Trouble here only leaves the universe incomplete, which the caller reports. */
async function gatherRest(sources: string[], data: DataOptions, work: ComputeOptions & ProgressOptions) {
  if (sources.length === 0) return NO_PRICES;
  return gatherPrices(sources, parseOptions(dataSchema, data, 'data'), work).catch((error) => {
    work.signal?.throwIfAborted();
    return { ...NO_PRICES, warnings: [dataWarning('unreadable-prices', 'medium', error.message)] };
  });
}

/** A run, and where its prices are. */
export interface PricedRun {
  readonly study: Study;
  readonly record: { readonly stocks: readonly { readonly symbol: string }[] };
  /** Files, oldest first. Each stock in them replaces the study's own, unless that goes further. */
  readonly newerFiles?: readonly string[];
  readonly maxAge?: Gathering['maxAge'];
}

/** One file alone, since two downloads of a stock need not agree. It is read as the study's file of that stock was. */
export function readNewerFile({ data }: Study, path: string): Promise<GatheredPrices> {
  const keyOf = (name: string) => undatedKey(symbolOfFile(name));
  const [, own] = Object.entries(data.files ?? {}).find(([name]) => keyOf(name) === keyOf(path)) ?? [];
  return gatherPrices([path], { ...data, ...own }, { threads: 1 });
}

/** All the prices together, with a file such as AMD_2027-01-01.csv taken for the stock that it names. */
export function underSymbols<Prices extends GatheredPrices>(
  symbols: readonly string[],
  first: Prices,
  ...later: GatheredPrices[]
): Prices {
  const symbolOf = symbolFinder(symbols);
  const named = <Item extends { symbol: string }>(item: Item) => ({ ...item, symbol: symbolOf(item.symbol) });
  const parts = [first, ...later].map((part) => ({ ...part, finished: part.finished.map(named) }));
  const finished = furthestOf(parts.flatMap((part) => part.finished));
  const inUse = new Set(finished);
  const warnings = parts.flatMap((part) => {
    const replaced = symbolsOf(part.finished.filter((history) => !inUse.has(history)));
    return part.warnings.map(named).filter(({ symbol }) => !replaced.has(symbol));
  });
  return { ...first, finished, warnings };
}

/** The prices asked about, and the study's own for any other stock of `needed`, or for `all` its stocks. */
export async function loadDailyPrices(
  { study, record, newerFiles = [], maxAge }: PricedRun,
  needed: readonly string[] | 'all',
  { prices = [], data = {}, threads, executor, onProgress, signal }: DailyPriceOptions,
): Promise<DailyPrices> {
  const work = { threads, executor, onProgress, signal };
  const given = [prices].flat();
  const sources = sourcesOf(study);
  const main = [given, sources, newerFiles.slice(0, 1)].find(({ length }) => length > 0);
  if (!main)
    throw new InputError(`The study's prices are gone (${someOf(study.prices)}). Give \`prices\` for all its stocks.`);
  const ownData = { ...study.data, to: data.to, offline: data.offline ?? study.data.offline };
  const inputs = await gatherInputs(main, { ...ownData, ...data, ...work }, maxAge);
  const newer = [];
  for (const path of newerFiles) newer.push(await readNewerFile(study, path));
  const known = [...symbolsOf(record.stocks), ...(needed === 'all' ? [] : needed)];
  const first = underSymbols(known, inputs, ...newer);
  const asked = symbolsOf(first.finished);
  const isCovered = given.length === 0 || (needed !== 'all' && needed.every((symbol) => asked.has(symbol)));
  const others = isCovered ? [] : sources.filter((text) => !asked.has(text));
  const rest = underSymbols(known, await gatherRest(others, ownData, work));

  const lastTimes = first.finished.map((history) => lastTimeOf(withinDates(history, first.options)));
  const asOf = lastTimes.reduce((latest, time) => Math.max(latest, time), -Infinity);
  if (asOf === -Infinity) throw new InputError(`There are no prices up to ${data.to ?? 'today'}. Choose a later date.`);
  const isOfRest = ({ symbol }: { symbol: string }) => !asked.has(symbol);
  const own = main === sources ? underSymbols(known, inputs) : rest;
  return {
    options: first.options,
    extras: first.extras,
    histories: [...first.finished, ...rest.finished.filter(isOfRest)],
    warnings: [...first.warnings, ...rest.warnings.filter(isOfRest)],
    failures: [...first.failures, ...rest.failures],
    asked,
    own: new Set([...(main === sources ? [] : sources), ...symbolsOf(own.finished)]),
    asOf,
    latest: first.finished[lastTimes.indexOf(asOf)],
  };
}

/** The market of some of the stocks, up to the last bar asked about; none if they have no bar by then. */
export function marketOf(prices: DailyPrices, includes: (symbol: string) => boolean): Market | undefined {
  const histories = prices.histories
    .filter(({ symbol }) => includes(symbol))
    .map((history) => rowsBetween(history, -Infinity, prices.asOf + 1))
    .filter(({ time }) => time.length > 0);
  return histories.length > 0 ? buildMarket(histories, prices.options, prices.extras) : undefined;
}
