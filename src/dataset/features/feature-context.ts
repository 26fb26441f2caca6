import type { Market, Stock } from '../../market/market.ts';
import type { FeatureContext } from './feature.ts';

function memoised<Value>(cache: Map<unknown, unknown>, key: unknown, compute: () => Value): Value {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Value;
}

/** Makes each stock's context. What one stock shares is freed with its context; market-wide work is kept for all. */
export function featureContexts(market: Market): (stock: Stock) => FeatureContext {
  const byClosingTime = new Map<unknown, unknown>();
  return (stock) => {
    const { closed, ofMarket } = memoised(byClosingTime, stock.closesAt, () => ({
      closed: { ...market, stocks: market.stocks.filter(({ closesAt }) => closesAt <= stock.closesAt) },
      ofMarket: new Map<unknown, unknown>(),
    }));
    const ofStock = new Map<unknown, unknown>();
    const context: FeatureContext = {
      market,
      shared: (compute) => memoised(ofStock, compute, () => compute(stock, context)),
      marketWide: (compute) => memoised(ofMarket, compute, () => compute(closed)),
    };
    return context;
  };
}
