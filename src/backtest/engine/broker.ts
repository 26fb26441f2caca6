import { type ExitReason, ROUNDING, type Side } from '../types.ts';
import type { Account } from './account.ts';
import { ByStock } from './by-stock.ts';
import { CostModel } from './cost-model.ts';
import type { InstrumentState, Moment } from './instrument-state.ts';
import type { MarketFeed } from './market-feed.ts';
import type { BrokerOptions } from './options.ts';
import type { Position } from './position.ts';
import { type StopHit, StopMonitor } from './stops.ts';
import { VolumeLimit } from './volume-limit.ts';

/** Less money than this is not worth a fill. */
export const CENT = 0.01;
/** No dividend moves the adjustment this much in a bar; a split does. */
const MIN_SPLIT = Math.log(1.2);

interface Entry {
  readonly stock: number;
  readonly side: Side;
  /** Money to spend, costs included, or a number of quoted shares. */
  readonly unit: 'money' | 'shares';
  quantity: number;
  /** `InstrumentState.quotedPerShare` when it was placed. */
  readonly quotedPerShare: number;
}

interface Exit {
  readonly stock: number;
  /** Adjusted shares. */
  shares: number;
  readonly reason: ExitReason;
}

const priceAt = ({ open, close }: InstrumentState, moment: Moment) => (moment === 'open' ? open : close);

/** Holds orders until they can fill, and fills them within the limits of price, volume and buying power. */
export class Broker {
  /** The orders that wait. */
  readonly entries: ByStock<Entry>;
  readonly exits: ByStock<Exit>;
  readonly volume: VolumeLimit;
  readonly costs: CostModel;
  readonly stops: StopMonitor;
  readonly counts = { shortOfCash: 0, cappedByVolume: 0, marginCalls: 0, gappedStops: 0 };
  /** The most that a bar's purchases lacked in cash, as a fraction of equity. */
  maxShortfall = 0;
  /** The stocks in which an order met a locked bar, and those that were sold because their prices ended. */
  readonly locked = new Set<number>();
  readonly delisted = new Set<number>();

  private readonly feed: MarketFeed;
  private readonly account: Account;
  private readonly trading: BrokerOptions;
  /** The last day on which volume or a lock held up a sale. */
  private slowSaleDay = -1;

  constructor(feed: MarketFeed, account: Account, trading: BrokerOptions) {
    this.feed = feed;
    this.account = account;
    this.trading = trading;
    this.entries = new ByStock(feed.instruments.length);
    this.exits = new ByStock(feed.instruments.length);
    this.stops = new StopMonitor(feed.market, trading.stops);
    this.volume = new VolumeLimit(feed.instruments.length, trading);
    this.costs = new CostModel(trading);
  }

  /** Fills the orders that are due at this moment of the bar. Exits go first, to free their cash. */
  fill(moment: Moment): void {
    for (const order of this.exits.all()) {
      const position = this.account.positions.get(order.stock) as Position;
      if (this.isDue(position.instrument, moment)) this.fillExit(position, order, priceAt(position.instrument, moment));
    }
    if (this.entries.size > 0) this.fillEntries(moment);
  }

  /** Lets the stops that rest in the market meet today's bars. */
  runStops(): void {
    const { stops } = this;
    if (!stops.isOn) return;
    for (const position of this.account.positions.all()) {
      if (!position.instrument.canTrade) continue;
      const hit = stops.hitToday(position);
      if (hit) this.fillStop(position, hit);
      stops.trail(position, position.instrument.bar);
    }
  }

  /** Closes the positions in the stocks that today shows to be delisted. A payout has no spread and moves no price. */
  settleDelistings(): void {
    for (const { stock, close } of this.feed.delisted) {
      const position = this.account.positions.get(stock);
      this.entries.delete(stock);
      this.exits.delete(stock);
      if (!position) continue;
      this.delisted.add(stock);
      this.account.exit(position, position.shares, close, this.costs.floor, 'delisted');
    }
  }

  /** The shares that this money buys at `price`, once the commission and this rate of cost are paid. */
  sharesForMoney(money: number, price: number, rate: number): number {
    return Math.max(0, money - this.trading.commission) / (price * (1 + rate));
  }

  /** The rate of cost that an order for these shares can expect on the bar to come. */
  rateAhead(instrument: InstrumentState, shares: number): number {
    const { costs } = this;
    return costs.isFlat
      ? costs.floor
      : costs.rate(instrument, Math.min(shares, this.volume.roomAhead(instrument)), instrument.bar);
  }

  /** The adjusted shares that make up this fraction of a position. A rest too small to trade goes with them. */
  partOf({ instrument, shares, mark }: Position, fraction: number): number {
    if (fraction >= 1) return shares;
    const oneLot = instrument.lotSize / instrument.quotedPerShare;
    const part = Math.max(oneLot, this.tradableLot(instrument, shares * fraction));
    const smallestRest = Math.min(oneLot, 1 / instrument.quotedPerShare) / 2 || CENT / mark;
    return shares - part < smallestRest ? shares : part;
  }

  /** How much of `count` new positions, worth `value` and costing `cost` to open, the account can pay for: from 0 to 1. */
  affordableFraction(value: number, cost: number, count: number, moment: Moment): number {
    const { maxLeverage, commission } = this.trading;
    const power = this.account.buyingPower(moment) - maxLeverage * commission * count;
    const needed = value + maxLeverage * cost;
    return needed > Math.max(0, power) ? Math.max(0, power) / needed : 1;
  }

