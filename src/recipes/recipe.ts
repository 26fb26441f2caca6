import type * as z from 'zod';
import type { Executor } from '../core/executor.ts';
import type { Notice } from '../core/notice.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import type { ProgressOptions } from '../core/progress.ts';
import { formatTime, formatTimes, parseIsoTime } from '../core/time.ts';
import { buildMarket, type MarketOptions } from '../market/build-market.ts';
import type { Extras } from '../market/extras.ts';
import type { Market, PriceHistory } from '../market/market.ts';
import type { Format, MaybeNumber, Section } from '../report/document.ts';
import type { StudyConfig } from '../study/schema.ts';

/** Prices as they were read, since a recipe may want them both adjusted and as quoted. */
export interface RecipeInputs {
  readonly histories: readonly PriceHistory[];
  readonly options?: MarketOptions;
  readonly extras?: Extras;
}

export function marketOf({ histories, options, extras }: RecipeInputs, changes: MarketOptions = {}): Market {
  return buildMarket(histories, { ...options, ...changes }, extras);
}

export function onlySymbols(inputs: RecipeInputs, symbols: readonly string[]): RecipeInputs {
  return { ...inputs, histories: inputs.histories.filter(({ symbol }) => symbols.includes(symbol)) };
}

export interface RecipeContext extends ProgressOptions {
  readonly executor: Executor;
  readonly seed: number;
}

/** One result of a document, beside ours. What does not exist is null or NaN. */
export interface RecipeFigure {
  readonly name: string;
  readonly printed: MaybeNumber;
  readonly asPublished: MaybeNumber;
  readonly asTradable: MaybeNumber;
  /** What a naive rule scores on the tradable test. */
  readonly baseline: MaybeNumber;
  /** That rule, in a few words. */
  readonly baselineName?: string;
  /** Its published result uses nothing that a trader lacked, though others of the recipe do. */
  readonly isClean?: boolean;
  /** Default: `percent`. */
  readonly format?: Format;
}

/** A forecast of the tradable variant's main model: a chance of a rise, a score or a price. */
export interface DatedForecast {
  /** The bar whose close it was made at. */
  readonly date: string;
  readonly symbol: string;
  readonly forecast: number;
}

export interface RecipeOutput {
  /** The first is the headline, and has both results. */
  readonly figures: readonly RecipeFigure[];
  /** Why the two results differ, a sentence or two each. */
  readonly differences: readonly string[];
  /** What the published variant knows that a trader could not. Empty if nothing. */
  readonly leaks: readonly string[];
  /** What was decided for the user, or left out for want of data. */
  readonly notices?: readonly Notice[];
  /** The document's tables and figures, redrawn. */
  readonly sections: readonly Section[];
  /** Later prices never change an earlier one. */
  readonly forecasts: readonly DatedForecast[];
  /** The recipe's `study`, where these prices or options change it. */
  readonly study?: StudyConfig;
  /** What that study runs on, where it is not simply the prices that were given. */
  readonly studyPrices?: { readonly stocks: readonly PriceHistory[]; readonly series?: readonly PriceHistory[] };
}

/** A published study, to be run as its authors did and as a trader could have. */
export interface Recipe<Schema extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly title: string;
  /** Authors, venue and year. */
  readonly source: string;
  /** Completes "It needs ...". */
  readonly needs: string;
  /** What to download when no prices are given, and for which dates. */
  readonly download: { readonly tickers: readonly string[]; readonly from?: string; readonly to?: string };
  /** A file that holds several stocks is taken for a sector, unless sectors are given. */
  readonly hasSectorFiles?: boolean;
  /** Switches and budgets, each with a default. */
  readonly options: Schema;
  /** The tradable variant, for `run` and `signals` on any stocks. */
  readonly study: StudyConfig;
  /** What is wrong with these prices for this recipe, as a sentence; nothing if they will do. */
  check(market: Market, options: z.output<Schema>): string | undefined;
  run(inputs: RecipeInputs, options: z.output<Schema>, context: RecipeContext): Promise<RecipeOutput>;
}

/** Only there so that `options` gives its type to `check` and `run`. */
export const defineRecipe = <Schema extends z.ZodObject>(recipe: Recipe<Schema>): Recipe<Schema> => recipe;

export const dayOf = ({ calendar }: Market, date: string) => countBelow(calendar, parseIsoTime(date));

/** A negative day counts from the end. */
export const dateOf = ({ calendar }: Market, day: number) => formatTime(calendar.at(day) as number);

/** A record for each row, with its date and symbol in place of their positions in the market. */
export function datedRows<Fields>(
  { calendar, stocks }: Market,
  { day, stock }: Record<'day' | 'stock', Int32Array>,
  fieldsOf: (row: number) => Fields,
) {
  const dates = formatTimes(calendar);
  return Array.from(day, (_, row) => ({ date: dates[day[row]], symbol: stocks[stock[row]].symbol, ...fieldsOf(row) }));
}
