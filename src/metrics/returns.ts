import { countBelow } from '../core/numeric/arrays.ts';
import { covariance, mean, quantiles, standardDeviation } from '../core/numeric/statistics.ts';
import { DAY, formatTime, YEAR } from '../core/time.ts';
import { barReturns, excessReturns, sharpeRatio } from './sharpe.ts';

/** What figures need besides a curve of values. */
export interface CurveBasis {
  readonly time: Float64Array;
  readonly cash: number;
  readonly periodsPerYear: number;
  /** The cash, growing at the risk-free rate. */
  readonly riskFree: Float64Array;
}

/** What any curve of values is judged by. Returns are fractions; a figure that does not exist is NaN. */
export interface CurveFigures {
  readonly finalEquity: number;
  /** The return on investment. */
  readonly totalReturn: number;
  readonly cagr: number;
  readonly volatility: number;
  readonly sharpe: number;
  readonly sortino: number;
  /** 0 or below. */
  readonly maxDrawdown: number;
  /** The longest time from a peak until it was regained or the test ended, in calendar days. */
  readonly longestDrawdownDays: number;
  readonly calmar: number;
}

/** One curve against another. */
export interface BenchmarkScores {
  /** Yearly. */
  readonly alpha: number;
  readonly beta: number;
  /** The Sharpe ratio of the difference in returns. */
  readonly informationRatio: number;
}

export interface PeriodReturn {
  /** `2024` or `2024-03`. */
  readonly period: string;
  readonly return: number;
  readonly benchmarkReturn: number;
}

/** NaN where the divisor is zero. */
export function ratio(top: number, bottom: number): number {
  return bottom === 0 ? NaN : top / bottom;
}

export function drawdownsOf(curve: Float64Array, cash: number): Float64Array {
  const drawdowns = new Float64Array(curve.length);
  for (let i = 0, peak = cash; i < curve.length; i++) {
    peak = Math.max(peak, curve[i]);
    drawdowns[i] = curve[i] / peak - 1;
  }
  return drawdowns;
}

function worstDrawdowns(drawdowns: Float64Array, time: Float64Array): { depth: number; length: number } {
  let depth = 0;
  let length = 0;
  for (let i = 0, peakAt = 0; i < drawdowns.length; i++) {
    depth = Math.min(depth, drawdowns[i]);
    if (drawdowns[i] < 0 || i > peakAt + 1) length = Math.max(length, time[i] - time[peakAt]);
    if (drawdowns[i] === 0) peakAt = i;
  }
  return { depth, length };
}

function downsideDeviation(returns: Float64Array): number {
  let total = 0;
  for (let i = 0; i < returns.length; i++) total += Math.min(0, returns[i]) ** 2;
  return Math.sqrt(total / returns.length);
}

/** Both are returns, so a loss is negative. */
export interface TailRisk {
  readonly valueAtRisk: number;
  readonly expectedShortfall: number;
}

/** Historical value at risk, the `alpha` quantile of the returns, and expected shortfall, the mean of those up to it. */
export function tailRisk(returns: Float64Array, alpha: number): TailRisk {
  const [valueAtRisk] = quantiles(returns, [alpha]);
  return { valueAtRisk, expectedShortfall: mean(returns.filter((value) => value <= valueAtRisk)) };
}

export function figuresOf(curve: Float64Array, { time, cash, periodsPerYear, riskFree }: CurveBasis): CurveFigures {
  const excess = excessReturns(curve, riskFree);
  const finalEquity = curve[curve.length - 1];
  const years = (time[time.length - 1] - time[0]) / YEAR;
  const growth = Math.max(0, finalEquity / cash) ** ratio(1, years);
  const cagr = Number.isFinite(growth) ? growth - 1 : NaN;
  const volatility = standardDeviation(barReturns(curve, cash)) * Math.sqrt(periodsPerYear);
  const { depth, length } = worstDrawdowns(drawdownsOf(curve, cash), time);
  return {
    finalEquity,
    totalReturn: finalEquity / cash - 1,
    cagr,
    volatility,
    sharpe: sharpeRatio(excess, periodsPerYear),
    sortino: ratio(mean(excess), downsideDeviation(excess)) * Math.sqrt(periodsPerYear),
    maxDrawdown: depth,
    longestDrawdownDays: length / DAY,
    calmar: ratio(cagr, -depth),
  };
}

export function compareCurves(curve: Float64Array, other: Float64Array, basis: CurveBasis): BenchmarkScores {
  const { periodsPerYear, riskFree } = basis;
  const ours = excessReturns(curve, riskFree);
  const theirs = excessReturns(other, riskFree);
  const beta = ratio(covariance(ours, theirs), covariance(theirs, theirs));
  const lead = ours.map((value, i) => value - theirs[i]);
  return {
    alpha: (mean(ours) - beta * mean(theirs)) * periodsPerYear,
    beta,
    informationRatio: sharpeRatio(lead, periodsPerYear),
  };
}

/** When the next calendar month or year begins. */
export function endOfPeriod(unit: 'month' | 'year', time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), unit === 'month' ? date.getUTCMonth() + 1 : 12);
}

/** Returns by calendar month or year, each from the last close of the period before. */
export function periodReturns(
  unit: 'month' | 'year',
  equity: Float64Array,
  benchmark: Float64Array,
  { time, cash }: CurveBasis,
): PeriodReturn[] {
  const periods: PeriodReturn[] = [];
  let before = { equity: cash, benchmark: cash };
  for (let start = Math.min(1, time.length - 1); start < time.length; ) {
    const end = countBelow(time, endOfPeriod(unit, time[start]));
    const after = { equity: equity[end - 1], benchmark: benchmark[end - 1] };
    periods.push({
      period: formatTime(time[start]).slice(0, unit === 'month' ? 7 : 4),
      return: before.equity > 0 ? after.equity / before.equity - 1 : NaN,
      benchmarkReturn: after.benchmark / before.benchmark - 1,
    });
    before = after;
    start = end;
  }
  return periods;
}
