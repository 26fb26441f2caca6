import { classScores } from '../metrics/class-scores.ts';
import { meanBrier, type ProbabilityScores, scoreProbabilities } from '../metrics/probability-scores.ts';
import { type RegressionScores, regressionScores } from '../metrics/regression-scores.ts';

/** Those of the other task are NaN: a regression has no accuracy, and a classifier no RMSE. */
export interface ValidationScores extends ProbabilityScores, RegressionScores {
  /**
   * 1 − the squared error / that of a constant forecast: the class frequencies, or the mean, of the training rows.
   * Above 0, the learner beat that. For classes it is the Brier skill score.
   */
  readonly skill: number;
  /** Of the rows on which the model did not abstain. */
  readonly accuracy: number;
  /** The mean recall of the classes that occurred. */
  readonly balancedAccuracy: number;
}

/** Out-of-sample answers, with classes as 0, 1, 2... */
export interface Answers {
  readonly truth: Float64Array;
  readonly predicted: Float64Array;
  /** Each row's probabilities, or its value. */
  readonly outputs: Float64Array;
  /** The constant forecast's. */
  readonly baseline: Float64Array;
}

export function scoreAnswers({ truth, predicted, outputs, baseline }: Answers, classCount: number): ValidationScores {
  if (classCount === 0) {
    const scores = regressionScores(truth, outputs);
    const skill = 1 - (scores.rmse / regressionScores(truth, baseline).rmse) ** 2;
    return { skill, accuracy: NaN, balancedAccuracy: NaN, logLoss: NaN, brier: NaN, auc: NaN, ...scores };
  }
  const { accuracy, balancedAccuracy } = classScores(truth, predicted, classCount);
  const scores = scoreProbabilities({ truth, probabilities: outputs, classCount });
  const skill = 1 - scores.brier / meanBrier({ truth, probabilities: baseline, classCount });
  return { skill, accuracy, balancedAccuracy, ...scores, rmse: NaN, mape: NaN, r2: NaN };
}
