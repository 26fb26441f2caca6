// Where the return came from. Each part is summed in money, so that the parts add up to the total with no linking.

import { countBelow } from '../../core/numeric/arrays.ts';
import type { Market } from '../../market/market.ts';
import { fillPriceOn } from '../benchmarks/buy-and-hold.ts';
import type { Account } from '../engine/account.ts';
import type { Trading } from '../options.ts';
import type { AccountHistory } from '../replay.ts';
import { hasSectors } from './held-weights.ts';
import { averageExposureOf } from './performance.ts';

/** Fractions of the starting cash, which add up to the total return. */
export interface Attribution {
  /** Holding's return on the account's average exposure. */
  readonly market: number;
  /** Holding's return on the exposure above or below that average. */
  readonly timing: number;
  /** What the sectors held made over the average stock. Absent without sectors. */
  readonly sectors?: number;
  /** What the positions made beyond all those. Absent for one stock. */
  readonly selection?: number;
  /** Earned on cash, less that paid on loans. */
  readonly interest: number;
  /** Of trading and of borrowed shares; 0 or below. */
  readonly costs: number;
}

/** Totals over a group of stocks, for each bar of the test. */
class Group {
  /** The money in them at the close before, longs less shorts. */
  readonly held: Float64Array;
  /** The money put into them at the open, less that taken out. */
  readonly bought: Float64Array;
  readonly count: Float64Array;
  readonly fromClose: Float64Array;
  readonly fromOpen: Float64Array;

  constructor(bars: number) {
    const column = () => new Float64Array(bars);
    this.held = column();
    this.bought = column();
    this.count = column();
    this.fromClose = column();
    this.fromOpen = column();
  }

  /** What that money would have made in the group's average stock: `held` from the close, and `bought` from the open. */
  averageGains(): { held: number; bought: number } {
    const gains = { held: 0, bought: 0 };
    this.count.forEach((count, i) => {
      if (count === 0) return;
      gains.held += (this.held[i] * this.fromClose[i]) / count;
      gains.bought += (this.bought[i] * this.fromOpen[i]) / count;
    });
    return gains;
  }
}

function groupsOf({ stocks, calendar }: Market, { time, positions }: AccountHistory, trading: Trading) {
  const firstDay = calendar.length - time.length;
  const all = new Group(time.length);
  const bySector = new Map<string | undefined, Group>();
  stocks.forEach((prices, stock) => {
    const { day, close, member, sector } = prices;
    const groups = [all, bySector.get(sector) ?? new Group(time.length)];
    bySector.set(sector, groups[1]);
    const shares = positions.sharesOf(stock);
    for (let bar = Math.max(1, countBelow(day, firstDay + 1)); bar < day.length; bar++) {
      const i = day[bar] - firstDay;
      const open = trading.fill === 'next-open' ? fillPriceOn(prices, bar, trading) : close[bar];
      for (const group of groups) {
        group.held[i] += shares[i - 1] * close[bar - 1];
        group.bought[i] += (shares[i] - shares[i - 1]) * open;
        if (!member[bar - 1]) continue;
        group.count[i]++;
        group.fromClose[i] += close[bar] / close[bar - 1] - 1;
        group.fromOpen[i] += close[bar] / open - 1;
      }
    }
  });
  return { all, sectors: [...bySector.values()] };
}

/** docs/backtest.md has the formulas. */
export function attributionOf(
  market: Market,
  history: AccountHistory,
  { paid }: Account,
  trading: Trading,
): Attribution {
  const { equity, cash, benchmark, riskFree } = history;
  const averageExposure = averageExposureOf(history);
  const groups = groupsOf(market, history, trading);
  const average = groups.all.averageGains();
  let [fromMarket, timing, interest] = [0, average.bought, -paid.interest];
  for (let i = 1; i < equity.length; i++) {
    const move = benchmark[i] / benchmark[i - 1] - 1 || 0;
    const usual = averageExposure * equity[i - 1];
    fromMarket += usual * move;
    timing += (equity[i - 1] - cash[i - 1] - usual) * move;
    interest += Math.max(0, cash[i - 1]) * (riskFree[i] / riskFree[i - 1] - 1);
  }
  const sectorGains = groups.sectors.map((group) => group.averageGains());
  const sectors = sectorGains.reduce(
    (total, { held, bought }) => total + held + bought,
    -average.held - average.bought,
  );
  const costs = -paid.trading - paid.borrowing;
  const rest = equity[equity.length - 1] - trading.cash - fromMarket - timing - sectors - interest - costs;
  // With one stock there is nothing to choose: the rest is from fills inside a bar, such as a stop's.
  const isOneStock = market.stocks.length === 1;
  const ofCash = (money: number) => money / trading.cash + 0;
  return {
    market: ofCash(fromMarket),
    timing: ofCash(isOneStock ? timing + rest : timing),
    ...(hasSectors(market) && { sectors: ofCash(sectors) }),
    ...(!isOneStock && { selection: ofCash(rest) }),
    interest: ofCash(interest),
    costs: ofCash(costs),
  };
}
