import { type Notice, notice } from '../../core/notice.ts';
import { formatTime } from '../../core/time.ts';
import { someOf } from '../../core/words.ts';
import type { Stock } from '../../market/market.ts';
import { copiedOpensOf } from '../../market/unavailable-prices.ts';
import type { MarketFeed } from '../engine/market-feed.ts';
import type { Trading } from '../options.ts';
import { unplacedMessage } from '../portfolio/caps.ts';
import type { Session } from '../session.ts';

/** A notice about a backtest. */
export interface Flag extends Notice {
  /** The same as `code`. */
  readonly kind: keyof typeof CHECKS;
}

interface Evidence extends Session {
  readonly trading: Trading;
  readonly firstDay: number;
  readonly index?: Stock;
}

/** A fully invested account pays for purchases from sales, which costs and the night's move often leave a little short. */
const MAX_USUAL_SHORTFALL = 0.02;

const lastTime = ({ time }: Stock) => time[time.length - 1];

function symbolsOf(stocks: Iterable<number>, { market }: MarketFeed): string {
  return someOf([...stocks].map((stock) => market.stocks[stock].symbol));
}

/** Each gives its message, or nothing when it does not apply. */
const CHECKS = {
  'same-close': ({ trading }) =>
    trading.fill === 'same-close' &&
    "Orders filled at the signal's own close, which nobody can do: the close must be known to make the signal.",
  'no-costs': ({ trading, broker }) =>
    broker.costs.floor + trading.commission === 0 && 'Trading was free in this test. In a real account it is not.',
  'no-opens': ({ trading, feed }) => {
    const symbols = someOf(feed.market.stocks.filter(({ has }) => !has.open).map(({ symbol }) => symbol));
    return trading.fill === 'next-open' && symbols && `With no opens for ${symbols}, orders filled at the next close.`;
  },
  'copied-opens': ({ trading, feed, firstDay }) => {
    const copying = feed.market.stocks.filter((stock) => stock.day[copiedOpensOf(stock).lastIndexOf(1)] > firstDay);
    const symbols = someOf(copying.map(({ symbol }) => symbol));
    return (
      trading.fill === 'next-open' &&
      symbols &&
      `For a time, the opens of ${symbols} only repeat the last close. Orders then filled at the next close.`
    );
  },
  'no-trades': ({ account }) => account.traded === 0 && 'No order filled, so the account stayed in cash.',
  'short-of-cash': ({ broker: { counts, maxShortfall }, manager }) =>
    counts.shortOfCash > 0 &&
    (manager.weights.isEmpty || maxShortfall > MAX_USUAL_SHORTFALL) &&
    `For want of cash, ${counts.shortOfCash} of the orders were cut or dropped.`,
  'dearer-than-slot': ({ manager, feed }) => {
    const orders = [...manager.tooDear].map(
      ([stock, day]) => `${feed.market.stocks[stock].symbol} (${feed.dateOn(day)})`,
    );
    return (
      orders.length > 0 &&
      `Orders for ${someOf(orders)} were dropped, as one share or lot cost more than the slot. Add cash, or allow fractions.`
    );
  },
  'caps-leave-cash': ({ manager: { maxUnplaced } }) => maxUnplaced > 0 && unplacedMessage(maxUnplaced),
  'capped-by-volume': ({ broker: { counts } }) =>
    counts.cappedByVolume > 0 &&
    `For want of volume, ${counts.cappedByVolume} of the fills were cut short, and the rest of each order waited.`,
  'limit-locked': ({ broker, feed }) => {
    const symbols = symbolsOf(broker.locked, feed);
    return (
      symbols && `Orders for ${symbols} waited through bars that jumped with no range, as if locked at a price limit.`
    );
  },
  'margin-call': ({ broker }) =>
    broker.counts.marginCalls > 0 && 'Equity fell below the maintenance margin, and the broker closed every position.',
  ruin: ({ account }) => account.equity <= 0 && 'The account lost all its money.',
  delisted: ({ broker, feed }) => {
    const symbols = symbolsOf(broker.delisted, feed);
    return symbols && `The prices of ${symbols} ended while held, and the last price was taken as what holders got.`;
  },
  'short-index': ({ index, feed }) =>
    index &&
    lastTime(index) < feed.market.calendar[feed.day] &&
    `The benchmark ${index.symbol} ends on ${formatTime(lastTime(index))}, and stays flat from then on.`,
} satisfies Record<string, (evidence: Evidence) => string | false | undefined>;

/** These make the figures meaningless. */
const SEVERE = new Set(['same-close', 'no-trades', 'margin-call', 'ruin']);

export function flagsOf(evidence: Evidence): Flag[] {
  return Object.entries(CHECKS).flatMap(([kind, check]) => {
    const message = check(evidence);
    return message ? notice(kind, SEVERE.has(kind) ? 'high' : 'medium', message, { kind: kind as Flag['kind'] }) : [];
  });
}
