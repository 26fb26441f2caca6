// The `treecast/metrics` entry: the scores over plain arrays, each checking what it is given.

import { InputError } from '../core/input-error.ts';
import { mean } from '../core/numeric/statistics.ts';
import { YEAR } from '../core/time.ts';
import type { BootstrapOptions, Interval } from './bootstrap.ts';
import { checkedNumbers, checkNumber, checkSameLength, type Requirement } from './checks.ts';
import type { ClassLabel } from './classes.ts';
import { checkedForecasts, type Probabilities } from './label-scores.ts';
import * as overfitting from './overfitting.ts';
import { meanAuc } from './probability-scores.ts';
import { isCovered, pinballOf, qlikeOf } from './range-scores.ts';
import {
  type BenchmarkScores,
  type CurveFigures,
  compareCurves,
  figuresOf,
  type TailRisk,
  tailRisk,
} from './returns.ts';
import * as roc from './roc.ts';
import * as sharpe from './sharpe.ts';
import * as skill from './skill.ts';

export { InputError } from '../core/input-error.ts';
export type { BootstrapOptions, Interval } from './bootstrap.ts';
export type { ClassScores } from './class-scores.ts';
export type { ClassLabel } from './classes.ts';
export { brierScore, classScores, logLoss, type Probabilities, probabilityScores } from './label-scores.ts';
export type { ProbabilityScores } from './probability-scores.ts';
export { type RegressionScores, regressionScores } from './regression-scores.ts';
export type { BenchmarkScores, CurveFigures, TailRisk } from './returns.ts';
export type { RocCurve } from './roc.ts';
export type { SharpeSample } from './sharpe.ts';

const RETURN: Requirement = [(value) => value >= -1 && value < Infinity, 'a fraction from -1 up, such as 0.05 for 5%'];
const POSITIVE: Requirement = [(value) => value > 0 && value < Infinity, 'a number above 0'];
const FRACTION: Requirement = [(value) => value > 0 && value < 1, 'a fraction between 0 and 1'];
const COUNT: Requirement = [(value) => value >= 1, 'a number from 1 up'];
const BINARY: Requirement = [(value) => value === 0 || value === 1, '0 or 1'];
const NOT_NEGATIVE: Requirement = [(value) => !(value < 0), 'a number from 0 up'];
const ANY: Requirement = [() => true, 'a number'];
/** The work doubles with each block. */
const BLOCK_COUNT: Requirement = [
  (value) => value % 2 === 0 && value >= 2 && value <= 24,
  'an even number from 2 to 24',
];

export interface ReturnOptions {
  /** Bars in a year. Default: 252. */
  readonly periodsPerYear?: number;
  /** Yearly. Sharpe, Sortino and alpha count only what is earned beyond it. Default: 0. */
  readonly riskFreeRate?: number;
}

export type ReturnScores = Omit<CurveFigures, 'finalEquity' | 'longestDrawdownDays'> & TailRisk;

/** The growth of 1. */
function compounded(subject: string, returns: ArrayLike<number>): Float64Array {
  let value = 1;
  return Float64Array.from([0, ...checkedNumbers(subject, returns, RETURN)], (move) => (value *= 1 + move));
}

function basisOf(name: string, curve: Float64Array, options: ReturnOptions = {}) {
  if (typeof options !== 'object')
    throw new InputError(`${name}: options must be an object, such as { periodsPerYear: 12 }.`);
  const { periodsPerYear = 252, riskFreeRate = 0 } = options;
  checkNumber(`${name}: periodsPerYear`, periodsPerYear, POSITIVE);
  checkNumber(`${name}: riskFreeRate`, riskFreeRate, RETURN);
  const time = curve.map((_, bar) => (bar * YEAR) / periodsPerYear);
  return { time, cash: 1, periodsPerYear, riskFree: curve.map((_, bar) => (1 + riskFreeRate / periodsPerYear) ** bar) };
}

/**
 * The yearly Sharpe ratio of each bar's simple return.
 *
 * @example
 * console.log(sharpeRatio([0.002, -0.001, 0.003, -0.002], { riskFreeRate: 0.03 }));
 */
export function sharpeRatio(returns: ArrayLike<number>, options?: ReturnOptions): number {
  const curve = compounded('sharpeRatio: returns', returns);
  return figuresOf(curve, basisOf('sharpeRatio', curve, options)).sharpe;
}

/**
 * What a backtest reports, from each bar's simple return. `alpha` is the tail of the value at risk. Default: 0.05.
 *
 * @example
 * const { sharpe, maxDrawdown } = returnScores([0.02, -0.01, 0.03, -0.04], { periodsPerYear: 12 });
 * console.log(sharpe, maxDrawdown);
 */
export function returnScores(
  returns: ArrayLike<number>,
  options: ReturnOptions & { readonly alpha?: number } = {},
): ReturnScores {
  const { alpha = 0.05 } = options;
  checkNumber('returnScores: alpha', alpha, FRACTION);
  const curve = compounded('returnScores: returns', returns);
  const { finalEquity, longestDrawdownDays, ...figures } = figuresOf(curve, basisOf('returnScores', curve, options));
  return { ...figures, ...tailRisk(Float64Array.from(returns), alpha) };
}

