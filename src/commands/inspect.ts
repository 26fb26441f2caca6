import { InputError } from '../core/input-error.ts';
import { dataWarning } from '../core/notice.ts';
import { formatTime, isIntraday } from '../core/time.ts';
import { buildMarket, withinDates } from '../market/build-market.ts';
import { cleanHistory } from '../market/clean/clean-history.ts';
import type { DataWarning, PriceHistory } from '../market/market.ts';
import { instantOf } from '../market/zones.ts';
import { gatherInputs, type LoadOptions, type MarketInputs } from './inputs/load-market.ts';

const FIELDS = ['open', 'high', 'low', 'close', 'adjClose', 'volume'] as const;

/** A row as it was written, with the fields that it has. */
type InspectedBar = { readonly date: string } & Partial<Record<(typeof FIELDS)[number], number>>;

export interface InspectedSymbol {
  readonly symbol: string;
  /** The distinct rows that have a date and a close. */
  readonly bars: number;
  readonly first: InspectedBar;
  readonly last: InspectedBar;
}

export interface Inspection {
  readonly symbols: readonly InspectedSymbol[];
  readonly warnings: readonly DataWarning[];
}

function describe(history: PriceHistory, options: LoadOptions): InspectedSymbol {
  const { symbol, time, isUtc, timeZone } = history;
  const withClock = isIntraday(time);
  const dateOf = (at: number) => {
    // A source that states its own zone wrote epochs, which the reader has since moved onto that zone's clock.
    if (withClock && timeZone && !options.timeZone) return `${formatTime(instantOf(at, timeZone), true)}Z`;
    return formatTime(at, withClock) + (withClock && isUtc ? 'Z' : '');
  };
  const barAt = (row: number): InspectedBar => ({
    date: dateOf(time[row]),
    ...Object.fromEntries(
      FIELDS.map((field) => [field, history[field]?.[row]]).filter(([, value]) => Number.isFinite(value)),
    ),
  });
  const bars = time.reduce((count, at, row) => (at === time[row - 1] ? count : count + 1), 0);
  return { symbol, bars, first: barAt(0), last: barAt(time.length - 1) };
}

/** Prices that cannot form one market are still worth a look, so the reason is kept beside what cleaning found. */
function decisions({ finished, options, extras }: MarketInputs) {
  try {
    const market = buildMarket(finished, options, extras);
    return { market, warnings: market.warnings };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const cleaning = { adjust: true, inferSplits: options.inferSplits };
    const warnings = finished.flatMap((history) => cleanHistory(withinDates(history, options), cleaning).warnings);
    return { obstacle: error.message, warnings };
  }
}

/** An inspection, with the market or else the obstacle to one. */
export function inspectInputs(inputs: MarketInputs, options: LoadOptions) {
  const shown = inputs.written.map((history) => withinDates(history, options)).filter(({ time }) => time.length > 0);
  const decided = decisions(inputs);
  const symbols = shown.map((history) => describe(history, options));
  return { ...decided, symbols, warnings: [...inputs.warnings, ...decided.warnings] };
}

/** What was read, before any adjustment or repair, and every decision that cleaning takes about it. */
export async function inspectPrices(
  prices: string | readonly string[],
  options: LoadOptions = {},
): Promise<Inspection> {
  const { symbols, warnings, obstacle } = inspectInputs(await gatherInputs(prices, options), options);
  const stop = obstacle ? [dataWarning('unusable-market', 'medium', `A study would stop here: ${obstacle}`)] : [];
  return { symbols, warnings: [...stop, ...warnings] };
}
