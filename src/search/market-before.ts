import type { Market } from '../market/market.ts';
import { betweenDays } from '../study/audit/altered-markets.ts';

/** The market as it stood before a day. Stocks that list later are not in it. */
export function marketBefore(market: Market, endDay: number): Market {
  const earlier = betweenDays(market, 0, endDay);
  // Whether the last move was a bad tick is for the next bar to tell, so no label may rest on it.
  const stocks = earlier.stocks.map((stock) => ({ ...stock, suspect: stock.suspect.with(-1, 1) }));
  return { ...earlier, stocks, warnings: [] };
}
