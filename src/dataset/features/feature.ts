import type { Market, OptionalColumn, Stock } from '../../market/market.ts';

/** What a feature may use besides its own stock. */
export interface FeatureContext {
  readonly market: Market;
  /** `compute(stock, context)`, worked out once for the current stock however many features ask for it. */
  shared<Value>(compute: (stock: Stock, context: FeatureContext) => Value): Value;
  /** `compute(market)`, worked out once for all stocks. It gets only those whose exchange has closed when this one's does. */
  marketWide<Value>(compute: (market: Market) => Value): Value;
  /** Where given, makes a column of zeros for the stock's bars. Its memory is used again once the stock is done. */
  readonly allocate?: (length: number) => Float64Array;
}

/** One input of a model. Its value at a bar may use that bar and earlier ones, of any stock, and nothing later. */
export interface Feature {
  readonly name: string;
  /** How a study's `features` lists it, if not by its name: a formula's whole text. */
  readonly entry?: string;
  /** The feature in a trader's words, such as "volatility over 20 bars". Reasons for signals quote it. */
  readonly title?: string;
  /** The title where there are too few stocks to stand for a market, if that differs. */
  readonly titleAlone?: string;
  /** The feature is left out, with a notice, where the prices lack one of these. */
  readonly needs?: readonly OptionalColumn[];
  /** A stock's first bars, for which it has no value and so the stock gets no forecast. Default: 0. */
  readonly warmUp?: number;
  /** Replace each value by its rank among that day's stocks, from -0.5 to 0.5. */
  readonly rankedAcrossStocks?: boolean;
  /** One value for each bar of the stock; NaN where there is none. */
  compute(stock: Stock, context: FeatureContext): ArrayLike<number>;
}

export type StockSeries = (stock: Stock, context: FeatureContext) => Float64Array;

/** A built-in feature, from which others can be made. */
export type SeriesFeature = ReturnType<typeof feature>;

export function feature(name: string, title: string, warmUp: number, compute: StockSeries, ...needs: OptionalColumn[]) {
  return { name, title, warmUp, compute, needs };
}
