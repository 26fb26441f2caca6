import { type Holdings, type OrderPlan, ordersFor } from '../../backtest/orders-for.ts';
import { unplacedMessage } from '../../backtest/portfolio/caps.ts';
import { rebalanceDays } from '../../backtest/portfolio/schedule.ts';
import type { Order } from '../../backtest/types.ts';
import { InputError } from '../../core/input-error.ts';
import { type Notice, notice } from '../../core/notice.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { formatTime } from '../../core/time.ts';
import { someOf } from '../../core/words.ts';
import type { Signals } from '../../forecast/signals.ts';
import { type RiskOfOrders, riskOfOrders } from '../../live/account-risk-orders.ts';
import type { Forecasting } from '../../live/daily-signals.ts';
import type { Market } from '../../market/market.ts';
import { customStrategyOf } from '../../study/run-study.ts';
import { type AccountOptions, loadAccount, type Markets } from './holdings.ts';
import { symbolsOf } from './prices.ts';

function entryNotices({ study }: Pick<Forecasting, 'study'>, { shares = {}, entries = {} }: Holdings): Notice[] {
  const { stopLoss, takeProfit, trailing, maxBars, unit } = study.trading.stops;
  const needs = [
    ['price', stopLoss ?? takeProfit ?? trailing],
    ['date', trailing ?? maxBars ?? (unit && unit !== 'fraction' ? (stopLoss ?? takeProfit) : undefined)],
  ] as const;
  return needs.flatMap(([field, stop]) => {
    const lacking = Object.keys(shares).filter((symbol) => shares[symbol] && entries[symbol]?.[field] === undefined);
    if (stop === undefined || lacking.length === 0) return [];
    return notice(
      'no-entry',
      'medium',
      `The holdings give no entry_${field} for ${someOf(lacking)}, so their stops may not be the tested strategy's.`,
    );
  });
}

/** A broker may refuse such an order, where the backtest fills it at the open. */
function passedStopNotices({ stops }: OrderPlan, { stocks }: Market): Notice[] {
  const closes = new Map(stocks.map(({ symbol, quotedClose }) => [symbol, quotedClose[quotedClose.length - 1]]));
  const passed = stops.filter(({ symbol, action, reason, price }) => {
    const close = closes.get(symbol) as number;
    const waitsBelow = (action === 'sell') !== (reason === 'take-profit');
    return waitsBelow ? close < price : close > price;
  });
  if (passed.length === 0) return [];
  return [
    notice(
      'stop-passed',
      'medium',
      `The last close is already past the stop or target for ${someOf([...symbolsOf(passed)])}. Unless the price comes back, the tested strategy exits at once.`,
    ),
  ];
}

function cutOrderNotices({ wanted, orders, cappedByVolume, tooDear }: OrderPlan): Notice[] {
  const sharesOf = (list: readonly Order[], of: string) =>
    sum(list.map(({ symbol, shares }) => (symbol === of ? shares : 0)));
  const rests = cappedByVolume.map(
    (symbol) => `${symbol} (${Math.round(sharesOf(wanted, symbol) - sharesOf(orders, symbol))} shares left)`,
  );
  const notices = [
    [
      rests,
      'capped-by-volume',
      'were cut to a share of the usual volume. The tested strategy trades the rest on the next bars.',
    ],
    [tooDear, 'dearer-than-slot', 'were dropped, as one share or lot costs more than the slot.'],
  ] as const;
  return notices.flatMap(([symbols, code, fate]) =>
    symbols.length > 0 ? notice(code, 'medium', `Orders for ${someOf(symbols)} ${fate}`) : [],
  );
}

/** An empty list of orders would otherwise read as an account that is on target. */
function scheduleNotices({ study }: Pick<Forecasting, 'study'>, { wanted }: OrderPlan, { calendar }: Market): Notice[] {
  const { rebalance } = study.trading.strategy;
  const last = rebalance && rebalanceDays(calendar, rebalance).at(-1);
  if (last === undefined || last === calendar.length - 1 || wanted.some(({ reason }) => reason === 'signal')) return [];
  const message = `This is no rebalance. The strategy trades after the first close of each ${rebalance}, and last did after ${formatTime(calendar[last])}.`;
  return [notice('no-rebalance', 'low', message)];
}

const unplacedNotices = ({ unplaced }: OrderPlan) =>
  unplaced > 0 ? [notice('caps-leave-cash', 'medium', unplacedMessage(unplaced))] : [];

/** What the tested strategy would do with the user's account, given the signals of its whole universe. */
export async function planOrders(
  by: Omit<Forecasting, 'model'>,
  { universe, market }: Pick<Markets, 'market'> & Partial<Markets>,
  signals: Signals,
  options: AccountOptions,
): Promise<{ account: OrderPlan; risk: RiskOfOrders; notices: Notice[] }> {
  if (!universe) throw new InputError("Orders need the prices of the study's own stocks. Give them as `prices`.");
  const { holdings, priced, notices } = await loadAccount({ universe, market }, options);
  const extras = { strategy: customStrategyOf(by.study, by.plugins), outsidePrices: market.stocks };
  const account = ordersFor(universe, signals, by.study.trading, holdings, extras);
  return {
    account,
    risk: priced ? riskOfOrders(account.outside.length > 0 ? market : universe, priced, account.orders) : {},
    notices: [
      ...notices,
      ...entryNotices(by, holdings),
      ...cutOrderNotices(account),
      ...passedStopNotices(account, universe),
      ...unplacedNotices(account),
      ...scheduleNotices(by, account, universe),
    ],
  };
}
