// The scores of classes and their probabilities over a user's own labels, each checking what it is given.

import { InputError } from '../core/input-error.ts';
import { series } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import { checkedNumbers, checkSameLength, type Requirement } from './checks.ts';
import * as numbered from './class-scores.ts';
import { type ClassLabel, classFinder, classPositions, distinctClasses, numberedClasses } from './classes.ts';
import {
  meanBrier,
  meanLogLoss,
  type ProbabilityForecasts,
  type ProbabilityScores,
  scoreProbabilities,
} from './probability-scores.ts';

/** Each row's probability of each class, as rows or in one array. With two classes, the second's alone will do. */
export type Probabilities = ArrayLike<number> | readonly ArrayLike<number>[];

const PROBABILITY: Requirement = [(value) => value >= 0 && value <= 1 + 1e-9, 'a probability from 0 to 1'];
/** Allows for probabilities that were rounded to two places. */
const SUM_TOLERANCE = 0.02;

function defaultClasses(truth: ArrayLike<ClassLabel>, count: number): ClassLabel[] {
  const labels = distinctClasses(truth);
  const positions: ClassLabel[] = numberedClasses(count);
  return labels.every((label) => positions.includes(label)) ? positions : labels;
}

export function checkedForecasts(
  name: string,
  truth: ArrayLike<ClassLabel>,
  given: Probabilities,
  givenClasses?: readonly ClassLabel[],
): ProbabilityForecasts {
  const isInRows = typeof given?.[0] === 'object';
  if (isInRows) checkSameLength(name, truth, given);
  const flat = isInRows ? (given as ArrayLike<number>[]).flatMap((row) => Array.from(row)) : given;
  const values = checkedNumbers(`${name}: probabilities`, flat as ArrayLike<number>, PROBABILITY);
  const width = values.length / truth?.length;
  if (!(Number.isInteger(width) && width > 0)) {
    throw new InputError(
      `${name} got ${truth?.length ?? 'no'} true values and ${values.length} probabilities. Give each row one for each class.`,
    );
  }
  const classCount = Math.max(2, width);
  const classes = givenClasses ?? defaultClasses(truth, classCount);
  if (classes.length !== classCount) {
    throw new InputError(
      `${name} got probabilities of ${classCount} classes, and labels of ${classes.length}. Give the class of each column, such as model.classes, as the third argument.`,
    );
  }
  const withFirst = (cell: number) => (cell % 2 === 1 ? values[cell >> 1] : 1 - values[cell >> 1]);
  const probabilities = width === 1 ? series(2 * values.length, withFirst) : values;
  for (let row = 0; row < truth.length; row++) {
    const total = sum(probabilities.subarray(row * classCount, (row + 1) * classCount));
    if (Math.abs(total - 1) > SUM_TOLERANCE)
      throw new InputError(`${name}: the probabilities of row ${row} add up to ${total}. They must add up to 1.`);
  }
  return { truth: classPositions(`${name}: truth`, truth, classes), probabilities, classCount };
}

/**
 * Log loss, the Brier score and AUC. `classes` names the columns. Default: 0, 1, 2... or the labels of `truth`, ascending.
 *
 * @example
 * const probabilities = [[0.7, 0.2, 0.1], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]];
 * console.log(probabilityScores([-1, 0, 1], probabilities, [-1, 0, 1]));
 */
export function probabilityScores(
  truth: ArrayLike<ClassLabel>,
  probabilities: Probabilities,
  classes?: readonly ClassLabel[],
): ProbabilityScores {
  return scoreProbabilities(checkedForecasts('probabilityScores', truth, probabilities, classes));
}

/**
 * The mean of −ln(the probability given to what happened). It takes what `probabilityScores` does.
 *
 * @example
 * console.log(logLoss([0, 1], [0.5, 0.5])); // ln 2
 */
export function logLoss(
  truth: ArrayLike<ClassLabel>,
  probabilities: Probabilities,
  classes?: readonly ClassLabel[],
): number {
  return meanLogLoss(checkedForecasts('logLoss', truth, probabilities, classes));
}

/**
 * The mean squared error of the probabilities. It takes what `probabilityScores` does.
 *
 * @example
 * console.log(brierScore([0, 1], [0.5, 0.5])); // 0.25
 */
export function brierScore(
  truth: ArrayLike<ClassLabel>,
  probabilities: Probabilities,
  classes?: readonly ClassLabel[],
): number {
  return meanBrier(checkedForecasts('brierScore', truth, probabilities, classes));
}

/**
 * The confusion matrix, accuracy, and each class's precision and recall, leaving out abstentions. `classes` lists the
 * classes or, if they are 0, 1, 2..., counts them.
 *
 * @example
 * console.log(classScores(['up', 'up', 'down'], ['up', 'down', 'down'], ['down', 'up']).accuracy);
 */
export function classScores(
  truth: ArrayLike<ClassLabel>,
  predicted: ArrayLike<ClassLabel | null>,
  classes: number | readonly ClassLabel[],
): numbered.ClassScores {
  checkSameLength('classScores', truth, predicted);
  if (typeof classes !== 'object') {
    const asNumbers = (labels: ArrayLike<unknown>) => Array.from(labels, (label) => Number(label ?? -1));
    return numbered.classScores(asNumbers(truth), asNumbers(predicted), classes);
  }
  const find = classFinder(classes);
  const abstains = (label: unknown) =>
    label === null || Number.isNaN(label) || (label === -1 && find(-1) === undefined);
  const given = Array.from(predicted);
  const called = classPositions(
    'classScores: predicted',
    given.map((label) => (abstains(label) ? classes[0] : label)),
    classes,
  );
  const calls = called.map((position, row) => (abstains(given[row]) ? -1 : position));
  return numbered.classScores(classPositions('classScores: truth', truth, classes), calls, classes.length);
}
