import { series } from '../core/numeric/arrays.ts';
import { product } from '../core/numeric/columns.ts';
import type { Stock } from '../market/market.ts';
import { hasRealOpen, limitLocksOf } from '../market/unavailable-prices.ts';

/** The least volatility per bar that a stock is credited with, so that a halted one divides nothing by zero. */
export const MIN_VOLATILITY = 1e-5;
const VOLATILITY_BARS = 60;

/** The mean of the last `bars` values, or of as many as there are yet. Missing values are passed over. */
export function trailingMean(values: Float64Array, bars: number): Float64Array {
  const means = new Float64Array(values.length);
  let total = 0;
  let count = 0;
  for (let bar = 0; bar < values.length; bar++) {
    if (!Number.isNaN(values[bar])) {
      total += values[bar];
      count++;
    }
    if (bar >= bars && !Number.isNaN(values[bar - bars])) {
      total -= values[bar - bars];
      count--;
    }
    means[bar] = count > 0 ? total / count : NaN;
  }
  return means;
}

/** The log return into each bar; NaN for the first. */
export function logReturns({ close }: Pick<Stock, 'close'>): Float64Array {
  const returns = new Float64Array(close.length).fill(NaN, 0, 1);
  for (let bar = 1; bar < close.length; bar++) returns[bar] = Math.log(close[bar] / close[bar - 1]);
  return returns;
}

/** The root mean square of the last `bars` returns. */
export function volatilityOf(returns: Float64Array, bars = VOLATILITY_BARS): Float64Array {
  const sizes = trailingMean(product(returns, returns), bars);
  for (let bar = 0; bar < sizes.length; bar++) sizes[bar] = Math.sqrt(Math.max(sizes[bar], MIN_VOLATILITY ** 2));
  return sizes;
}

/** The return from `from` bars ago to `to` bars ago; NaN until there are that many. */
export const pastReturnAt = ({ close }: Pick<Stock, 'close'>, bar: number, from: number, to: number) =>
  bar < from ? NaN : close[bar - to] / close[bar - from] - 1;

export const pastReturns = (stock: Pick<Stock, 'close'>, from: number, to = 0) =>
  series(stock.close.length, (bar) => pastReturnAt(stock, bar, from, to));

/** The return over the next `horizon` bars; NaN where they have not happened, or span a doubted move. */
export function forwardReturns({ close, suspect }: Stock, horizon: number): Float64Array {
  const returns = series(close.length, (bar) =>
    bar + horizon < close.length ? close[bar + horizon] / close[bar] - 1 : NaN,
  );
  for (let bar = suspect.indexOf(1); bar >= 0; bar = suspect.indexOf(1, bar + 1)) {
    returns.fill(NaN, Math.max(0, bar - horizon), bar);
  }
  return returns;
}

/**
 * The return that a trader could have had from each bar's signal. It starts at the first price on offer afterwards, the
 * next real open or else the next close, and ends with the horizon. It is 0 if there was no such price in time, and NaN
 * where `forwardReturns` is. `end` is the bar of its last price: a one-bar signal bought at a close is held a bar more.
 */
export function tradableReturns(stock: Stock, horizon: number): { returns: Float64Array; end: Int32Array } {
  const { open, close, tradable, suspect } = stock;
  const locks = limitLocksOf(stock);
  const returns = forwardReturns(stock, Math.max(1, horizon));
  const end = new Int32Array(returns.length);
  for (let bar = 0, entry = 0; bar < returns.length; bar++) {
    end[bar] = bar + Math.max(1, horizon);
    if (Number.isNaN(returns[bar])) continue;
    entry = Math.max(entry, bar + 1);
    while (entry <= end[bar] && (!tradable[entry] || locks[entry] !== 0)) entry++;
    if (entry > end[bar]) returns[bar] = 0;
    else if (hasRealOpen(stock, entry)) returns[bar] = close[end[bar]] / open[entry] - 1;
    else if (horizon > 1) returns[bar] = close[end[bar]] / close[entry] - 1;
    else returns[bar] = suspect[++end[bar]] === 0 ? close[end[bar]] / close[entry] - 1 : NaN;
  }
  return { returns, end };
}