  tradableLot(instrument: InstrumentState, shares: number): number {
    if (instrument.lotSize === 0) return shares;
    const { quotedPerShare } = instrument;
    return instrument.inLots(shares * quotedPerShare) / quotedPerShare;
  }

  private isDue({ hasOpen, canTrade }: InstrumentState, moment: Moment): boolean {
    const isAtOpen = this.trading.fill === 'next-open' && hasOpen === 1;
    return isAtOpen === (moment === 'open') && canTrade === 1;
  }

  private fillStop(position: Position, { reason, price }: StopHit): void {
    const { stock, instrument } = position;
    const isGapped = reason !== 'take-profit' && instrument.hasOpen && price === instrument.open;
    if (isGapped && this.exits.get(stock)?.reason !== reason) this.counts.gappedStops++;
    if (this.entries.get(stock)?.side === position.side) this.entries.delete(stock);
    this.fillExit(position, { stock, shares: this.partOf(position, this.trading.stops.exitShare), reason }, price);
  }

  /** What a lock or the volume leaves unfilled waits for the next bar. */
  private fillExit(position: Position, order: Exit, price: number): void {
    const { stock, instrument } = position;
    const wanted = Math.min(order.shares, position.shares);
    const isLocked = instrument.lockedOut === -position.side;
    const room = isLocked ? 0 : this.volume.roomFor(instrument);
    const shares = wanted <= room ? wanted : this.tradableLot(instrument, room);
    if (shares > 0) {
      this.account.exit(position, shares, price, this.execute(instrument, shares, price), order.reason);
      if (order.reason !== 'signal' && this.trading.stops.afterPartial === 'from-exit') {
        position.anchor = price;
        position.best = price;
      }
    }
    if (shares < wanted) {
      if (isLocked) this.locked.add(stock);
      else this.counts.cappedByVolume++;
      this.slowSaleDay = this.feed.day;
      const waiting = this.exits.get(stock);
      order.shares = wanted - shares;
      if (!waiting || waiting.shares <= order.shares) this.exits.set(order);
    } else if (position.shares === 0 || this.exits.get(stock) === order) this.exits.delete(stock);
  }

  /**
   * When there is not enough for all, each order is cut by the same factor, so that no symbol is favoured. What
   * is cut is dropped, unless a sale that would pay for it is still under way.
   */
  private fillEntries(moment: Moment): void {
    const due: { order: Entry; price: number; wanted: number; allowed: number }[] = [];
    let value = 0;
    let cost = 0;
    for (const order of this.entries.all()) {
      const { stock, side } = order;
      const instrument = this.feed.instruments[stock];
      if (!this.isDue(instrument, moment) || this.account.positions.get(stock)?.side === -side) continue;
      if (instrument.lockedOut === side) {
        this.locked.add(stock);
        continue;
      }
      this.entries.delete(stock);
      if (!instrument.isListed) continue;
      const price = priceAt(instrument, moment);
      const room = this.volume.roomFor(instrument);
      const rate = this.costs.rate(instrument, Math.min(room, this.sharesFor(order, price, 0)), instrument.previousBar);
      const wanted = this.sharesFor(order, price, rate);
      const allowed = Math.min(wanted, room);
      due.push({ order, price, wanted, allowed });
      value += allowed * price;
      cost += allowed * price * rate;
    }
    if (due.length === 0) return;
    const scale = this.affordableFraction(value, cost, due.length, moment);
    const isCut = scale < 1 - 1e3 * ROUNDING;
    if (isCut) this.maxShortfall = Math.max(this.maxShortfall, ((1 - scale) * value) / this.account.equity);
    for (const { order, price, wanted, allowed } of due) {
      const instrument = this.feed.instruments[order.stock];
      const shares = this.tradableLot(instrument, allowed * scale);
      if (shares * price >= CENT) {
        const rate = this.execute(instrument, shares, price);
        this.stops.arm(this.account.enter(order.stock, order.side, shares, price, rate), instrument.previousBar);
      }
      if (isCut && this.slowSaleDay !== this.feed.day) this.counts.shortOfCash++;
      else if (isCut || allowed < wanted) {
        if (allowed < wanted) this.counts.cappedByVolume++;
        order.quantity *= 1 - shares / wanted;
        if (order.quantity > 0) this.entries.set(order);
      }
    }
  }

  /** Takes a fill out of the bar's volume, and gives its rate of cost. */
  private execute(instrument: InstrumentState, shares: number, price: number): number {
    this.volume.take(instrument, shares);
    return this.costs.charge(instrument, shares, price);
  }

  /** The adjusted shares that an order comes to at this price and rate of cost. */
  private sharesFor({ stock, unit, quantity, quotedPerShare }: Entry, price: number, rate: number): number {
    if (unit === 'money') return this.sharesForMoney(quantity, price, rate);
    const now = this.feed.instruments[stock].quotedPerShare;
    const hasSplit = Math.abs(Math.log(now / quotedPerShare)) > MIN_SPLIT;
    return quantity / (hasSplit ? quotedPerShare : now);
  }
}
