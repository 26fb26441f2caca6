import { mean, sum } from '../../core/numeric/statistics.ts';
import { YEAR } from '../../core/time.ts';
import {
  type BenchmarkScores,
  type CurveBasis,
  type CurveFigures,
  compareCurves,
  figuresOf,
  ratio,
} from '../../metrics/returns.ts';
import type { Account } from '../engine/account.ts';
import type { TradeLog } from '../engine/logs/trade-log.ts';
import { BASIS_POINT } from '../engine/options.ts';
import type { AccountHistory } from '../replay.ts';
import type { Session } from '../session.ts';
import type { Curves } from '../types.ts';
import { yardstickOf } from './yardstick.ts';

/** Alpha, beta and the information ratio are against holding the same stocks. */
export interface Performance extends CurveFigures, BenchmarkScores {
  /** The return of holding the same stocks over the same days. */
  readonly benchmarkReturn: number;
  /** Longs less shorts over equity, on average. */
  readonly averageExposure: number;
  /** How many times a year the equity is bought and sold again. */
  readonly turnover: number;
  /** This and the figures below leave out the positions that are still open. */
  readonly closedTrades: number;
  readonly winRate: number;
  readonly profitFactor: number;
  readonly averageTradeReturn: number;
  /** The lowest `pnl`. */
  readonly worstTrade: number;
  readonly averageBarsHeld: number;
}

export interface Benchmark extends CurveFigures {
  readonly title: string;
  /** The strategy's alpha, beta and information ratio against this benchmark. */
  readonly strategy: BenchmarkScores;
}

export interface Benchmarks {
  readonly holding: Benchmark;
  /** Holding at the strategy's average exposure or, where cash is the yardstick, cash. */
  readonly atExposure: Benchmark;
  readonly rebalanced: Benchmark;
  readonly lastMove: Benchmark;
  readonly index?: Benchmark;
}

export interface Costs {
  /** Basis points, spread, price impact and commissions. */
  readonly trading: number;
  /** Fees for borrowed shares. */
  readonly borrowing: number;
  /** Interest on borrowed cash. */
  readonly interest: number;
  readonly total: number;
  /** The value of all fills. */
  readonly traded: number;
  /** What a side cost on average, in basis points. */
  readonly paidBps: number;
  /** The cost per side at which the lead over the benchmark `atExposure` is gone; 0 if there is none even for free. */
  readonly breakEvenBps: number;
  /** The cost per side at which the profit is gone; 0 if there is none even for free. */
  readonly zeroProfitBps: number;
  /**
   * The starting cash at which price impact takes that same lead; 0 if no account is small
   * enough to have one. NaN with a flat cost or without volumes, since size then costs nothing.
   */
  readonly capacity: number;
}

/** The first close comes before any order could fill, so it does not count. */
export function averageExposureOf({ exposure }: AccountHistory): number {
  return mean(exposure.subarray(1)) || 0;
}

export function benchmarksOf(curves: Curves, basis: CurveBasis, indexSymbol?: string): Benchmarks {
  const benchmark = (title: string, curve: Float64Array): Benchmark => ({
    title,
    ...figuresOf(curve, basis),
    strategy: compareCurves(curves.equity, curve, basis),
  });
  return {
    holding: benchmark('Holding', curves.benchmark),
    atExposure: benchmark(
      yardstickOf(curves) === 'cash' ? 'Cash' : 'Holding at the same exposure',
      curves.benchmarkAtExposure,
    ),
    rebalanced: benchmark('Holding, rebalanced monthly', curves.rebalanced),
    lastMove: benchmark('Repeating the last move', curves.lastMove),
    ...(curves.index && { index: benchmark(`Holding ${indexSymbol}`, curves.index) }),
  };
}

function tradeFigures({ totals }: TradeLog) {
  return {
    closedTrades: totals.count,
    winRate: totals.wins / totals.count,
    profitFactor: ratio(totals.gained, totals.lost),
    averageTradeReturn: totals.returns / totals.count,
    worstTrade: totals.count > 0 ? totals.worst : NaN,
    averageBarsHeld: totals.bars / totals.count,
  };
}

export function performanceOf(history: AccountHistory, account: Account, basis: CurveBasis): Performance {
  const { time, equity, benchmark, turnover } = history;
  return {
    ...figuresOf(equity, basis),
    benchmarkReturn: benchmark[benchmark.length - 1] / basis.cash - 1,
    ...compareCurves(equity, benchmark, basis),
    averageExposure: averageExposureOf(history),
    turnover: ratio(sum(turnover) / 2, (time[time.length - 1] - time[0]) / YEAR),
    ...tradeFigures(account.trades),
  };
}

export function costsOf(
  history: AccountHistory,
  { feed, account, broker }: Session,
  atExposure: Float64Array,
  cash: number,
): Costs {
  const firstDay = feed.market.calendar.length - history.time.length;
  const { paid, traded, equity } = account;
  const paidBps = ratio(paid.trading, traded) / BASIS_POINT;
  // Each further unit of cost takes the turnover, as a fraction of equity, off the logarithm of the final equity.
  const costToReach = (level: number) =>
    Math.max(0, paidBps + ratio(Math.log(Math.max(0, equity) / level), sum(history.turnover)) / BASIS_POINT);
  return {
    ...paid,
    total: paid.trading + paid.borrowing + paid.interest,
    traded,
    paidBps,
    breakEvenBps: costToReach(atExposure[atExposure.length - 1]),
    zeroProfitBps: costToReach(cash),
    // It is a rough estimate, and more digits would hide that.
    capacity: Number((cash * broker.costs.capacity.multiple(history.equity, atExposure, firstDay)).toPrecision(2)),
  };
}
