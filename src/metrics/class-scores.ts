import { InputError } from '../core/input-error.ts';
import { mean, sum } from '../core/numeric/statistics.ts';
import { checkSameLength } from './check-lengths.ts';

export interface ClassScores {
  /** Rows with a call; the rest count towards nothing else here. */
  readonly calls: number;
  /** By true class, then called class. */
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

const timesCalled = (confusion: number[][]) => confusion.map((_, k) => sum(confusion.map((row) => row[k])));

export function scoresOfConfusion(confusion: number[][]): ClassScores {
  const hits = confusion.map((called, k) => called[k]);
  const actual = confusion.map(sum);
  const called = timesCalled(confusion);
  const calls = sum(actual);
  const recall = hits.map((count, k) => count / actual[k]);
  return {
    calls,
    confusion,
    accuracy: sum(hits) / calls,
    balancedAccuracy: mean(recall.filter(Number.isFinite)),
    precision: hits.map((count, k) => count / called[k]),
    recall,
    specificity: hits.map((count, k) => 1 - (called[k] - count) / (calls - actual[k])),
    f1: hits.map((count, k) => (2 * count) / (actual[k] + called[k])),
  };
}

/** Scores calls against the truth. A negative call is no call. */
export function classScores(truth: ArrayLike<number>, calls: ArrayLike<number>, classCount: number): ClassScores {
  checkSameLength('classScores', truth, calls);
  const confusion = Array.from({ length: classCount }, () => Array<number>(classCount).fill(0));
  for (let row = 0; row < truth.length; row++) {
    if (calls[row] < 0) continue;
    if (confusion[truth[row]]?.[calls[row]] === undefined) {
      throw new InputError(
        `classScores got ${truth[row]} and ${calls[row]} in row ${row}. Number the classes from 0, and give their count as the third argument.`,
      );
    }
    confusion[truth[row]][calls[row]]++;
  }
  return scoresOfConfusion(confusion);
}

/** What the same calls would be expected to score if they were dealt to the rows at random. */
export function chanceScores({ confusion, calls }: ClassScores): ClassScores {
  const called = timesCalled(confusion);
  const dealt = confusion.map((row) => called.map((count) => (sum(row) * count) / (calls || 1)));
  return scoresOfConfusion(dealt);
}
