import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { countBelow } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import { parseOptions } from '../core/parse-options.ts';
import { parseIsoTime } from '../core/time.ts';
import { suggest } from '../core/words.ts';
import type { Signals } from '../forecast/signals.ts';
import type { Market, Stock } from '../market/market.ts';
import { copiedOpensOf } from '../market/unavailable-prices.ts';
import type { BacktestExtras } from './backtest.ts';
import { minorUnitOf } from './engine/logs/order-log.ts';
import type { Position } from './engine/position.ts';
import { asQuoted } from './engine/quoted-shares.ts';
import { type Trading, type TradingOptions, tradingSchema } from './options.ts';
import { openSession, type Session } from './session.ts';
import { LONG, type Order, SHORT } from './types.ts';

const entrySchema = z.strictObject({
  price: z.number().positive().optional().describe("The average price paid, as quoted. Default: that date's close."),
  date: z.string().optional().describe('The date of the first fill. Default: the last bar.'),
});

export const holdingsSchema = z.strictObject({
  cash: z.number().describe('Cash in the account, with what short sales brought in.'),
  shares: z.record(z.string(), z.number()).default({}).describe('Shares by symbol, negative when short.'),
  entries: z.record(z.string(), entrySchema).default({}).describe('By symbol, what stops are measured from.'),
  outside: z
    .record(z.string(), z.number())
    .default({})
    .describe('By symbol, the worth of each holding that is not to be traded.'),
});

/** An account as a broker's statement shows it, in quoted prices and shares. */
export type Holdings = z.input<typeof holdingsSchema>;

/** All in whole shares at quoted prices. */
export interface OrderPlan {
  /** Cash and holdings at the last close. */
  readonly equity: number;
  /** The holdings that are left alone. Slots, weights and caps are fractions of the equity without them. */
  readonly outside: readonly { readonly symbol: string; readonly value: number }[];
  /** The fraction of that equity for which a portfolio's caps leave no room. */
  readonly unplaced: number;
  /** Sales first. All are cut to the limit on volume, and purchases to what the account can pay for at the last close's prices. */
  readonly orders: readonly Order[];
  /** The same before any cut, as the backtest places them; it cuts them as they fill. */
  readonly wanted: readonly Order[];
  /** The stops and targets to rest in the market once the orders have filled. `price` is the level. */
  readonly stops: readonly Order[];
  /** The symbols whose orders the limit on volume cut. The rest of each is for later bars. */
  readonly cappedByVolume: readonly string[];
  /** The symbols that got no order because one share costs more than their slot. */
  readonly tooDear: readonly string[];
}

export interface OrderExtras extends Pick<BacktestExtras, 'strategy'> {
  /** The prices of outside holdings. One without any is taken to move as the market's stocks do. */
  readonly outsidePrices?: readonly Stock[];
}

function takeOver(
  { feed, account, broker }: Session,
  { fill }: Trading,
  stock: number,
  quotedShares: number,
  { price, date }: z.output<typeof entrySchema> = {},
): void {
  const instrument = feed.instruments[stock];
  const { prices, bar: last } = instrument;
  const entryBar = date === undefined ? last : Math.min(last, countBelow(prices.time, parseIsoTime(date)));
  const adjustment = prices.close[entryBar] / prices.quotedClose[entryBar];
  const entryPrice = (price ?? prices.quotedClose[entryBar]) * adjustment;
  const side = quotedShares > 0 ? LONG : SHORT;
  const position = account.open(stock, side, entryPrice, entryBar, instrument.quoteUnits * adjustment);
  position.shares = Math.abs(quotedShares) / instrument.quotedPerShare;
  broker.stops.arm(position, date === undefined ? last : Math.max(0, entryBar - 1));
  const hadOpen = prices.has.open && !prices.lacksOpen?.[entryBar] && !copiedOpensOf(prices)[entryBar];
  const firstWatched = fill === 'next-open' && hadOpen ? entryBar : entryBar + 1;
  for (let bar = firstWatched; bar <= last; bar++) if (prices.tradable[bar]) broker.stops.trail(position, bar);
}

/** What an order in the plan comes to: quoted shares, by symbol. */
type Sizes = Map<string, number>;

/** Makes the sales at the last close, as far as the volume allows. */
function fillExits({ account, broker }: Session, capped: Set<string>): Sizes {
  const sizes: Sizes = new Map();
  for (const { stock, shares: wanted, reason } of broker.exits.all()) {
    const position = account.positions.get(stock) as Position;
    const { instrument } = position;
    const room = broker.volume.roomAhead(instrument);
    const shares = wanted <= room ? wanted : broker.tradableLot(instrument, room);
    if (shares < wanted) capped.add(instrument.prices.symbol);
    if (shares > 0) account.exit(position, shares, instrument.close, broker.rateAhead(instrument, shares), reason);
    broker.volume.take(instrument, shares);
    sizes.set(instrument.prices.symbol, asQuoted(shares, instrument.quotedPerShare));
  }
  return sizes;
}

