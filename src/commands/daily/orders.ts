import { type Holdings, type OrderPlan, ordersFor } from '../../backtest/orders-for.ts';
import type { Order } from '../../backtest/types.ts';
import { InputError } from '../../core/input-error.ts';
import { type Notice, notice } from '../../core/notice.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { someOf } from '../../core/words.ts';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import { readHoldings } from '../../io/holdings-file.ts';
import { type RiskOfOrders, riskOfOrders } from '../../live/account-risk-orders.ts';
import { type Forecasting, lastBarSignals } from '../../live/daily-signals.ts';
import type { Market } from '../../market/market.ts';
import { styleOf } from '../../market/read-options.ts';
import { customStrategyOf } from '../../study/run-study.ts';
import { type DailyPriceOptions, symbolsOf } from './prices.ts';

export interface AccountOptions extends Pick<DailyPriceOptions, 'data'> {
  /** A file of `symbol,shares` rows, or the holdings themselves. With this or `cash`, orders are listed. */
  readonly holdings?: string | Holdings;
  /** The account's cash, in place of that in the holdings. */
  readonly cash?: number;
}

async function holdingsOf({ holdings, cash, data = {} }: AccountOptions, { stocks }: Market): Promise<Holdings> {
  if (typeof holdings !== 'string') return { ...holdings, cash: cash ?? holdings?.cash ?? NaN };
  const symbols = stocks.map(({ symbol }) => symbol);
  return readHoldings(holdings, symbols, { cash, ...styleOf(data) });
}

function entryNotices({ study }: Forecasting, { shares = {}, entries = {} }: Holdings): Notice[] {
  const { stopLoss, takeProfit, trailing, maxBars } = study.trading.stops;
  const needs = [
    ['price', stopLoss ?? takeProfit ?? trailing],
    ['date', trailing ?? maxBars],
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
    [tooDear, 'dearer-than-slot', 'were dropped, as one share costs more than the slot.'],
  ] as const;
  return notices.flatMap(([symbols, code, fate]) =>
    symbols.length > 0 ? notice(code, 'medium', `Orders for ${someOf(symbols)} ${fate}`) : [],
  );
}

/** What the tested strategy would do with the user's account, given the signals of its whole universe. */
export async function planOrders(
  by: Forecasting,
  universe: Market | undefined,
  signals: readonly LatestSignal[],
  options: AccountOptions,
): Promise<{ account: OrderPlan; risk: RiskOfOrders; notices: Notice[] }> {
  if (!universe) throw new InputError("Orders need the prices of the study's own stocks. Give them as `prices`.");
  const holdings = await holdingsOf(options, universe);
  const strategy = customStrategyOf(by.study, by.plugins);
  const account = ordersFor(universe, lastBarSignals(universe, signals), by.study.trading, holdings, { strategy });
  const notices = [...entryNotices(by, holdings), ...cutOrderNotices(account), ...passedStopNotices(account, universe)];
  return { account, risk: riskOfOrders(universe, holdings, account.orders), notices };
}
