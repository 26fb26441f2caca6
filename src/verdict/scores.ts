import { argMax, pick, positionsWhere, series } from '../core/numeric/arrays.ts';
import { mean } from '../core/numeric/statistics.ts';
import type { LabelOptions } from '../dataset/labels.ts';
import { balancedClass } from '../forecast/forecaster.ts';
import { SIGNAL_NAMES, type SignalName } from '../forecast/signals.ts';
import { type ClassScores, chanceScores, classScores } from '../metrics/class-scores.ts';
import { type RegressionScores, regressionScores } from '../metrics/regression-scores.ts';
import { auc, type RocCurve, rocCurve } from '../metrics/roc.ts';
import { dailyRankIc, logLossSkill } from '../metrics/skill.ts';
import type { Outcomes } from './outcomes.ts';

const ROC_POINTS = 100;
/** An even sample of this many rows fixes the area under the curve to about 0.002. */
const ROC_ROWS = 100_000;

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

export interface ClassReport {
  readonly names: readonly string[];
  /** The learner's own calls, beside always calling the class that was commonest in training. */
  readonly called: ClassScores;
  readonly majorityAccuracy: number;
  /** Calling the likeliest class after balancing, beside the same calls dealt at random. */
  readonly balanced: ClassScores;
  readonly chance: ClassScores;
  /** Each class against the rest; chance is an area of 0.5. */
  readonly roc: readonly { auc: number; falsePositiveRates: number[]; truePositiveRates: number[] }[];
}

export interface SignalOutcome {
  readonly signal: SignalName;
  readonly rows: number;
  readonly meanReturn: number;
  /** The share of them that went on to rise. */
  readonly upShare: number;
}

export interface ForecastScores extends Headline {
  readonly classes?: ClassReport;
  /** The naive forecast of a price is the last close, and of anything else its training mean. */
  readonly regression?: { readonly model: RegressionScores; readonly naive: RegressionScores };
  readonly bySignal: readonly SignalOutcome[];
}

function balancedScores({ target, outputs, classCount, priors, fold }: Outcomes): ClassScores {
  const calls = series(target.length, (row) => balancedClass(outputs, row * classCount, priors[fold[row]]));
  return classScores(target, calls, classCount);
}

export function headline(outcomes: Outcomes): Headline {
  return {
    rows: outcomes.row.length,
    logLossSkill: logLossSkill(outcomes),
    balancedAccuracy: outcomes.classCount > 0 ? balancedScores(outcomes).balancedAccuracy : NaN,
    rankIc: mean(dailyRankIc(outcomes, outcomes.forwardReturn)),
    tradableRankIc: mean(dailyRankIc(outcomes, outcomes.tradableReturn)),
  };
}

function thinned(curve: RocCurve) {
  const last = curve.thresholds.length - 1;
  const count = Math.min(ROC_POINTS, last);
  const thin = (rates: number[]) => Array.from({ length: count + 1 }, (_, i) => rates[Math.round((i * last) / count)]);
  return {
    auc: auc(curve),
    falsePositiveRates: thin(curve.falsePositiveRates),
    truePositiveRates: thin(curve.truePositiveRates),
  };
}

function classReport(outcomes: Outcomes): ClassReport {
  const { target, calls, outputs, classCount, priors, fold } = outcomes;
  const names = classCount === 2 ? ['down', 'up'] : SIGNAL_NAMES;
  const commonest = priors.map((prior) => argMax(prior));
  const balanced = balancedScores(outcomes);
  const step = Math.ceil(target.length / ROC_ROWS);
  const probabilitiesOf = (k: number) =>
    series(Math.ceil(target.length / step), (i) => outputs[i * step * classCount + k]);
  return {
    names,
    called: classScores(target, calls, classCount),
    majorityAccuracy: mean(series(target.length, (row) => Number(target[row] === commonest[fold[row]]))),
    balanced,
    chance: chanceScores(balanced),
    roc: names.map((_, k) => thinned(rocCurve(probabilitiesOf(k), (i) => target[i * step] === k))),
  };
}

function regressionReport({ target, outputs, close, priors, fold }: Outcomes, label: LabelOptions) {
  const naive = label.kind === 'price' ? close : series(target.length, (row) => priors[fold[row]][0]);
  return { model: regressionScores(target, outputs), naive: regressionScores(target, naive) };
}

export function signalOutcomes({
  signal,
  tradableReturn,
}: Pick<Outcomes, 'signal' | 'tradableReturn'>): SignalOutcome[] {
  return SIGNAL_NAMES.map((name, index) => {
    const moves = pick(
      tradableReturn,
      positionsWhere(signal.length, (row) => signal[row] === index - 1),
    );
    return {
      signal: name,
      rows: moves.length,
      meanReturn: mean(moves),
      upShare: mean(moves.map((move) => Number(move > 0))),
    };
  }).reverse();
}

export function scoreForecasts(outcomes: Outcomes, label: LabelOptions): ForecastScores {
  const detail =
    outcomes.classCount > 0 ? { classes: classReport(outcomes) } : { regression: regressionReport(outcomes, label) };
  return { ...headline(outcomes), ...(outcomes.row.length > 0 && detail), bySignal: signalOutcomes(outcomes) };
}
