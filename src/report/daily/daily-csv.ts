import type { OrderPlan } from '../../backtest/orders-for.ts';
import type { Order } from '../../backtest/types.ts';
import { type Cell, toCsv } from '../../core/csv.ts';
import type { LatestSignal } from '../../forecast/latest-signals.ts';
import { RANGE_NAMES } from '../../forecast/range/predict.ts';
import type { DailySignals } from '../../live/daily-view.ts';
import { savedValue } from '../cells.ts';

/** `cautions`, such as the verdict on direction, stand on every line, so that no signal travels without them. */
export function signalsCsv(signals: readonly LatestSignal[], cautions: Readonly<Record<string, () => Cell>>): string {
  return toCsv(signals, {
    date: ({ date }) => date,
    symbol: ({ symbol }) => symbol,
    signal: ({ signal }) => signal,
    p_sell: ({ pSell }) => pSell,
    p_hold: ({ pHold }) => pHold,
    p_buy: ({ pBuy }) => pBuy,
    score: ({ score }) => score,
    ...(signals[0]?.expectedReturn !== undefined && {
      expected_return: ({ expectedReturn }: LatestSignal) => expectedReturn,
    }),
    close: ({ close }) => close,
    ...cautions,
    reasons: ({ reasons }) => reasons.map(({ text }) => text).join(' | '),
    ...(signals[0]?.sellBelow !== undefined && {
      sell_below: ({ sellBelow }: LatestSignal) => sellBelow,
      buy_above: ({ buyAbove }: LatestSignal) => buyAbove,
    }),
    ...Object.fromEntries(RANGE_NAMES.map((name) => [name, (signal: LatestSignal) => signal[name]])),
    range_low: ({ rangeLow }) => rangeLow,
    range_high: ({ rangeHigh }) => rangeHigh,
    range_end: ({ rangeEnd }) => rangeEnd,
    unusual_inputs: ({ unusualInputs = [] }) => unusualInputs.map(({ text }) => text).join(' | '),
  });
}

function cautionColumns({ act, problems, verdict }: DailySignals): Record<string, () => Cell> {
  return {
    act_on: () => act.date,
    act_at: () => act.at,
    direction_verdict: () => verdict.direction,
    problems: () => [...new Set(problems.map(({ kind }) => kind))].join(' '),
  };
}

function ordersCsv(result: DailySignals, { orders, stops }: OrderPlan): string {
  const typed = (list: readonly Order[], type: (order: Order) => string) =>
    list.map((order) => ({ ...order, type: type(order) }));
  const resting = typed(stops, ({ reason }) => (reason === 'take-profit' ? 'limit' : 'stop'));
  return toCsv([...typed(orders, () => 'market'), ...resting], {
    date: ({ date }) => date,
    symbol: ({ symbol }) => symbol,
    action: ({ action }) => action,
    type: ({ type }) => type,
    shares: ({ shares }) => shares,
    price: ({ price }) => savedValue(price, 'price'),
    reason: ({ reason }) => reason,
    ...cautionColumns(result),
  });
}

/** The orders, if an account was given, or else the signals. */
export function dailyCsv(result: DailySignals): string {
  return result.account ? ordersCsv(result, result.account) : signalsCsv(result.signals, cautionColumns(result));
}
