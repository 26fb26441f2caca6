import { InputError } from '../core/input-error.ts';

/** A score pairs each true value with one forecast. */
export function checkSameLength(name: string, truth: ArrayLike<unknown>, forecasts: ArrayLike<unknown>): void {
  if (truth?.length !== undefined && truth.length === forecasts?.length) return;
  throw new InputError(
    `${name} got ${truth?.length ?? 'no'} true values and ${forecasts?.length ?? 'no'} forecasts. Give one forecast for each.`,
  );
}

/** What a number must be, as a test and in words. */
export type Requirement = readonly [holds: (value: number) => boolean, inWords: string];

const FINITE: Requirement = [Number.isFinite, 'a finite number'];

export function checkNumber(subject: string, value: number, [holds, inWords]: Requirement): void {
  if (typeof value === 'number' && holds(value)) return;
  throw new InputError(
    `${subject} must be ${inWords}, not ${typeof value === 'string' ? `the text "${value}"` : value}.`,
  );
}

export function checkedNumbers(subject: string, values: ArrayLike<number>, requirement = FINITE): Float64Array {
  if (typeof values !== 'object' || values?.length === undefined) {
    throw new InputError(`${subject} must be an array of numbers.`);
  }
  for (let i = 0; i < values.length; i++) {
    if (typeof values[i] !== 'number' || !requirement[0](values[i]))
      checkNumber(`${subject}[${i}]`, values[i], requirement);
  }
  return Float64Array.from(values);
}
