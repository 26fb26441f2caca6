/*
 * A row's gradient and hessian are quantised to whole numbers and packed into one double, as gradient * 2^27 + hessian.
 * One addition then sums both, and sums are exact, so their order cannot change the model.
 */

const GRADIENT_STEP = 2 ** 27;
const GRADIENT_RANGE = 2 ** 26;

/** Rounding needs room for one unit a row. */
export const MAX_ROWS = 2 ** 24;

/** What one packed unit of each is worth: the finest in which no sum can overflow, given the totals over all rows. */
export function unitsFor(gradientSizes: number, hessians: number, rowCount: number) {
  return {
    gradient: gradientSizes / (GRADIENT_RANGE - rowCount - 64) || 1,
    hessian: hessians / (GRADIENT_STEP - rowCount - 64) || 1,
  };
}

/** `dither`, from 0 up to 1, decides the rounding, so that rows with equal values do not all err one way. */
export const pack = (gradient: number, hessian: number, dither: number): number =>
  Math.floor(gradient + dither) * GRADIENT_STEP + Math.floor(hessian + dither);

export const gradientOf = (packed: number): number => Math.floor(packed / GRADIENT_STEP);

export const hessianOf = (packed: number): number => packed - gradientOf(packed) * GRADIENT_STEP;
