import { InputError } from '../input/input-error.ts';
import { suggest } from '../input/suggest.ts';
import { checkOneCurrency } from '../market/currencies.ts';
import type { Market } from '../market/market.ts';
import type { Signals } from '../validate/signals.ts';
import { Account } from './account.ts';
import { Broker } from './broker.ts';
import { Desk, type Policy } from './desk.ts';
import type { Trading } from './options.ts';
import { customPolicy, type Strategy } from './strategies/custom.ts';
import { createPolicy } from './strategies/registry.ts';
import { Tape } from './tape.ts';

/** The parts that trade together. A backtest and tomorrow's orders start from the same ones. */
export interface Session {
  readonly tape: Tape;
  readonly account: Account;
  readonly broker: Broker;
  readonly desk: Desk;
  readonly policy: Policy;
}

export function openSession(market: Market, signals: Signals, trading: Trading, day: number, own?: Strategy): Session {
  checkOneCurrency(market.stocks);
  const symbols = market.stocks.map(({ symbol }) => symbol);
  const unknown = Object.keys(trading.delistingPrices).find((symbol) => !symbols.includes(symbol));
  if (unknown)
    throw new InputError(`delistingPrices: there are no prices for "${unknown}". ${suggest(unknown, symbols)}`);
  const tape = new Tape(market, day, trading);
  const account = new Account(tape, trading);
  const broker = new Broker(tape, account, trading);
  const desk = new Desk(tape, account, broker, signals, trading);
  const policy = own ? customPolicy(own, symbols) : createPolicy(trading.strategy, signals);
  return { tape, account, broker, desk, policy };
}
