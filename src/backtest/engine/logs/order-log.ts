import { range } from '../../../core/numeric/arrays.ts';
import { quoteUnitsOf } from '../../../market/currencies.ts';
import type { Stock } from '../../../market/market.ts';
import { EXIT_REASONS, type ExitReason, LONG, type Order, type Side } from '../../types.ts';
import type { MarketFeed } from '../market-feed.ts';
import { asQuoted } from '../quoted-shares.ts';
import { Records } from './records.ts';

const ACTIONS = ['buy', 'short', 'sell', 'cover'] as const;
/** Where each number stands in an order's record. */
const [DAY, STOCK, ACTION, SHARES, PRICE, REASON, WIDTH] = range(0, 7);

/** The orders as placed. There can be millions, which few callers read, so they are kept as numbers until asked for. */
export class OrderLog {
  isOn = true;
  private readonly records = new Records(WIDTH);
  private readonly feed: MarketFeed;

  constructor(feed: MarketFeed) {
    this.feed = feed;
  }

  addEntry(stock: number, side: Side, quotedShares: number): void {
    if (!this.isOn) return;
    this.add(stock, side === LONG ? 0 : 1, quotedShares, 'signal');
  }

  addExit(stock: number, side: Side, shares: number, reason: ExitReason): void {
    if (!this.isOn) return;
    this.add(stock, side === LONG ? 2 : 3, asQuoted(shares, this.feed.instruments[stock].quotedPerShare), reason);
  }

  /** Strikes out today's orders for a stock: one that is replaced at the close that placed it was never sent. */
  withdraw(stock: number, reason?: ExitReason): void {
    const { records, feed } = this;
    for (let order = records.count - 1; order >= 0 && records.get(order, DAY) === feed.day; order--) {
      const matches = !reason || EXIT_REASONS[records.get(order, REASON)] === reason;
      if (matches && records.get(order, STOCK) === stock) records.set(order, SHARES, NaN);
    }
  }

  toArray(): Order[] {
    const { records, feed } = this;
    return Array.from({ length: records.count }, (_, order) => ({
      date: feed.dateOn(records.get(order, DAY)),
      symbol: feed.market.stocks[records.get(order, STOCK)].symbol,
      action: ACTIONS[records.get(order, ACTION)],
      shares: records.get(order, SHARES),
      price: records.get(order, PRICE),
      ...minorUnitOf(feed.market.stocks[records.get(order, STOCK)]),
      reason: EXIT_REASONS[records.get(order, REASON)],
    })).filter(({ shares }) => !Number.isNaN(shares));
  }

  private add(stock: number, action: number, shares: number, reason: ExitReason): void {
    const { records, feed } = this;
    const order = records.add();
    records.set(order, DAY, feed.day);
    records.set(order, STOCK, stock);
    records.set(order, ACTION, action);
    records.set(order, SHARES, shares);
    records.set(order, PRICE, feed.instruments[stock].quote);
    records.set(order, REASON, reason === 'signal' ? 0 : EXIT_REASONS.indexOf(reason));
  }
}

/** An order names its currency only where that is not the account's money. */
export function minorUnitOf(stock: Stock): Pick<Order, 'currency'> {
  return quoteUnitsOf(stock) > 1 ? { currency: stock.currency } : {};
}
