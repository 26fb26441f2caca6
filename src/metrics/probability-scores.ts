import { series } from '../core/numeric/arrays.ts';
import { mean } from '../core/numeric/statistics.ts';
import { auc, rocCurve } from './roc.ts';

export interface ProbabilityScores {
  /** The mean of −ln(the probability given to what happened). Lower is better. */
  readonly logLoss: number;
  /** The mean of Σ (probability − outcome)² over the classes, halved for two classes. Lower is better. */
  readonly brier: number;
  /** The mean, over the classes that occurred, of the area under each one's ROC curve against the rest. 0.5 is chance. */
  readonly auc: number;
}

/** `truth` holds classes 0, 1, 2... and `probabilities` holds `classCount` values for each row. */
export interface ProbabilityForecasts {
  readonly truth: Float64Array;
  readonly probabilities: Float64Array;
  readonly classCount: number;
}

/** A probability of 0 counts as the machine epsilon, as in scikit-learn. */
export function meanLogLoss({ truth, probabilities, classCount }: ProbabilityForecasts): number {
  return mean(truth.map((k, row) => -Math.log(Math.max(probabilities[row * classCount + k], Number.EPSILON))));
}

export function meanBrier({ truth, probabilities, classCount }: ProbabilityForecasts): number {
  let total = 0;
  for (let row = 0, cell = 0; row < truth.length; row++) {
    for (let k = 0; k < classCount; k++) total += (probabilities[cell++] - Number(truth[row] === k)) ** 2;
  }
  return total / truth.length / (classCount === 2 ? 2 : 1);
}

export function meanAuc({ truth, probabilities, classCount }: ProbabilityForecasts): number {
  const areaOf = (k: number) => {
    const scores = series(truth.length, (row) => probabilities[row * classCount + k]);
    return auc(rocCurve(scores, (row) => truth[row] === k));
  };
  return classCount === 2 ? areaOf(1) : mean(series(classCount, areaOf).filter(Number.isFinite));
}

export function scoreProbabilities(forecasts: ProbabilityForecasts): ProbabilityScores {
  return { logLoss: meanLogLoss(forecasts), brier: meanBrier(forecasts), auc: meanAuc(forecasts) };
}
