import { countBelow } from '../../core/numeric/arrays.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { ExitReason, Side } from '../types.ts';
import type { Account } from './account.ts';
import { type Broker, CENT } from './broker.ts';
import { OrderLog } from './logs/order-log.ts';
import { WeightLog } from './logs/weight-log.ts';
import type { MarketFeed } from './market-feed.ts';
import type { BrokerOptions } from './options.ts';
import type { Position } from './position.ts';
import { SIZERS, type Sizer } from './sizing.ts';

/** Looks at a close and places its orders. */
export type Policy = (manager: OrderManager) => void;

/** Walks on from `row`, since a search by halves would miss the cache at every step. */
function endOfDay(days: Int32Array, row: number, today: number): number {
  let end = row;
  while (end < days.length && days[end] <= today) end++;
  return end;
}

/** Where orders are placed after each close: those that the rules force, then the strategy's. */
export class OrderManager {
  readonly feed: MarketFeed;
  readonly account: Account;
  readonly signals: Signals;
  readonly orders: OrderLog;
  readonly weights: WeightLog;
  /** Today's rows of `signals`, from `firstRow` up to `endRow`. */
  firstRow = 0;
  endRow: number;
  /** By stock, the first day on which a new position was dropped because its money bought no whole lot. */
  readonly tooDear = new Map<number, number>();
  /** The most of equity that a portfolio's caps have left in cash. */
  maxUnplaced = 0;

  private readonly broker: Broker;
  private readonly trading: BrokerOptions;
  private readonly sizer: Sizer;
  private readonly barsToFill: number;
  private readonly maxBars: number;
  private readonly watchesCloses: boolean;

  constructor(feed: MarketFeed, account: Account, broker: Broker, signals: Signals, trading: BrokerOptions) {
    this.feed = feed;
    this.account = account;
    this.broker = broker;
    this.signals = signals;
    this.trading = trading;
    this.orders = new OrderLog(feed);
    this.weights = new WeightLog(feed);
    this.sizer = SIZERS[trading.sizing.kind](feed, signals, trading);
    this.barsToFill = trading.fill === 'same-close' ? 0 : 1;
    this.maxBars = trading.stops.maxBars ?? Infinity;
    this.watchesCloses = trading.stops.watch === 'close' && broker.stops.isOn;
    this.endRow = countBelow(signals.day, feed.day);
  }

  /** Call it once a day, with the account freshly valued. */
  placeOrders(policy: Policy): void {
    const { day } = this.signals;
    const { positions } = this.account;
    this.firstRow = this.endRow;
    this.endRow = endOfDay(day, this.firstRow, this.feed.day);
    if (this.isUnderMargin()) {
      this.broker.counts.marginCalls++;
      this.cancelEntries();
      for (const position of positions.all()) this.placeExit(position, 1, 'margin-call');
      return;
    }
    if (this.feed.hasUnlisted || this.maxBars < Infinity || this.watchesCloses) {
      for (const position of positions.all()) this.checkForcedExits(position);
    }
    policy(this);
  }

  /** 1 for a long position, -1 for a short one, 0 for none. */
  sideOf(stock: number): number {
    return this.account.sides[stock];
  }

  get hasWaitingOrders(): boolean {
    return this.broker.entries.size + this.broker.exits.size > 0;
  }

  hasWaitingOrder(stock: number): boolean {
    return this.broker.entries.get(stock) !== undefined || this.broker.exits.get(stock) !== undefined;
  }

  /** What the position is worth, long or short. */
  marketValue(stock: number): number {
    return (this.account.positions.get(stock)?.shares ?? 0) * this.feed.instruments[stock].close;
  }

  /** The position's fraction of equity, negative when short. */
  weightOf(stock: number): number {
    const side = this.sideOf(stock);
    return side && (side * this.marketValue(stock)) / this.account.equity;
  }

  /** The same once the orders that wait have filled at today's close. */
  plannedWeight(stock: number): number {
    const { close, shareValue } = this.feed.instruments[stock];
    const [entry, exit] = [this.broker.entries.get(stock), this.broker.exits.get(stock)];
    const bought = entry ? entry.side * entry.quantity * (entry.unit === 'money' ? 1 : shareValue) : 0;
    const sold = exit ? this.sideOf(stock) * exit.shares * close : 0;
    return this.weightOf(stock) + (bought - sold) / this.account.equity;
  }

  /** What a side of a trade for this much money can expect to cost, as a fraction of it, with the commission. */
  costOf(stock: number, money: number): number {
    const instrument = this.feed.instruments[stock];
    return this.broker.rateAhead(instrument, money / instrument.close) + this.trading.commission / money;
  }

  /** The money for a new position. `row` is its signal's, or -1; `slots` is how many the strategy means to fill. */
  slot(stock: number, side: Side, row: number, slots = this.feed.listedCount): number {
    const { sizing } = this.trading;
    const { equity } = this.account;
    const money = sizing.amount ?? equity / (sizing.slots ?? slots);
    return money * sizing.scale * this.sizer(stock, side, row, money / equity);
  }

