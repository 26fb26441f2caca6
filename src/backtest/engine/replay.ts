import { DAY, YEAR } from '../../core/time.ts';
import { endOfPeriod } from '../../metrics/returns.ts';
import { BuyAndHold } from '../benchmarks/buy-and-hold.ts';
import { LastMoveBenchmark } from '../benchmarks/simple-rules.ts';
import type { Trading } from '../options.ts';
import type { Account } from './account.ts';
import type { Session } from './session.ts';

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
  'rebalanced',
  'lastMove',
  'riskFree',
] as const;

/** A value for each day. `largestPosition`, `turnover` and `overnight` are shares of equity. */
export type AccountHistory = Readonly<Record<(typeof COLUMNS)[number] | 'time', Float64Array>>;

/** What the positions made between their last closes and today's opens. */
function openingGain({ positions }: Account): number {
  let gain = 0;
  for (const { ticker, side, shares, mark } of positions.all()) {
    if (ticker.isPresent && ticker.hasOpen) gain += side * shares * (ticker.open - mark);
  }
  return gain;
}

function tradeOneDay({ account, broker, desk, policy }: Session, { fill }: Trading): void {
  broker.fill('open');
  broker.runStops();
  if (fill !== 'same-close') broker.fill('close');
  broker.settleDelistings();
  account.revalue();
  desk.placeOrders(policy);
  if (fill === 'same-close') {
    broker.fill('close');
    account.revalue();
  }
}

/** Trades from the tape's day to the end of the calendar. */
export function replay(session: Session, trading: Trading): AccountHistory {
  const { tape, account } = session;
  const time = tape.market.calendar.slice(tape.day);
  const diary = {
    time,
    ...Object.fromEntries(COLUMNS.map((name) => [name, new Float64Array(time.length)])),
  } as AccountHistory;
  const holding = new BuyAndHold(tape, trading);
  const rebalanced = new BuyAndHold(tape, trading);
  const lastMove = new LastMoveBenchmark(tape, trading, session.broker.costs);
  let nextMonth = endOfPeriod('month', time[0]);
  for (let i = 0; i < time.length; i++) {
    const { equity: before, traded } = account;
    if (time[i] >= nextMonth) {
      rebalanced.rebalance();
      nextMonth = endOfPeriod('month', time[i]);
    }
    const years = i > 0 ? (time[i] - time[i - 1]) / YEAR : 0;
    if (i > 0) {
      tape.advance();
      account.accrueInterest(years);
    }
    const isNewDate = i > 0 && Math.floor(time[i] / DAY) > Math.floor(time[i - 1] / DAY);
    const overnight = isNewDate ? openingGain(account) : 0;
    tradeOneDay(session, trading);
    const { equity, cash, worth, loan } = account;
    diary.equity[i] = equity;
    diary.cash[i] = cash;
    diary.loan[i] = loan;
    // Shares of an equity that is gone mean nothing.
    if (equity > 0 && before > 0) {
      diary.exposure[i] = (worth.long - worth.short) / equity;
      diary.grossExposure[i] = (worth.long + worth.short) / equity;
      diary.largestPosition[i] = worth.largest / equity;
      diary.turnover[i] = (account.traded - traded) / before;
      diary.overnight[i] = overnight / before;
    }
    diary.benchmark[i] = holding.step();
    diary.rebalanced[i] = rebalanced.step();
    diary.lastMove[i] = lastMove.step(trading.riskFreeRate * years);
    diary.riskFree[i] = i > 0 ? diary.riskFree[i - 1] * (1 + trading.riskFreeRate * years) : trading.cash;
  }
  return diary;
}
