import { forEachDay, series } from '../core/numeric/arrays.ts';
import { ranks } from '../core/numeric/ranks.ts';
import { correlation } from '../core/numeric/statistics.ts';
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

interface Scores {
  readonly day: Int32Array;
  readonly score: Float64Array;
}

/** A forecast that ruled out what then happened is charged as if it had given it this probability. */
const MIN_PROBABILITY = 1e-6;

export const logLoss = (probability: number) => -Math.log(Math.max(probability, MIN_PROBABILITY));

/** A skill score: 1 − loss / the baseline's loss. 0 is no better than the baseline, and 1 is perfect. */
export const lossRemoved = ([loss, baselineLoss]: number[]) => 1 - loss / baselineLoss;

/** Each day's log loss, of the forecasts and of the class frequencies known at the time. */
export function dailyLogLosses({ day, outputs, target, classCount, priors, fold }: ClassForecasts): number[][] {
  return dailyTotals(day, 2, (row, totals) => {
    totals[0] += logLoss(outputs[row * classCount + target[row]]);
    totals[1] += logLoss(priors[fold[row]][target[row]]);
  });
}

/** For each day and set of returns, their rank correlation with the score across stocks; NaN where there is none. */
export function rankIcsByDay({ day, score }: Scores, returns: readonly Float64Array[]): number[][] {
  const daily = returns.map((): number[] => []);
  forEachDay(day, (start, end) => {
    const ranked = end - start > 1 && ranks(score.subarray(start, end));
    for (let k = 0; k < returns.length; k++)
      daily[k].push(ranked ? correlation(ranked, ranks(returns[k].subarray(start, end))) : NaN);
  });
  return daily;
}

/** The same for one set of returns, on the days when it exists. */
export const dailyRankIc = (scores: Scores, returns: Float64Array) =>
  rankIcsByDay(scores, [returns])[0].filter(Number.isFinite);

/** The mean of a daily figure, with its interval. */
export function meanInterval(daily: ArrayLike<number>, options: BootstrapOptions): Interval {
  return blockBootstrap([daily, series(daily.length, () => 1)], ([total, days]) => total / days, options);
}
