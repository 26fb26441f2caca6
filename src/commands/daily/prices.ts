import { existsSync } from 'node:fs';
import type { ComputeOptions } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import { parseOptions } from '../../core/parse-options.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { someOf } from '../../core/words.ts';
import { isTicker } from '../../io/download/tickers.ts';
import { lastTimeOf } from '../../live/universe-gaps.ts';
import { buildMarket, withinDates } from '../../market/build-market.ts';
import { type DataOptions, dataSchema } from '../../market/data-options.ts';
import type { Market, PriceHistory } from '../../market/market.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { rowsBetween } from '../../market/rows.ts';
import type { Study } from '../../study/schema.ts';
import { gatherPrices, NO_PRICES } from '../inputs/gather-prices.ts';
import { gatherInputs, type MarketInputs } from '../inputs/load-market.ts';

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

/** The prices asked about, and the study's own for any other stock of `needed`, or for `all` its stocks. */
export async function loadDailyPrices(
  study: Study,
  needed: readonly string[] | 'all',
  { prices = [], data = {}, threads, executor, onProgress, signal }: DailyPriceOptions,
): Promise<DailyPrices> {
  const work = { threads, executor, onProgress, signal };
  const given = [prices].flat();
  const sources = sourcesOf(study);
  if (given.length + sources.length === 0)
    throw new InputError(`The study's prices are gone (${someOf(study.prices)}). Name new ones after the run folder.`);
  const ownData = { ...study.data, to: data.to, offline: data.offline ?? study.data.offline };
  const first = await gatherInputs(given.length > 0 ? given : sources, { ...ownData, ...data, ...work });
  const asked = symbolsOf(first.finished);
  const isCovered = given.length === 0 || (needed !== 'all' && needed.every((symbol) => asked.has(symbol)));
  const rest = await gatherRest(isCovered ? [] : sources.filter((text) => !asked.has(text)), ownData, work);

  const lastTimes = first.finished.map((history) => lastTimeOf(withinDates(history, first.options)));
  const asOf = lastTimes.reduce((latest, time) => Math.max(latest, time), -Infinity);
  if (asOf === -Infinity) throw new InputError(`There are no prices up to ${data.to ?? 'today'}. Choose a later date.`);
  const isOfRest = ({ symbol }: { symbol: string }) => !asked.has(symbol);
  return {
    options: first.options,
    extras: first.extras,
    histories: [...first.finished, ...rest.finished.filter(isOfRest)],
    warnings: [...first.warnings, ...rest.warnings.filter(isOfRest)],
    failures: [...first.failures, ...rest.failures],
    asked,
    own: given.length > 0 ? new Set([...sources, ...symbolsOf(rest.finished)]) : asked,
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
