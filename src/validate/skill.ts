import { series } from '../dataset/moves.ts';
import { forEachDay } from '../dataset/rows.ts';
import { rankCorrelation, sum } from '../numeric/statistics.ts';
import { type BootstrapOptions, blockBootstrap, dailyTotals, type Interval } from './bootstrap.ts';
import type { Outcomes } from './outcomes.ts';

/** A forecast that ruled out what then happened is charged as if it had given it this chance. */
const LEAST_CHANCE = 1e-6;

export const logLoss = (chance: number) => -Math.log(Math.max(chance, LEAST_CHANCE));

/** The share of a baseline's loss that a forecast removes, from the totals of both. */
export const lossRemoved = ([loss, baselineLoss]: number[]) => 1 - loss / baselineLoss;

/** Each day's log loss, of the forecasts and of the class shares known at the time. */
export function dailyLogLosses({ day, outputs, target, classCount, priors, fold }: Outcomes): number[][] {
  return dailyTotals(day, 2, (row, totals) => {
    totals[0] += logLoss(outputs[row * classCount + target[row]]);
    totals[1] += logLoss(priors[fold[row]][target[row]]);
  });
}

/** 0 is no better than the class shares; 1 is perfect. NaN for a regression. */
export function logLossSkill(outcomes: Outcomes): number {
  return outcomes.classCount > 0 ? lossRemoved(dailyLogLosses(outcomes).map(sum)) : NaN;
}

/** For each day on which it exists, the rank correlation across stocks of the score with the return that followed. */
export function dailyRankIc({ day, score }: Pick<Outcomes, 'day' | 'score'>, returns: Float64Array): number[] {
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
