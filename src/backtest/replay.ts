import { DAY, YEAR } from '../core/time.ts';
import type { Signals } from '../forecast/signals.ts';
import type { Market } from '../market/market.ts';
import { excessReturns } from '../metrics/sharpe.ts';
import { PositionLog } from './analytics/position-log.ts';
import { BuyAndHold } from './benchmarks/buy-and-hold.ts';
import type { Account } from './engine/account.ts';
import type { Trading } from './options.ts';
import { joinFeed, openFeed, type Session, withoutLogs } from './session.ts';

const COLUMNS = [
  'equity',
  'cash',
  'exposure',
  'grossExposure',
  'largestPosition',
  'loan',
  'turnover',
  'overnight',
  'benchmark',
] as const;

/** A value for each day. `largestPosition`, `turnover` and `overnight` are fractions of equity. */
export type AccountHistory = Readonly<Record<(typeof COLUMNS)[number] | 'time' | 'riskFree', Float64Array>> & {
  readonly positions: PositionLog;
};

/** What the positions made between their last closes and today's opens. */
function overnightPnl({ positions }: Account): number {
  let gain = 0;
  for (const { instrument, side, shares, mark } of positions.all()) {
    if (instrument.isPresent && instrument.hasOpen) gain += side * shares * (instrument.open - mark);
  }
  return gain;
}

function tradeOneDay({ account, broker, manager, policy }: Session, { fill }: Trading, years: number): void {
  account.accrueInterest(years);
  broker.fill('open');
  broker.runStops();
  if (fill !== 'same-close') broker.fill('close');
  broker.settleDelistings();
  account.revalue();
  manager.placeOrders(policy);
  if (fill === 'same-close') {
    broker.fill('close');
    account.revalue();
  }
}

/** The years from the close before to the one at `i`. */
const yearsTo = (time: Float64Array, i: number) => (i > 0 ? (time[i] - time[i - 1]) / YEAR : 0);

/** The starting cash, growing at the risk-free rate. */
function riskFreeCurve(time: Float64Array, { cash, riskFreeRate }: Trading): Float64Array {
  const curve = new Float64Array(time.length).fill(cash);
  for (let i = 1; i < time.length; i++) curve[i] = curve[i - 1] * (1 + riskFreeRate * yearsTo(time, i));
  return curve;
}

/** Trades from the feed's day to the end of the calendar. */
export function replay(session: Session, trading: Trading): AccountHistory {
  const { feed, account } = session;
  const time = feed.market.calendar.slice(feed.day);
  const history = {
    time,
    riskFree: riskFreeCurve(time, trading),
    positions: new PositionLog(feed.instruments.length, time.length),
    ...Object.fromEntries(COLUMNS.map((name) => [name, new Float64Array(time.length)])),
  } as AccountHistory;
  const firstDay = feed.day;
  account.onFill = (position) => history.positions.record(feed.day - firstDay, position);
  const holding = new BuyAndHold(feed, trading);
  for (let i = 0; i < time.length; i++) {
    const { equity: before, traded } = account;
    if (i > 0) feed.advance();
    const isNewDate = i > 0 && Math.floor(time[i] / DAY) > Math.floor(time[i - 1] / DAY);
    const overnight = isNewDate ? overnightPnl(account) : 0;
    tradeOneDay(session, trading, yearsTo(time, i));
    const { equity, cash, worth, loan } = account;
    history.equity[i] = equity;
    history.cash[i] = cash;
    history.loan[i] = loan;
    // Fractions of an equity that is gone mean nothing.
    if (equity > 0 && before > 0) {
      history.exposure[i] = (worth.long - worth.short) / equity;
      history.grossExposure[i] = (worth.long + worth.short) / equity;
      history.largestPosition[i] = worth.largest / equity;
      history.turnover[i] = (account.traded - traded) / before;
      history.overnight[i] = overnight / before;
    }
    history.benchmark[i] = holding.step();
  }
  return history;
}

/**
 * The excess returns that a backtest of each set of signals from `firstDay` would have. The accounts trade side by side
 * on one feed, so that each day's prices are read once for all, and they keep no logs.
 */
export function replayReturns(
  market: Market,
  signalSets: readonly Signals[],
  trading: Trading,
  firstDay: number,
): Float64Array[] {
  const feed = openFeed(market, trading, firstDay);
  const sessions = signalSets.map((signals) => withoutLogs(joinFeed(feed, signals, trading)));
  const time = market.calendar.subarray(firstDay);
  const equities = sessions.map(() => new Float64Array(time.length));
  for (let i = 0; i < time.length; i++) {
    if (i > 0) feed.advance();
    const years = yearsTo(time, i);
    for (let k = 0; k < sessions.length; k++) {
      tradeOneDay(sessions[k], trading, years);
      equities[k][i] = sessions[k].account.equity;
    }
  }
  const riskFree = riskFreeCurve(time, trading);
  return equities.map((equity) => excessReturns(equity, riskFree));
}
