import { InputError } from '../core/input-error.ts';

/** A score pairs each true value with one forecast. */
export function checkSameLength(name: string, truth: ArrayLike<number>, forecasts: ArrayLike<number>): void {
  if (truth?.length !== undefined && truth.length === forecasts?.length) return;
  throw new InputError(
    `${name} got ${truth?.length ?? 'no'} true values and ${forecasts?.length ?? 'no'} forecasts. Give one forecast for each.`,
  );
}
