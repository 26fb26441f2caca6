import { forEachDay, series } from '../core/numeric/arrays.ts';
import { rankCorrelation, sum } from '../core/numeric/statistics.ts';
import { type BootstrapOptions, blockBootstrap, dailyTotals, type Interval } from './bootstrap.ts';

/** Forecasts in order of day, each beside what happened. */
interface ClassForecasts {
  readonly day: Int32Array;
  readonly classCount: number;
  /** Each row's probability of each class. */
  readonly outputs: Float64Array;
  readonly target: Float64Array;
  /** Each row's position among `priors`, which hold the class frequencies that were known at the time. */
  readonly fold: Int32Array;
  readonly priors: readonly Float64Array[];
}

/** A forecast that ruled out what then happened is charged as if it had given it this probability. */
const MIN_PROBABILITY = 1e-6;

export const logLoss = (probability: number) => -Math.log(Math.max(probability, MIN_PROBABILITY));

/** A skill score: 1 − loss / the baseline's loss. */
export const lossRemoved = ([loss, baselineLoss]: number[]) => 1 - loss / baselineLoss;

/** Each day's log loss, of the forecasts and of the class frequencies known at the time. */
export function dailyLogLosses({ day, outputs, target, classCount, priors, fold }: ClassForecasts): number[][] {
  return dailyTotals(day, 2, (row, totals) => {
    totals[0] += logLoss(outputs[row * classCount + target[row]]);
    totals[1] += logLoss(priors[fold[row]][target[row]]);
  });
}

/** 0 is no better than the class frequencies; 1 is perfect. NaN for a regression. */
export function logLossSkill(forecasts: ClassForecasts): number {
  return forecasts.classCount > 0 ? lossRemoved(dailyLogLosses(forecasts).map(sum)) : NaN;
}

/** For each day on which it exists, the rank correlation across stocks of the score with the return that followed. */
export function dailyRankIc({ day, score }: { day: Int32Array; score: Float64Array }, returns: Float64Array): number[] {
  const correlations: number[] = [];
  forEachDay(day, (start, end) => {
    if (end - start > 1) correlations.push(rankCorrelation(score.subarray(start, end), returns.subarray(start, end)));
  });
  return correlations.filter(Number.isFinite);
}

/** The mean of a daily figure, with its interval. */
export function meanInterval(daily: ArrayLike<number>, options: BootstrapOptions): Interval {
  return blockBootstrap([daily, series(daily.length, () => 1)], ([total, days]) => total / days, options);
}
