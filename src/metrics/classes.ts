import { InputError } from '../core/input-error.ts';
import { sharedArray } from '../core/numeric/arrays.ts';
import { someOf } from '../core/words.ts';

/** What a class is called. */
export type ClassLabel = number | string | boolean;

export const shown = (value: unknown) => (typeof value === 'string' ? JSON.stringify(value) : String(value));

export const numberedClasses = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** The distinct labels, ascending. Text sorts by character code, as in scikit-learn. Booleans always give both. */
export function distinctClasses(labels: ArrayLike<ClassLabel>): ClassLabel[] {
  if (typeof labels[0] === 'boolean') return [false, true];
  return [...new Set(Array.from(labels))].sort((a, b) => (a < b ? -1 : 1));
}

/** Finds a label's position among `classes`. False and true also stand for 0 and 1. */
export function classFinder(classes: readonly ClassLabel[]): (label: unknown) => number | undefined {
  const keyOf = (label: unknown) => (typeof label === 'boolean' ? Number(label) : label);
  const positions = new Map(Array.from(classes, (label, position) => [keyOf(label), position]));
  if (positions.size > 0 && positions.size === classes.length) return (label) => positions.get(keyOf(label));
  throw new InputError('classes must list each class once, such as [-1, 0, 1].');
}

/** Each label's position among `classes`, in shared memory. */
export function classPositions(subject: string, labels: ArrayLike<unknown>, classes: readonly ClassLabel[]) {
  const find = classFinder(classes);
  const positions = sharedArray(Float64Array, labels.length);
  for (let row = 0; row < labels.length; row++) {
    const position = find(labels[row]);
    if (position === undefined) {
      throw new InputError(
        `${subject}[${row}] is ${shown(labels[row])}, but the classes are ${someOf(Array.from(classes, shown))}. ` +
          'Correct it, or list every class in `classes`.',
      );
    }
    positions[row] = position;
  }
  return positions;
}
