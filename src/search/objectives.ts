import { InputError } from '../core/input-error.ts';
import { argMax } from '../core/numeric/arrays.ts';
import { mean } from '../core/numeric/statistics.ts';
import { balancedClass } from '../forecast/forecaster.ts';
import { blockBootstrap, dailyTotals, type Interval } from '../metrics/bootstrap.ts';
import { dailyLogLosses, lossRemoved } from '../metrics/skill.ts';
import type { Outcomes } from '../verdict/outcomes.ts';
import { directionSkill, sharpeGain } from '../verdict/significance.ts';

/** A study's out-of-sample record. */
interface Tested {
  readonly outcomes: Outcomes;
  readonly forecastsPrice: boolean;
  readonly returns: Float64Array;
  readonly benchmarkReturns: Float64Array;
  readonly periodsPerYear: number;
}

/** Higher is better. `baseline` is what no skill scores on the same rows. */
export interface Score extends Interval {
  readonly baseline: number;
}

const NO_SCORE: Score = { estimate: NaN, low: NaN, high: NaN, baseline: NaN };

function skill({ outcomes, forecastsPrice }: Tested): Score {
  const { classCount, day, outputs, target, close, priors, fold } = outcomes;
  const squaredErrors = () =>
    dailyTotals(day, 2, (row, totals) => {
      totals[0] += (outputs[row] - target[row]) ** 2;
      totals[1] += ((forecastsPrice ? close[row] : priors[fold[row]][0]) - target[row]) ** 2;
    });
  const losses = classCount > 0 ? dailyLogLosses(outcomes) : squaredErrors();
  return { ...blockBootstrap(losses, lossRemoved, outcomes), baseline: 0 };
}

function accuracy({ outcomes }: Tested): Score {
  const { day, calls, target, priors, fold } = outcomes;
  const commonest = priors.map((prior) => argMax(prior));
  const daily = dailyTotals(day, 2, (row, totals) => {
    totals[0] += Number(calls[row] === target[row]);
    totals[1] += Number(calls[row] >= 0);
  });
  const baseline = mean(target.map((label, row) => Number(label === commonest[fold[row]])));
  return { ...blockBootstrap(daily, ([hits, called]) => hits / called, outcomes), baseline };
}

function balancedAccuracy({ outcomes }: Tested): Score {
  const { day, outputs, target, classCount, priors, fold } = outcomes;
  const daily = dailyTotals(day, 2 * classCount, (row, totals) => {
    totals[target[row]] += Number(balancedClass(outputs, row * classCount, priors[fold[row]]) === target[row]);
    totals[classCount + target[row]]++;
  });
  const recalls = (totals: number[]) => totals.slice(0, classCount).map((hits, k) => hits / totals[classCount + k]);
  const meanRecall = (totals: number[]) => mean(recalls(totals).filter(Number.isFinite));
  return { ...blockBootstrap(daily, meanRecall, outcomes), baseline: 1 / classCount };
}

function sharpe({ outcomes, returns, benchmarkReturns, periodsPerYear }: Tested): Score {
  const ratioOf = (moves: Float64Array) => sharpeGain(moves, new Float64Array(moves.length), periodsPerYear, outcomes);
  return { ...ratioOf(returns), baseline: ratioOf(benchmarkReturns).estimate };
}

const direction = ({ outcomes }: Tested): Score => ({ ...directionSkill([outcomes], outcomes), baseline: 0 });

const measures = { 'balanced-accuracy': balancedAccuracy, accuracy, skill, direction, sharpe };

export type Objective = keyof typeof measures;
export type Scores = Readonly<Record<Objective, Score>>;
export const OBJECTIVES = Object.keys(measures) as [Objective, ...Objective[]];

const suits = (objective: Objective, classCount: number) => classCount > 0 || !objective.endsWith('accuracy');

export function checkObjective(objective: Objective, classCount: number): Objective {
  if (suits(objective, classCount)) return objective;
  throw new InputError(`A regression has no ${objective}. Choose the objective skill, direction or sharpe.`);
}

export function scoresOf(tested: Tested): Scores {
  const { classCount, row } = tested.outcomes;
  const scoreOf = (name: Objective) => (row.length > 0 && suits(name, classCount) ? measures[name](tested) : NO_SCORE);
  return Object.fromEntries(OBJECTIVES.map((name) => [name, scoreOf(name)])) as Scores;
}
