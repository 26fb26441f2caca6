import { InputError } from '../../core/input-error.ts';
import { suggest } from '../../core/words.ts';
import type { Signals } from '../../forecast/signals.ts';
import { checkOneCurrency } from '../../market/currencies.ts';
import type { Market } from '../../market/market.ts';
import type { Trading } from '../options.ts';
import { customPolicy, type Strategy } from '../strategies/custom.ts';
import { createPolicy } from '../strategies/registry.ts';
import { Account } from './account.ts';
import { Broker } from './broker.ts';
import { MarketFeed } from './market-feed.ts';
import { OrderManager, type Policy } from './order-manager.ts';

/** The parts that trade together. A backtest and tomorrow's orders start from the same ones. */
export interface Session {
  readonly tape: MarketFeed;
  readonly account: Account;
  readonly broker: Broker;
  readonly desk: OrderManager;
  readonly policy: Policy;
}

export function openSession(market: Market, signals: Signals, trading: Trading, day: number, own?: Strategy): Session {
  checkOneCurrency(market.stocks);
  const symbols = market.stocks.map(({ symbol }) => symbol);
  const unknown = Object.keys(trading.delistingPrices).find((symbol) => !symbols.includes(symbol));
  if (unknown)
    throw new InputError(`delistingPrices: there are no prices for "${unknown}". ${suggest(unknown, symbols)}`);
  const tape = new MarketFeed(market, day, trading);
  const account = new Account(tape, trading);
  const broker = new Broker(tape, account, trading);
  const desk = new OrderManager(tape, account, broker, signals, trading);
  const policy = own ? customPolicy(own, symbols) : createPolicy(trading.strategy, signals);
  return { tape, account, broker, desk, policy };
}
