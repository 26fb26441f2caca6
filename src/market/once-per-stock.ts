import type { Stock } from './market.ts';

/** Keeps what is worked out from a stock for as long as the stock lives, since a search trades it many times. */
export function oncePerStock<Result>(compute: (stock: Stock) => Result): (stock: Stock) => Result {
  const results = new WeakMap<Stock, Result>();
  return (stock) => {
    const result = results.get(stock) ?? compute(stock);
    results.set(stock, result);
    return result;
  };
}
