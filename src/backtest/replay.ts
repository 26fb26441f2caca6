import { DAY, YEAR } from '../core/time.ts';
import { BuyAndHold } from './benchmarks/buy-and-hold.ts';
import type { Account } from './engine/account.ts';
import type { Trading } from './options.ts';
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
  'riskFree',
] as const;

/** A value for each day. `largestPosition`, `turnover` and `overnight` are fractions of equity. */
export type AccountHistory = Readonly<Record<(typeof COLUMNS)[number] | 'time', Float64Array>>;

/** What the positions made between their last closes and today's opens. */
function overnightPnl({ positions }: Account): number {
  let gain = 0;
  for (const { instrument, side, shares, mark } of positions.all()) {
    if (instrument.isPresent && instrument.hasOpen) gain += side * shares * (instrument.open - mark);
  }
  return gain;
}

function tradeOneDay({ account, broker, manager, policy }: Session, { fill }: Trading): void {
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

/** Trades from the feed's day to the end of the calendar. */
export function replay(session: Session, trading: Trading): AccountHistory {
  const { feed, account } = session;
  const time = feed.market.calendar.slice(feed.day);
  const history = {
    time,
    ...Object.fromEntries(COLUMNS.map((name) => [name, new Float64Array(time.length)])),
  } as AccountHistory;
  const holding = new BuyAndHold(feed, trading);
  for (let i = 0; i < time.length; i++) {
    const { equity: before, traded } = account;
    const years = i > 0 ? (time[i] - time[i - 1]) / YEAR : 0;
    if (i > 0) {
      feed.advance();
      account.accrueInterest(years);
    }
    const isNewDate = i > 0 && Math.floor(time[i] / DAY) > Math.floor(time[i - 1] / DAY);
    const overnight = isNewDate ? overnightPnl(account) : 0;
    tradeOneDay(session, trading);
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
    history.riskFree[i] = i > 0 ? history.riskFree[i - 1] * (1 + trading.riskFreeRate * years) : trading.cash;
  }
  return history;
}
