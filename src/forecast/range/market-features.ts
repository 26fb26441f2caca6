// What the stocks that have closed by then say of a stock's coming moves. Spans are in bars.

import { clamped, difference, logarithm, quotient } from '../../core/numeric/columns.ts';
import { addScaled } from '../../core/numeric/grid.ts';
import type { FeatureContext, StockSeries } from '../../dataset/features/feature.ts';
import { YEAR_BARS } from '../../dataset/features/stock-series.ts';
import { atBars, marketMean, marketReturns } from '../../dataset/market-index.ts';
import { volatilityOf } from '../../dataset/moves.ts';
import type { Market } from '../../market/market.ts';
import { barSizes } from './bar-sizes.ts';
import { runningMean } from './running-mean.ts';
import { ORDINARY, ranges, size, standardMoves, trend, trendOf } from './stock-features.ts';

/** Without a market, about this much of a stock's own figure is the best guess at the market's. */
const OWN_SHARE = 0.4;
const ORDINARY_CORRELATION = 0.45;

/** For each day, the stocks' mean range in their own standard deviations; NaN where they are too few. */
const meanRange = (market: Market) =>
  marketMean(market, (stock) => {
    const { range, anchor } = barSizes(stock);
    return quotient(range, anchor, 1 / ORDINARY.range);
  }).map((mean) => mean || NaN);

export const marketRanges: StockSeries = (stock, { marketWide }) => atBars(stock, marketWide(meanRange));

/** Fills in the bars at which there is no market. */
function orGuessed(values: Float64Array, own: StockSeries, { shared }: FeatureContext): Float64Array {
  const known = shared(marketRanges);
  let guesses: Float64Array | undefined;
  for (let bar = 0; bar < values.length; bar++) {
    if (!Number.isNaN(known[bar])) continue;
    guesses ??= shared(own);
    values[bar] = OWN_SHARE * guesses[bar];
  }
  return values;
}

export function marketRange(span: number): StockSeries {
  const own = size(ranges, span, ORDINARY.range);
  return (_, context) => orGuessed(logarithm(runningMean(context.shared(marketRanges), span)), own, context);
}

/** The market's return over its own recent standard deviation. */
function standardMarketMoves(market: Market): Float64Array {
  const returns = marketReturns(market);
  return clamped(quotient(returns, volatilityOf(returns, 120)), -4, 4);
}

export function marketTrend(span: number): StockSeries {
  const own = trend(span);
  return (stock, context) =>
    orGuessed(trendOf(atBars(stock, context.marketWide(standardMarketMoves)), span), own, context);
}

/** The stock's correlation with the market, less an ordinary stock's: how much the market's mood says of it. */
export const marketCorrelation: StockSeries = (stock, { shared, marketWide }) => {
  const own = shared(standardMoves);
  const market = atBars(stock, marketWide(standardMarketMoves));
  const known = shared(marketRanges);
  const correlations = new Float64Array(own.length);
  let [together, ownSquares, marketSquares] = [0, 0, 0];
  for (let bar = 0; bar < own.length; bar++) {
    if (Number.isNaN(known[bar])) continue;
    const move = own[bar] || 0;
    together += move * market[bar] - together / YEAR_BARS;
    ownSquares += move * move - ownSquares / YEAR_BARS;
    marketSquares += market[bar] * market[bar] - marketSquares / YEAR_BARS;
    correlations[bar] = together / Math.sqrt(ownSquares * marketSquares) - ORDINARY_CORRELATION;
  }
  return correlations;
};

/** A stock's own figure, shrunk towards its mean over the year. */
export function guessedEarnings(own: Float64Array): Float64Array {
  const guesses = runningMean(own, YEAR_BARS);
  return addScaled(guesses, difference(own, guesses), OWN_SHARE);
}
