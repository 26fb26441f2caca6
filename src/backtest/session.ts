import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import type { Signals } from '../forecast/signals.ts';
import { checkOneCurrency } from '../market/currencies.ts';
import type { Market } from '../market/market.ts';
import { Account } from './engine/account.ts';
import { Broker } from './engine/broker.ts';
import { MarketFeed } from './engine/market-feed.ts';
import { OrderManager, type Policy } from './engine/order-manager.ts';
import type { Trading } from './options.ts';
import { NO_SIGNALS } from './signal-edits.ts';
import type { Strategy } from './strategies/custom.ts';
import { createPolicy } from './strategies/registry.ts';

/** The parts that trade together. A backtest and tomorrow's orders start from the same ones. */
export interface Session {
  readonly feed: MarketFeed;
  readonly account: Account;
  readonly broker: Broker;
  readonly manager: OrderManager;
  readonly policy: Policy;
}

export function openFeed(market: Market, trading: Trading, day: number): MarketFeed {
  checkOneCurrency(market.stocks);
  const symbols = market.stocks.map(({ symbol }) => symbol);
  for (const option of ['delistingPrices', 'lotSize'] as const) {
    const unknown = Object.keys(trading[option] ?? {}).find((symbol) => !symbols.includes(symbol));
    if (unknown) throw new InputError(`${option}: there are no prices for "${unknown}". ${suggest(unknown, symbols)}`);
  }
  return new MarketFeed(market, day, trading);
}

/** A new account on a feed. No account changes its feed, so many can share one. */
export function joinFeed(feed: MarketFeed, given: Signals, trading: Trading, own?: Strategy): Session {
  const { policy, signals } = createPolicy(feed.market, given, trading, own);
  const account = new Account(feed, trading);
  const broker = new Broker(feed, account, trading);
  const manager = new OrderManager(feed, account, broker, signals, trading);
  return { feed, account, broker, manager, policy };
}

export function openSession(market: Market, given: Signals, trading: Trading, day: number, own?: Strategy): Session {
  return joinFeed(openFeed(market, trading, day), given, trading, own);
}

/** For an account of which only the equity is read. */
export function withoutLogs(session: Session): Session {
  const { account, broker, manager } = session;
  for (const log of [account.trades, manager.orders, manager.weights, broker.costs.capacity]) log.isOn = false;
  return session;
}

/** Refuses options that these prices or any forecast cannot meet, before a study spends time on fitting. */
export function checkTrading(market: Market, trading: Trading, own?: Strategy): void {
  const none = new Float64Array();
  openSession(market, { ...NO_SIGNALS, score: none, expectedReturn: none }, trading, market.calendar.length - 1, own);
}
