// The series that several default features are made from. Each is asked for through `context.shared`.

import { absolute, clamped, difference, logarithm, product, quotient } from '../../core/numeric/columns.ts';
import type { Market, Stock } from '../../market/market.ts';
import { atBars, marketMean, marketReturns } from '../market-index.ts';
import { logReturns, trailingMean, volatilityOf } from '../moves.ts';
import type { StockSeries } from './feature.ts';

export const YEAR_BARS = 250;
const QUARTER_BARS = 62.9;
/** A move of more standard deviations than this counts as this many, so that one crash does not stand for a habit. */
const WILDEST_SURPRISE = 7;

export const returns: StockSeries = (stock) => logReturns(stock);

export const volatility: StockSeries = (_, { shared }) => volatilityOf(shared(returns));

export const barRange: StockSeries = ({ high, low }) => logarithm(quotient(high, low));

export const marketMoves: StockSeries = (stock, { marketWide }) => atBars(stock, marketWide(marketReturns));

export const beta: StockSeries = (_, { shared }) => {
  const market = shared(marketMoves);
  const together = trailingMean(product(shared(returns), market), YEAR_BARS);
  const alone = trailingMean(product(market, market), YEAR_BARS);
  for (let bar = 0; bar < alone.length; bar++) together[bar] = alone[bar] > 1e-14 ? together[bar] / alone[bar] : 0;
  return together;
};

/** Returns with the market's part taken out. */
export const ownReturns: StockSeries = (_, { shared }) =>
  difference(shared(returns), product(shared(beta), shared(marketMoves)));

/** Own returns in units of their past year's standard deviation. */
export const surprises: StockSeries = (_, { shared }) => {
  const scaled = quotient(shared(ownReturns), volatilityOf(shared(ownReturns), YEAR_BARS));
  return clamped(scaled, -WILDEST_SURPRISE, WILDEST_SURPRISE);
};

/** The log of volume over its usual level. */
export function relativeVolume({ volume }: Stock): Float64Array {
  const levels = logarithm(volume);
  return difference(levels, trailingMean(levels, 60));
}

const marketVolume = (market: Market) => marketMean(market, relativeVolume);

/** Relative volume beyond the whole market's, which leaves out holidays and expiry days. */
export const volumeSpikes: StockSeries = (stock, { shared, marketWide }) =>
  difference(shared(relativeVolume), atBars(stock, marketWide(marketVolume)));

/** Large when the stock moves on its own with heavy volume, as it does on news. */
export const newsStrength: StockSeries = (_, { shared }) =>
  product(absolute(shared(surprises)), clamped(shared(volumeSpikes), 0, Infinity));

/**
 * Companies report every quarter, so the bars about to come tend to repeat those a whole number of quarters before them.
 * `windows` holds a figure for the 10 bars up to each bar; this is its mean over those earlier windows.
 */
export function echo(windows: Float64Array, quartersBack: readonly number[]): Float64Array {
  const lags = Int32Array.from(quartersBack, (quarters) => Math.round(quarters * QUARTER_BARS) - 10);
  const means = new Float64Array(windows.length);
  for (let bar = 0; bar < windows.length; bar++) {
    let total = 0;
    let count = 0;
    for (let i = 0; i < lags.length && lags[i] <= bar; i++) {
      const value = windows[bar - lags[i]];
      if (Number.isNaN(value)) continue;
      total += value;
      count++;
    }
    means[bar] = total / count;
  }
  return means;
}
