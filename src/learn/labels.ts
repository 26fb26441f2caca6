// Learners know classes as 0, 1, 2... This file translates a user's own labels to those and back.

import { InputError } from '../core/input-error.ts';
import { type ClassLabel, distinctClasses, numberedClasses, shown } from '../metrics/classes.ts';
import { type Fitted, NO_CALL } from './definition.ts';

const MAX_CLASSES = 1000;
/** Numbers that count up from 0 or 1 are taken for classes as far as this, given so many rows for each. */
const PLAIN_NUMBERING = { largest: 50, rowsPerClass: 5 };

/** What `predict` gives: numbers in a typed array, and text or booleans in a plain one. */
export type Predicted<Label> = [NonNullable<Label>] extends [number] ? Float64Array : Label[];

/** The labels of a model that was fitted on these. A number or a boolean may be any other of its type. */
export type LabelOf<Given> = Given extends number ? number : Given extends boolean ? boolean : Given;

const AS_QUANTITY = "To predict a quantity, give numbers, and set task: 'regression' on a learner that can do it.";

/** Two values, single digits and a short count from 0 or 1 are plainly classes. Others could as well be prices. */
function couldBeQuantities(values: readonly number[], rowCount: number): boolean {
  const [smallest, largest] = [Math.min(...values), Math.max(...values)];
  if (values.length <= 2 || (smallest > -10 && largest < 10)) return false;
  const countsUp = (smallest === 0 || smallest === 1) && largest <= PLAIN_NUMBERING.largest;
  return !(countsUp && rowCount >= PLAIN_NUMBERING.rowsPerClass * values.length);
}

/** Each label once. */
function checkedLabels(y: ArrayLike<unknown>): ClassLabel[] {
  const isText = typeof y[0] === 'string';
  const labels = new Set<unknown>();
  for (let row = 0; row < y.length; row++) {
    const label = y[row];
    if (labels.has(label)) continue;
    labels.add(label);
    if (isText ? typeof label === 'string' : Number.isInteger(label) || typeof label === 'boolean') continue;
    const cure =
      !isText && Number.isFinite(label)
        ? `but a class is a whole number, a text or a boolean. ${AS_QUANTITY}`
        : `not a class like the others. Correct it or leave that row out.`;
    throw new InputError(`y[${row}] is ${shown(label)}, ${cure}`);
  }
  const distinct = [...labels] as ClassLabel[];
  return isText || distinct.every((one) => typeof one === 'boolean') ? distinct : distinct.map(Number);
}

/** The classes of `y`, in the order of the probabilities. `isMeant` says that the user asked for classification. */
export function classesOf(y: ArrayLike<unknown>, isMeant: boolean): ClassLabel[] {
  const classes = distinctClasses(checkedLabels(y));
  if (classes.length > MAX_CLASSES) {
    throw new InputError(
      `y has ${classes.length} distinct values, and the most classes is ${MAX_CLASSES}. ${AS_QUANTITY}`,
    );
  }
  // Prices that were read from a file and never parsed are text.
  const numbers = classes.map(Number);
  if (!isMeant && numbers.every(Number.isFinite) && couldBeQuantities(numbers, y.length)) {
    throw new InputError(
      `y has ${classes.length} distinct values from ${Math.min(...numbers)} to ${Math.max(...numbers)}, which could be ` +
        `quantities or classes. ${AS_QUANTITY} If each is a class, set task: 'classification'.`,
    );
  }
  const largest = numbers[numbers.length - 1];
  const isNumbering = typeof classes[0] === 'number' && classes[0] >= 0 && largest < MAX_CLASSES;
  return isNumbering ? numberedClasses(largest + 1) : classes;
}

/** A model's classes, unless they are simply 0, 1, 2... */
export function ownClasses({ classes }: Pick<Fitted, 'classes'>): readonly ClassLabel[] | undefined {
  return classes?.some((label, position) => label !== position) ? classes : undefined;
}

/** Predictions as the user's labels. An abstention is NO_CALL; NaN where -1 is a class; null among text or booleans. */
export function labelled(predictions: Float64Array, model: Pick<Fitted, 'classes'>): Float64Array | unknown[] {
  const classes = ownClasses(model);
  if (!classes) return predictions;
  if (typeof classes[0] !== 'number') return Array.from(predictions, (position) => classes[position] ?? null);
  const noCall = classes.includes(NO_CALL) ? NaN : NO_CALL;
  return predictions.map((position) => (classes[position] as number) ?? noCall);
}