/** Alpha, beta and the information ratio against a benchmark's returns over the same bars. */
export function benchmarkScores(
  returns: ArrayLike<number>,
  benchmark: ArrayLike<number>,
  options?: ReturnOptions,
): BenchmarkScores {
  const curve = compounded('benchmarkScores: returns', returns);
  const other = compounded('benchmarkScores: benchmark', benchmark);
  checkNumber('benchmarkScores: benchmark.length', benchmark.length, [
    (length) => length === returns.length,
    `${returns.length}, as for the returns`,
  ]);
  return compareCurves(curve, other, basisOf('benchmarkScores', curve, options));
}

/** `truth` is 1 for a positive row and 0 for a negative one. */
export function rocCurve(truth: ArrayLike<number>, scores: ArrayLike<number>): roc.RocCurve {
  checkSameLength('rocCurve', truth, scores);
  const classes = checkedNumbers('rocCurve: truth', truth, BINARY);
  return roc.rocCurve(checkedNumbers('rocCurve: scores', scores), (row) => classes[row] === 1);
}

/**
 * The area under `rocCurve`; NaN unless both classes occur. Given `classes` or rows of probabilities, it takes any labels,
 * and averages each class's area against the rest.
 *
 * @example
 * console.log(rocAuc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])); // 0.75
 */
export function rocAuc(truth: ArrayLike<ClassLabel>, scores: Probabilities, classes?: readonly ClassLabel[]): number {
  if (classes || typeof scores?.[0] === 'object') return meanAuc(checkedForecasts('rocAuc', truth, scores, classes));
  return roc.auc(rocCurve(truth as ArrayLike<number>, scores as ArrayLike<number>));
}

/** The mean of a series in time, with its interval from a circular block bootstrap. Default horizon: 1. */
export function meanInterval(
  values: ArrayLike<number>,
  { horizon = 1, alpha = 0.05 }: Partial<BootstrapOptions> = {},
): Interval {
  checkNumber('meanInterval: horizon', horizon, COUNT);
  checkNumber('meanInterval: alpha', alpha, FRACTION);
  return skill.meanInterval(checkedNumbers('meanInterval: values', values), { horizon, alpha });
}

/** What `deflatedSharpe` needs to know of each bar's excess return. */
export function sharpeSample(returns: ArrayLike<number>): sharpe.SharpeSample {
  return sharpe.sharpeSample(checkedNumbers('sharpeSample: returns', returns, RETURN));
}

/** The confidence that the best of `trials` Sharpe ratios, which have this `variance`, is more than luck. All is per bar. */
export function deflatedSharpe(best: sharpe.SharpeSample, trials: number, variance: number): number {
  for (const key of ['sharpe', 'count', 'skewness', 'kurtosis'] as const) {
    checkNumber(`deflatedSharpe: best.${key}, which sharpeSample gives,`, best?.[key], ANY);
  }
  checkNumber('deflatedSharpe: trials', trials, COUNT);
  checkNumber('deflatedSharpe: variance', variance, NOT_NEGATIVE);
  return overfitting.deflatedSharpe(best, trials, variance);
}

/** The probability of backtest overfitting, from each trial's returns. */
export function overfittingChance(trials: readonly ArrayLike<number>[], blockCount?: number): number {
  if (blockCount !== undefined) checkNumber('overfittingChance: blockCount', blockCount, BLOCK_COUNT);
  const checked = Array.from(trials ?? [trials], (returns, i) =>
    checkedNumbers(`overfittingChance: trials[${i}]`, returns),
  );
  return overfitting.overfittingChance(checked, blockCount);
}

/** The mean QLIKE loss of forecast variances. 0 is perfect. */
export function qlike(realised: ArrayLike<number>, forecasts: ArrayLike<number>): number {
  checkSameLength('qlike', realised, forecasts);
  const variances = checkedNumbers('qlike: forecasts', forecasts, POSITIVE);
  return mean(checkedNumbers('qlike: realised', realised, POSITIVE).map((value, i) => qlikeOf(value, variances[i])));
}

/** The mean pinball loss of forecasts of the quantile at `level`, such as 0.05. */
export function pinballLoss(truth: ArrayLike<number>, forecasts: ArrayLike<number>, level: number): number {
  checkSameLength('pinballLoss', truth, forecasts);
  checkNumber('pinballLoss: level', level, FRACTION);
  const quantiles = checkedNumbers('pinballLoss: forecasts', forecasts);
  return mean(checkedNumbers('pinballLoss: truth', truth).map((value, i) => pinballOf(value, quantiles[i], level)));
}

/** The fraction of true values that lie from `low` to `high`, ends included. */
export function coverage(truth: ArrayLike<number>, low: ArrayLike<number>, high: ArrayLike<number>): number {
  for (const ends of [low, high]) checkSameLength('coverage', truth, ends);
  const [lows, highs] = [checkedNumbers('coverage: low', low), checkedNumbers('coverage: high', high)];
  const crossed = lows.findIndex((value, i) => value > highs[i]);
  if (crossed >= 0)
    throw new InputError(`coverage: low[${crossed}] is above high[${crossed}]. Give the lower ends first.`);
  const values = checkedNumbers('coverage: truth', truth);
  return mean(values.map((value, i) => Number(isCovered(value, lows[i], highs[i]))));
}
