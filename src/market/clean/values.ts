// What every step of cleaning asks of a price, and the column that it writes its mends to.

export const isPositive = (value: number) => value > 0 && value < Infinity;

/** How many times the larger of two prices is the smaller. */
export const fold = (a: number, b: number) => (a > b ? a / b : b / a);

export const CENT = 0.01;

/** Allows for prices that were stored in single precision. */
export const isWholeCents = (price: number) => Math.abs(price / CENT - Math.round(price / CENT)) < 2e-5 * price + 1e-6;

/** A column that is copied only when a value in it first changes, so clean prices cost no memory. */
export class CopyOnWrite {
  values: Float64Array;
  #isCopy = false;

  constructor(original: Float64Array) {
    this.values = original;
  }

  set(position: number, value: number): void {
    if (Object.is(this.values[position], value)) return;
    if (!this.#isCopy) this.values = this.values.slice();
    this.#isCopy = true;
    this.values[position] = value;
  }
}
