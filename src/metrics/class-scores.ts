import { InputError } from '../core/input-error.ts';
import { mean, sum } from '../core/numeric/statistics.ts';
import { checkSameLength } from './checks.ts';

export interface ClassScores {
  /** Rows with a prediction; the rest count towards nothing else here. */
  readonly calls: number;
  /** By true class, then predicted class. */
  readonly confusion: number[][];
  readonly accuracy: number;
  /** The mean recall of the classes that occurred. */
  readonly balancedAccuracy: number;
  /** One for each class. */
  readonly precision: number[];
  readonly recall: number[];
  readonly specificity: number[];
  readonly f1: number[];
}

const predictedCounts = (confusion: number[][]) => confusion.map((_, k) => sum(confusion.map((row) => row[k])));

export function scoresOfConfusion(confusion: number[][]): ClassScores {
  const hits = confusion.map((predicted, k) => predicted[k]);
  const actual = confusion.map(sum);
  const predicted = predictedCounts(confusion);
  const calls = sum(actual);
  const recall = hits.map((count, k) => count / actual[k]);
  return {
    calls,
    confusion,
    accuracy: sum(hits) / calls,
    balancedAccuracy: mean(recall.filter(Number.isFinite)),
    precision: hits.map((count, k) => count / predicted[k]),
    recall,
    specificity: hits.map((count, k) => 1 - (predicted[k] - count) / (calls - actual[k])),
    f1: hits.map((count, k) => (2 * count) / (actual[k] + predicted[k])),
  };
}

/** Scores predicted classes against the true ones. A negative prediction is an abstention. */
export function classScores(truth: ArrayLike<number>, calls: ArrayLike<number>, classCount: number): ClassScores {
  checkSameLength('classScores', truth, calls);
  const confusion = Array.from({ length: classCount }, () => Array<number>(classCount).fill(0));
  for (let row = 0; row < truth.length; row++) {
    if (calls[row] < 0) continue;
    if (confusion[truth[row]]?.[calls[row]] === undefined) {
      throw new InputError(
        `classScores got ${truth[row]} and ${calls[row]} in row ${row}. Number the classes from 0, and give their count as the third argument, or else give their list.`,
      );
    }
    confusion[truth[row]][calls[row]]++;
  }
  return scoresOfConfusion(confusion);
}

/** The expected scores of the same predictions, shuffled among the rows. */
export function chanceScores({ confusion, calls }: ClassScores): ClassScores {
  const predicted = predictedCounts(confusion);
  const expected = confusion.map((row) => predicted.map((count) => (sum(row) * count) / (calls || 1)));
  return scoresOfConfusion(expected);
}
