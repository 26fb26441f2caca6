import { cached } from '../../core/lazy.ts';
import type { Market, Stock } from '../../market/market.ts';
import type { FeatureContext } from './feature.ts';

/**
 * Hands out the same memory for one stock after another: each call ends the life of the columns made before it.
 * Without it, garbage collection makes the table of Alpha158 take 50% more CPU time.
 */
export function columnPool({ stocks }: Market): () => FeatureContext['allocate'] {
  const longest = stocks.reduce((bars, { time }) => Math.max(bars, time.length), 0);
  const pool: Float64Array[] = [];
  return () => {
    let used = 0;
    return (length) => {
      if (used === pool.length) pool.push(new Float64Array(longest));
      return pool[used++].subarray(0, length).fill(0);
    };
  };
}

/** Makes each stock's context. What one stock shares is freed with its context; market-wide work is kept for all. */
export function featureContexts(
  market: Market,
): (stock: Stock, allocate?: FeatureContext['allocate']) => FeatureContext {
  const byClosingTime = new Map<number, { closed: Market; ofMarket: Map<unknown, unknown> }>();
  return (stock, allocate) => {
    const { closed, ofMarket } = cached(byClosingTime, stock.closesAt, () => ({
      closed: { ...market, stocks: market.stocks.filter(({ closesAt }) => closesAt <= stock.closesAt) },
      ofMarket: new Map<unknown, unknown>(),
    }));
    const ofStock = new Map<unknown, unknown>();
    const context: FeatureContext = {
      market,
      allocate,
      shared: (compute) => cached(ofStock, compute, () => compute(stock, context)) as never,
      marketWide: (compute) => cached(ofMarket, compute, () => compute(closed)) as never,
    };
    return context;
  };
}