/** Makes the purchases at the last close, as far as the volume and the account allow. */
function fillEntries({ feed, account, broker }: Session, capped: Set<string>): Sizes {
  const due = broker.entries.all().map(({ stock, side, quantity }) => {
    const instrument = feed.instruments[stock];
    const isReversing = account.positions.get(stock)?.side === -side;
    const count = Math.min(quantity, isReversing ? 0 : broker.volume.roomAhead(instrument) * instrument.quotedPerShare);
    if (instrument.inLots(count) < quantity) capped.add(instrument.prices.symbol);
    const rate = broker.rateAhead(instrument, count / instrument.quotedPerShare);
    return { instrument, side, count, rate, value: count * instrument.shareValue };
  });
  const cost = sum(due.map(({ value, rate }) => value * rate));
  const scale = broker.affordableFraction(sum(due.map(({ value }) => value)), cost, due.length, 'close');
  const sizes: Sizes = new Map();
  for (const { instrument, side, count, rate } of due) {
    const shares = instrument.inLots(count * scale);
    const { stock, quotedPerShare, close, bar } = instrument;
    if (shares > 0) broker.stops.arm(account.enter(stock, side, shares / quotedPerShare, close, rate), bar);
    sizes.set(instrument.prices.symbol, shares);
  }
  return sizes;
}

function possibleOrders(session: Session, wanted: readonly Order[]): Pick<OrderPlan, 'orders' | 'cappedByVolume'> {
  const capped = new Set<string>();
  const resized = (actions: readonly Order['action'][], sizes: Sizes) =>
    wanted
      .filter(({ action }) => actions.includes(action))
      .map((order) => ({ ...order, shares: sizes.get(order.symbol) ?? 0 }));
  const sales = resized(['sell', 'cover'], fillExits(session, capped));
  const purchases = resized(['buy', 'short'], fillEntries(session, capped));
  return { orders: [...sales, ...purchases].filter(({ shares }) => shares > 0), cappedByVolume: [...capped] };
}

function restingStops({ feed, account, broker }: Session, { stops }: Trading): Order[] {
  if (stops.watch === 'close') return [];
  return account.positions.all().flatMap((position) => {
    const { prices, quotedPerShare, adjustment } = position.instrument;
    return broker.stops.levelsOf(position).map(({ reason, price }) => ({
      date: feed.date,
      symbol: prices.symbol,
      action: position.side === LONG ? 'sell' : 'cover',
      shares: asQuoted(broker.partOf(position, stops.exitShare), quotedPerShare),
      price: price / adjustment,
      ...minorUnitOf(prices),
      reason,
    }));
  });
}

/** The orders that the backtest's strategy would place after the last close, in whole shares at quoted prices. */
export function ordersFor(
  market: Market,
  signals: Signals,
  options: TradingOptions,
  holdings: Holdings,
  { strategy, outsidePrices = [] }: OrderExtras = {},
): OrderPlan {
  const trading = { ...parseOptions(tradingSchema, options, 'trading'), wholeShares: true };
  const { cash, shares, entries, outside: values } = parseOptions(holdingsSchema, holdings, 'holdings');
  const session = openSession(market, signals, trading, market.calendar.length - 1, strategy);
  const symbols = market.stocks.map(({ symbol }) => symbol);
  for (const [symbol, count] of Object.entries(shares)) {
    if (count === 0) continue;
    const stock = symbols.indexOf(symbol);
    if (stock < 0) throw new InputError(`holdings: there are no prices for "${symbol}". ${suggest(symbol, symbols)}`);
    takeOver(session, trading, stock, count, entries[symbol]);
  }
  const outside = Object.entries(values).map(([symbol, value]) => ({ symbol, value }));
  session.account.outside = outside.map(({ symbol, value }) => ({
    value,
    prices: outsidePrices.find((stock) => stock.symbol === symbol),
  }));
  session.account.cash = cash;
  session.account.revalue();
  session.manager.placeOrders(session.policy);
  const equity = session.account.equity + sum(Object.values(values));
  const wanted = session.manager.orders.toArray();
  const tooDear = [...session.manager.tooDear.keys()].map((stock) => symbols[stock]);
  return {
    equity,
    outside,
    unplaced: session.manager.maxUnplaced,
    wanted,
    ...possibleOrders(session, wanted),
    stops: restingStops(session, trading),
    tooDear,
  };
}