  /** Makes sure of a position on this side: keeps the one there is, or opens a slot. */
  hold(stock: number, side: Side, row: number, slots?: number): void {
    if (this.sideOf(stock) === side) this.keep(stock);
    else this.spend(stock, side, this.slot(stock, side, row, slots));
  }

  /** Opens or adds this much money's worth, costs included, after closing any position on the other side. */
  spend(stock: number, side: Side, money: number): void {
    const { broker } = this;
    const instrument = this.feed.instruments[stock];
    const shares = broker.sharesForMoney(
      money,
      instrument.shareValue,
      broker.rateAhead(instrument, money / instrument.close),
    );
    if (instrument.lotSize > 0) this.addShares(stock, side, shares);
    else if (this.clearForEntry(stock, side, shares)) this.placeEntry(stock, side, 'money', money, shares);
  }

  /** Opens or adds this many quoted shares, after closing any position on the other side. */
  addShares(stock: number, side: Side, count: number): void {
    const shares = this.feed.instruments[stock].inLots(count);
    const isDropped = shares === 0 && count > 0 && this.sideOf(stock) !== side && this.feed.instruments[stock].isListed;
    if (isDropped && !this.tooDear.has(stock)) this.tooDear.set(stock, this.feed.day);
    if (this.clearForEntry(stock, side, shares)) this.placeEntry(stock, side, 'shares', shares, shares);
  }

  /** Closes this fraction of a position, and withdraws any order to add to it. */
  close(stock: number, fraction = 1): void {
    this.broker.entries.delete(stock);
    const position = this.account.positions.get(stock);
    if (position) this.placeExit(position, fraction, 'signal');
  }

  /** Withdraws the strategy's own exit, if it has not filled yet. */
  keep(stock: number): void {
    if (this.broker.exits.get(stock)?.reason === 'signal') this.broker.exits.delete(stock);
    if (this.broker.entries.get(stock)?.side === -this.sideOf(stock)) this.broker.entries.delete(stock);
  }

  /** Withdraws all of the strategy's own orders for a stock, those of today included. */
  withdraw(stock: number): void {
    const { entries, exits } = this.broker;
    const isOwnExit = exits.get(stock)?.reason === 'signal';
    if (isOwnExit || entries.get(stock)) this.orders.withdraw(stock, 'signal');
    if (isOwnExit) exits.delete(stock);
    entries.delete(stock);
  }

  /** Withdraws every order to open or add. */
  cancelEntries(): void {
    for (const { stock } of this.broker.entries.all()) this.broker.entries.delete(stock);
  }

  /** Withdraws the orders to open a position. One that has begun to fill goes on. */
  cancelUnfilledEntries(): void {
    const { entries } = this.broker;
    for (const { stock, side } of entries.all()) if (this.sideOf(stock) !== side) entries.delete(stock);
  }

  private isUnderMargin(): boolean {
    const { maxLeverage, maintenanceMargin = Math.min(0.25, 0.5 / maxLeverage) } = this.trading;
    const { equity, worth, loan } = this.account;
    return (worth.short > 0 || (loan > 0 && worth.long > 0)) && equity < maintenanceMargin * (worth.long + worth.short);
  }

  private checkForcedExits(position: Position): void {
    const { instrument, mark, entryBar } = position;
    if (!instrument.isPresent) return;
    const barsAtExit = instrument.bar - entryBar + this.barsToFill;
    if (!instrument.isListed) this.placeExit(position, 1, 'left-universe');
    else if (barsAtExit >= this.maxBars) this.placeExit(position, 1, 'time-stop');
    else if (this.watchesCloses) {
      const hit = this.broker.stops.hitBetween(position, mark, mark);
      if (hit) this.placeExit(position, this.trading.stops.exitShare, hit.reason);
    }
  }

  /** Clears what stands against an entry, and says whether the entry is worth placing. */
  private clearForEntry(stock: number, side: Side, shares: number): boolean {
    if (this.sideOf(stock) === -side) this.close(stock);
    else this.keep(stock);
    const isBeingStopped = this.sideOf(stock) === side && this.broker.exits.get(stock);
    const { isListed, shareValue } = this.feed.instruments[stock];
    return !isBeingStopped && isListed === 1 && shares * shareValue >= CENT;
  }

  private placeEntry(stock: number, side: Side, unit: 'money' | 'shares', quantity: number, shares: number): void {
    this.broker.entries.set({
      stock,
      side,
      unit,
      quantity,
      quotedPerShare: this.feed.instruments[stock].quotedPerShare,
    });
    this.orders.addEntry(stock, side, shares);
  }

  /** An exit that already waits for as many shares stands. */
  private placeExit(position: Position, fraction: number, reason: ExitReason): void {
    const { stock, side } = position;
    const shares = this.broker.partOf(position, fraction);
    const waiting = this.broker.exits.get(stock);
    if (waiting && waiting.shares >= shares && (waiting.reason !== 'signal' || reason === 'signal')) return;
    if (this.broker.entries.get(stock)?.side === side) this.broker.entries.delete(stock);
    this.broker.exits.set({ stock, shares: Math.max(shares, waiting?.shares ?? 0), reason });
    if (waiting) this.orders.withdraw(stock);
    this.orders.addExit(stock, side, shares, reason);
  }
}
