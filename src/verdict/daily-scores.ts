// The headline scores day by day, from which those of a year, a regime or the whole test are added up.

import { forEachDay, pick, positionsWhere } from '../core/numeric/arrays.ts';
import { mean, sum } from '../core/numeric/statistics.ts';
import { balancedClass } from '../forecast/forecaster.ts';
import { dailyTotals } from '../metrics/bootstrap.ts';
import { type ClassScores, scoresOfConfusion } from '../metrics/class-scores.ts';
import { dailyLogLosses, lossRemoved, rankIcsByDay } from '../metrics/skill.ts';
import { type Blocks, joinedColumns, type Outcomes } from './outcomes.ts';

/** The headline scores. With no skill, log-loss skill and rank IC are 0, and balanced accuracy is one over the classes. */
export interface Headline {
  readonly rows: number;
  readonly logLossSkill: number;
  readonly balancedAccuracy: number;
  /** Against the return from the signal's close, as others quote it. */
  readonly rankIc: number;
  /** Against the return from the first price that a trader could have got. Runs stored by 0.1 lack it. */
  readonly tradableRankIc?: number;
}

/** A value for each day that has outcomes. */
export interface DailyScores {
  readonly day: Float64Array;
  readonly rows: Float64Array;
  /** The mean over that day's stocks. */
  readonly volatility: Float64Array;
  readonly rankIc: Float64Array;
  readonly tradableRankIc: Float64Array;
  /** The log loss of the forecasts and of the class frequencies. Empty for a regression, like `confusion`. */
  readonly losses: readonly Float64Array[];
  /** A column for each true class and likeliest class after balancing. */
  readonly confusion: readonly Float64Array[];
}

function dailyConfusion({ day, target, outputs, classCount, priors, fold }: Outcomes): number[][] {
  return dailyTotals(day, classCount ** 2, (row, totals) => {
    totals[target[row] * classCount + balancedClass(outputs, row * classCount, priors[fold[row]])]++;
  });
}

function dailyColumns(outcomes: Outcomes): number[][] {
  const { day, volatility, classCount } = outcomes;
  const [days, rows, levels]: number[][] = [[], [], []];
  forEachDay(day, (start, end) => {
    days.push(day[start]);
    rows.push(end - start);
    levels.push(mean(volatility.subarray(start, end)));
  });
  const rankIcs = rankIcsByDay(outcomes, [outcomes.forwardReturn, outcomes.tradableReturn]);
  const ofClasses = classCount > 0 ? [...dailyLogLosses(outcomes), ...dailyConfusion(outcomes)] : [];
  return [days, rows, levels, ...rankIcs, ...ofClasses];
}

export function dailyScores(blocks: Blocks): DailyScores {
  const [day, rows, volatility, rankIc, tradableRankIc, ...ofClasses] = joinedColumns(blocks, dailyColumns);
  const [losses, confusion] = [ofClasses.slice(0, 2), ofClasses.slice(2)];
  return { day, rows, volatility, rankIc, tradableRankIc, losses, confusion };
}

/** From the totals of `DailyScores.confusion`. */
export function balancedScores(counts: readonly number[]): ClassScores {
  const length = Math.sqrt(counts.length);
  return scoresOfConfusion(Array.from({ length }, (_, truth) => counts.slice(truth * length, (truth + 1) * length)));
}

export function headline(daily: DailyScores, includes = (_day: number) => true): Headline {
  const days = positionsWhere(daily.day.length, (i) => includes(daily.day[i]));
  const total = (column: Float64Array) => sum(pick(column, days));
  const meanIc = (column: Float64Array) => mean(pick(column, days).filter(Number.isFinite));
  return {
    rows: total(daily.rows),
    logLossSkill: lossRemoved(daily.losses.map(total)),
    balancedAccuracy: balancedScores(daily.confusion.map(total)).balancedAccuracy,
    rankIc: meanIc(daily.rankIc),
    tradableRankIc: meanIc(daily.tradableRankIc),
  };
}
