import * as z from 'zod';
import { InputError } from '../input/input-error.ts';
import { parseOptions } from '../input/parse-options.ts';
import { suggest } from '../input/suggest.ts';
import type { Market } from '../market/market.ts';
import { parseIsoTime } from '../market/time.ts';
import { countBelow } from '../numeric/arrays.ts';
import { sum } from '../numeric/statistics.ts';
import type { Signals } from '../validate/signals.ts';
import type { BacktestExtras } from './backtest.ts';
import { wholePart } from './broker.ts';
import { LONG, type Order, SHORT } from './ledger.ts';
import { type Trading, type TradingOptions, tradingSchema } from './options.ts';
import { asQuoted, type Position } from './position.ts';
import { openSession, type Session } from './session.ts';

const entrySchema = z.strictObject({
  price: z.number().positive().optional().describe("The average price paid, as quoted. Default: that date's close."),
  date: z.string().optional().describe('The date of the first fill. Default: the last bar.'),
});

const holdingsSchema = z.strictObject({
  cash: z.number().describe('Cash in the account, with what short sales brought in.'),
  shares: z.record(z.string(), z.number()).default({}).describe('Shares by symbol, negative when short.'),
  entries: z.record(z.string(), entrySchema).default({}).describe('By symbol, what stops are measured from.'),
});

/** An account as a broker's statement shows it, in quoted prices and shares. */
export type Holdings = z.input<typeof holdingsSchema>;

/** All in whole shares at quoted prices. */
export interface OrderPlan {
  /** Cash and holdings at the last close. */
  readonly equity: number;
  /** Sales first. Purchases are cut to what the account can pay for at the last close's prices. */
  readonly orders: readonly Order[];
  /** The same before any cut, as the backtest places them; it cuts them as they fill. */
  readonly wanted: readonly Order[];
  /** The stops and targets to rest in the market once the orders have filled. `price` is the level. */
  readonly stops: readonly Order[];
}

function takeOver(
  { tape, account, broker }: Session,
  { fill }: Trading,
  stock: number,
  quotedShares: number,
  { price, date }: z.output<typeof entrySchema> = {},
): void {
  const ticker = tape.tickers[stock];
  const { prices, bar: last } = ticker;
  const entryBar = date === undefined ? last : Math.min(last, countBelow(prices.time, parseIsoTime(date)));
  const quotedPerShare = prices.close[entryBar] / prices.quotedClose[entryBar];
  const entryPrice = (price ?? prices.quotedClose[entryBar]) * quotedPerShare;
  const side = quotedShares > 0 ? LONG : SHORT;
  const position = account.open(stock, side, entryPrice, entryBar, quotedPerShare);
  position.shares = Math.abs(quotedShares) / ticker.quotedPerShare;
  const firstWatched = fill === 'next-open' && prices.has.open ? entryBar : entryBar + 1;
  for (let bar = firstWatched; bar <= last; bar++) if (prices.tradable[bar]) broker.stops.trail(position, bar);
}

/** Fills the orders at the last close, to find what can be paid for. */
function affordableOrders({ tape, account, broker }: Session, wanted: readonly Order[]): Order[] {
  for (const { stock, shares, reason } of broker.exits.all()) {
    account.exit(account.positions.get(stock) as Position, shares, tape.tickers[stock].close, reason);
  }
  const entries = broker.entries.all();
  const value = sum(entries.map(({ stock, quantity }) => quantity * tape.tickers[stock].quote));
  const scale = broker.affordableShare(value, entries.length, 'close');
  for (const { stock, side, quantity } of entries) {
    const shares = wholePart(quantity * scale);
    const { quotedPerShare, close } = tape.tickers[stock];
    if (shares > 0) account.enter(stock, side, shares / quotedPerShare, close);
  }
  const opens = ({ action }: Order) => action === 'buy' || action === 'short';
  const cut = wanted.filter(opens).map((order) => ({ ...order, shares: wholePart(order.shares * scale) }));
  return [...wanted.filter((order) => !opens(order)), ...cut.filter(({ shares }) => shares > 0)];
}

function restingStops({ tape, account, broker }: Session, { stops }: Trading): Order[] {
  if (stops.watch === 'close') return [];
  return account.positions.all().flatMap((position) => {
    const { prices, quotedPerShare } = position.ticker;
    return broker.stops.levelsOf(position).map(({ reason, price }) => ({
      date: tape.date,
      symbol: prices.symbol,
      action: position.side === LONG ? 'sell' : 'cover',
      shares: asQuoted(broker.partOf(position, stops.exitShare), quotedPerShare),
      price: price / quotedPerShare,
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
  { strategy }: Pick<BacktestExtras, 'strategy'> = {},
): OrderPlan {
  const trading = { ...parseOptions(tradingSchema, options, 'trading'), wholeShares: true };
  const { cash, shares, entries } = parseOptions(holdingsSchema, holdings, 'holdings');
  const session = openSession(market, signals, trading, market.calendar.length - 1, strategy);
  const symbols = market.stocks.map(({ symbol }) => symbol);
  for (const [symbol, count] of Object.entries(shares)) {
    if (count === 0) continue;
    const stock = symbols.indexOf(symbol);
    if (stock < 0) throw new InputError(`holdings: there are no prices for "${symbol}". ${suggest(symbol, symbols)}`);
    takeOver(session, trading, stock, count, entries[symbol]);
  }
  session.account.cash = cash;
  session.account.revalue();
  session.desk.placeOrders(session.policy);
  const { equity } = session.account;
  const wanted = session.desk.orders.toArray();
  return { equity, wanted, orders: affordableOrders(session, wanted), stops: restingStops(session, trading) };
}
