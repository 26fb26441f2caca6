import { InputError } from '../core/input-error.ts';
import { listable } from '../core/json.ts';
import { once, withLazy } from '../core/lazy.ts';
import { parseOptions } from '../core/parse-options.ts';
import { periodsPerYear } from '../core/time.ts';
import type { Signals } from '../forecast/signals.ts';
import { checkMarket, type Market, type Stock } from '../market/market.ts';
import { drawdownsOf, type PeriodReturn, periodReturns } from '../metrics/returns.ts';
import { type Attribution, attributionOf } from './analytics/attribution.ts';
import { type Flag, flagsOf } from './analytics/flags.ts';
import { largestWeights, sectorWeights } from './analytics/held-weights.ts';
import {
  averageExposureOf,
  type Benchmarks,
  benchmarksOf,
  type Costs,
  costsOf,
  type Performance,
  performanceOf,
} from './analytics/performance.ts';
import { type Risk, risksOf } from './analytics/risk.ts';
import { type Yardstick, yardstickOf } from './analytics/yardstick.ts';
import { atExposure } from './benchmarks/buy-and-hold.ts';
import { indexCurve } from './benchmarks/index-benchmark.ts';
import { simpleRuleCurves } from './benchmarks/simple-rules.ts';
import { type Trading, type TradingOptions, tradingSchema } from './options.ts';
import { type AccountHistory, replay } from './replay.ts';
import { openSession } from './session.ts';
import { NO_SIGNALS } from './signal-edits.ts';
import type { Strategy } from './strategies/custom.ts';
import type { Curves, Order, TargetWeight, Trade } from './types.ts';

/** A figure that does not exist is NaN. */
export interface Backtest {
  /** The first signal's date, and the last close's. */
  readonly from: string;
  readonly to: string;
  readonly performance: Performance;
  /** What it has to beat, going by what it held. */
  readonly yardstick: Yardstick;
  readonly benchmarks: Benchmarks;
  readonly costs: Costs;
  readonly attribution: Attribution;
  readonly monthly: readonly PeriodReturn[];
  readonly yearly: readonly PeriodReturn[];
  readonly risk: readonly Risk[];
  readonly flags: readonly Flag[];
  /** In order of exit. The positions still open come last, marked at their last close. */
  readonly trades: readonly Trade[];
  /** As placed at each close. Those of the last close have yet to fill. */
  readonly orders: readonly Order[];
  /** The whole portfolio that was wanted after each close that changed it. Empty unless the strategy sets weights. */
  readonly weights: readonly TargetWeight[];
  readonly curves: Curves;
}

export interface BacktestExtras {
  /** Your own strategy, in place of the one in the options. */
  readonly strategy?: Strategy;
  /** An index to compare with. Default: the market's own stock that the `benchmark` option names. */
  readonly index?: Stock;
  /** Where there are no signals, the position in the calendar to start at. Default: 0. */
  readonly firstDay?: number;
}

function namedIndex({ stocks }: Market, symbol: string | undefined): Stock | undefined {
  if (symbol === undefined) return undefined;
  const index = stocks.find((stock) => stock.symbol === symbol);
  if (index) return index;
  throw new InputError(`The benchmark "${symbol}" is not among the stocks. Pass its prices as the index.`);
}

function curvesOf(market: Market, history: AccountHistory, trading: Trading, index?: Stock): Curves {
  const { time, equity, cash, exposure, grossExposure, benchmark, riskFree } = history;
  const simpleRules = once(() => simpleRuleCurves(market, market.calendar.length - time.length, trading));
  return withLazy(
    {
      time: listable(time),
      equity: listable(equity),
      cash: listable(cash),
      exposure: listable(exposure),
      grossExposure: listable(grossExposure),
      benchmark: listable(benchmark),
      riskFree: listable(riskFree),
      ...(index && { index: listable(indexCurve(index, time, benchmark, trading)) }),
    },
    {
      drawdown: () => listable(drawdownsOf(equity, trading.cash)),
      benchmarkAtExposure: () =>
        listable(
          yardstickOf(history) === 'cash' ? riskFree : atExposure(benchmark, averageExposureOf(history), riskFree),
        ),
      rebalanced: () => listable(simpleRules().rebalanced),
      lastMove: () => listable(simpleRules().lastMove),
      largestWeights: () => largestWeights(market, history),
      sectorWeights: () => sectorWeights(market, history),
    },
  );
}

/**
 * Trades the signals from the day of the first one to the last close. Without any, it starts at the first close.
 *
 * @example
 * const market = buildMarket(simulatePrices({ stocks: 3, bars: 400 }));
 * const { signals } = signalsFrom(market, [{ date: '2000-03-01', symbol: 'SIM0001', signal: 'buy' }]);
 * console.log(backtest(market, signals, { costBps: 5 }).performance.sharpe);
 */
export function backtest(
  market: Market,
  signals: Signals = NO_SIGNALS,
  options: TradingOptions = {},
  extra: BacktestExtras = {},
): Backtest {
  checkMarket(market);
  const trading = parseOptions(tradingSchema, options, 'trading');
  const { cash } = trading;
  const index = extra.index ?? namedIndex(market, trading.benchmark);
  const firstDay = signals.day[0] ?? extra.firstDay ?? 0;
  const session = openSession(market, signals, trading, firstDay, extra.strategy);
  const { feed, account, manager } = session;
  const from = feed.date;
  const history = replay(session, trading);
  const curves = curvesOf(market, history, trading, index);
  const basis = {
    time: history.time,
    cash,
    riskFree: history.riskFree,
    periodsPerYear: periodsPerYear(market.calendar),
  };
  const performance = performanceOf(history, account, basis);
  account.logOpenTrades();
  for (const instrument of feed.instruments) instrument.forgetEstimates();
  // A search reads only the performance of most of its backtests.
  return withLazy(
    { from, to: feed.date, performance, yardstick: yardstickOf(history), curves },
    {
      benchmarks: () => benchmarksOf(curves, basis, index?.symbol),
      costs: () => costsOf(history, session, curves.benchmarkAtExposure, cash),
      attribution: () => attributionOf(market, history, account, trading),
      monthly: () => periodReturns('month', history.equity, history.benchmark, basis),
      yearly: () => periodReturns('year', history.equity, history.benchmark, basis),
      risk: () => risksOf({ session, history, performance }, cash),
      flags: () => flagsOf({ ...session, trading, firstDay, index }),
      trades: () => account.trades.toArray(),
      orders: () => manager.orders.toArray(),
      weights: () => manager.weights.toArray(),
    },
  );
}
