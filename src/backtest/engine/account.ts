import type { Stock } from '../../market/market.ts';
import { type ExitReason, LONG, ROUNDING, type Side } from '../types.ts';
import { ByStock } from './by-stock.ts';
import type { Moment } from './instrument-state.ts';
import { TradeLog } from './logs/trade-log.ts';
import type { MarketFeed } from './market-feed.ts';
import type { BrokerOptions } from './options.ts';
import type { Position } from './position.ts';

export interface OutsideHolding {
  /** In the account's money, negative when short. */
  readonly value: number;
  readonly prices?: Stock;
}

/** Cash and positions, and the books of what was done with them. It takes any fill that it is given. */
export class Account {
  cash = 0;
  readonly positions: ByStock<Position>;
  /** By stock: 1 for a long position, -1 for a short one, 0 for none. */
  readonly sides: Int8Array;
  readonly trades: TradeLog;
  readonly paid = { trading: 0, borrowing: 0, interest: 0 };
  /** The value of all fills so far. */
  traded = 0;
  /** Told of each position that a fill has changed. */
  onFill: ((position: Position) => void) | undefined = undefined;
  /** What the positions were worth when last valued. */
  readonly worth = { long: 0, short: 0, largest: 0 };

  /** A real account's other holdings. They are no part of `equity`, which is the strategy's to trade. */
  outside: readonly OutsideHolding[] = [];

  private hasShorted = false;
  private readonly feed: MarketFeed;
  private readonly trading: BrokerOptions;

  constructor(feed: MarketFeed, trading: BrokerOptions) {
    this.feed = feed;
    this.trading = trading;
    this.cash = trading.cash;
    this.trades = new TradeLog(feed);
    this.positions = new ByStock(feed.instruments.length);
    this.sides = new Int8Array(feed.instruments.length);
  }

  get equity(): number {
    return this.cash + this.worth.long - this.worth.short;
  }

  /** Borrowed cash. Spending all that there is may leave a rounding error, which is no loan. */
  get loan(): number {
    return this.cash < -ROUNDING * this.worth.long ? -this.cash : 0;
  }

  /** Values the positions at the latest closes. */
  revalue(): void {
    let long = 0;
    let short = 0;
    let largest = 0;
    for (const position of this.positions.all()) {
      position.mark = position.instrument.close;
      const value = position.shares * position.mark;
      if (position.side === LONG) long += value;
      else short += value;
      if (value > largest) largest = value;
    }
    this.worth.long = long;
    this.worth.short = short;
    this.worth.largest = largest;
  }

  /** What new positions may be worth before the leverage limit is reached. Long only and unlevered, that is the cash. */
  buyingPower(moment: Moment): number {
    const { maxLeverage } = this.trading;
    if (maxLeverage === 1 && !this.hasShorted) return this.cash;
    let power = maxLeverage * this.cash;
    for (const { instrument, side, shares, mark } of this.positions.all()) {
      const hasPrice = instrument.isPresent && (moment === 'close' || instrument.hasOpen);
      power += (maxLeverage * side - 1) * shares * (hasPrice ? instrument[moment] : mark);
    }
    return power;
  }

  /** Since the previous close, idle cash has earned the risk-free rate, and borrowed cash and shares have cost theirs. */
  accrueInterest(years: number): void {
    const interest = this.loan * this.trading.marginRate * years;
    this.cash += Math.max(0, this.cash) * this.trading.riskFreeRate * years - interest;
    this.paid.interest += interest;
    if (this.worth.short === 0) return;
    for (const position of this.positions.all()) {
      if (position.side === LONG) continue;
      const fee = position.shares * position.mark * this.trading.borrowRate * years;
      position.costs += fee;
      this.cash -= fee;
      this.paid.borrowing += fee;
    }
  }

  /** Opens a position, or adds to one on the same side. `rate` is the cost, as a fraction of the value. */
  enter(stock: number, side: Side, shares: number, price: number, rate: number): Position {
    const { bar, quotedPerShare } = this.feed.instruments[stock];
    const position = this.positions.get(stock) ?? this.open(stock, side, price, bar, quotedPerShare);
    position.costs += this.settle(side * shares, price, rate);
    position.shares += shares;
    position.entryPrice += ((price - position.entryPrice) * shares) / position.shares;
    position.anchor = position.entryPrice;
    this.onFill?.(position);
    return position;
  }

  /** A position with no shares yet. */
  open(stock: number, side: Side, price: number, entryBar: number, quotedPerShare: number): Position {
    const position = {
      stock,
      instrument: this.feed.instruments[stock],
      side,
      entryBar,
      quotedPerShare,
      shares: 0,
      entryPrice: price,
      costs: 0,
      mark: price,
      anchor: price,
      best: side === LONG ? 0 : Infinity,
      stopUnit: 0,
    };
    this.positions.set(position);
    this.sides[stock] = side;
    this.hasShorted ||= side !== LONG;
    return position;
  }

  exit(position: Position, shares: number, price: number, rate: number, reason: ExitReason): void {
    const entryCosts = (position.costs * shares) / position.shares;
    const exitCosts = this.settle(-position.side * shares, price, rate);
    this.trades.add(position, shares, price, entryCosts + exitCosts, reason);
    position.costs -= entryCosts;
    position.shares -= shares;
    this.onFill?.(position);
    if (position.shares !== 0) return;
    this.positions.delete(position.stock);
    this.sides[position.stock] = 0;
  }

  /** Ends the log of trades with the positions, at their latest closes and with no cost for an exit that has not happened. */
  logOpenTrades(): void {
    for (const held of this.positions.all()) this.trades.add(held, held.shares, held.mark, held.costs, 'open');
  }

  /** Moves the cash for shares bought, or sold if negative, and returns the cost. */
  private settle(bought: number, price: number, rate: number): number {
    const value = Math.abs(bought) * price;
    const cost = value * rate + this.trading.commission;
    this.cash -= bought * price + cost;
    this.paid.trading += cost;
    this.traded += value;
    return cost;
  }
}
