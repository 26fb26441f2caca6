import { countBelow, series } from '../../core/numeric/arrays.ts';
import { covariance, mean, sum } from '../../core/numeric/statistics.ts';
import type { Stock } from '../../market/market.ts';
import type { OrderManager } from '../engine/order-manager.ts';

const WINDOW_BARS = 250;
const MIN_BARS = 20;

/** The holdings outside the study, as fractions of the strategy's own equity. */
export interface OutsideRisk {
  readonly weight: number;
  /** The weights in the market's stocks that move most like them. */
  readonly proxy: Float64Array;
  /** The variance of a bar's return that the proxy leaves out. */
  readonly residualVariance: number;
}

/** The returns between these times, with each close standing until the next. */
function returnsBetween({ time, close }: Stock, times: Float64Array): Float64Array {
  const closes = times.map((at) => close[Math.max(0, countBelow(time, at + 1) - 1)]);
  return series(Math.max(0, times.length - 1), (i) => closes[i + 1] / closes[i] - 1);
}

/** A regression on the basket's equal-weight return. Without enough prices, a holding is taken to move as the basket does. */
function fitToBasket(prices: Stock | undefined, basket: readonly Stock[], calendar: Float64Array) {
  const known = new Set(prices?.time);
  const times = calendar.slice(-WINDOW_BARS).filter((time) => known.has(time));
  if (!prices || times.length <= MIN_BARS) return { beta: 1, residualVariance: 0 };
  const own = returnsBetween(prices, times);
  const others = basket.map((stock) => returnsBetween(stock, times));
  const market = own.map((_, i) => mean(others.map((returns) => returns[i])));
  const beta = covariance(own, market) / covariance(market, market) || 0;
  return { beta, residualVariance: covariance(own, own) - beta * covariance(own, market) };
}

export function outsideRisk({ feed, account }: OrderManager): OutsideRisk {
  const basket = feed.instruments.filter(({ isListed }) => isListed).map(({ prices }) => prices);
  const fits = account.outside.map(({ value, prices }) => ({
    weight: value / account.equity,
    ...fitToBasket(prices, basket, feed.market.calendar),
  }));
  const each = sum(fits.map(({ weight, beta }) => weight * beta)) / basket.length;
  return {
    weight: sum(fits.map(({ weight }) => weight)),
    proxy: series(feed.instruments.length, (stock) => feed.instruments[stock].isListed * each),
    residualVariance: sum(fits.map(({ weight, residualVariance }) => weight ** 2 * residualVariance)),
  };
}
