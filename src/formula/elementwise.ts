/*
 * Operations on each bar alone, or on it and one earlier bar. `out` may be one of the inputs, so those that look back
 * run from the newest bar to the oldest. NaN is unknown, and a condition is 1, 0 or NaN.
 *
 * Each has its own loop, because a shared one that takes a callback runs several times slower.
 */
type Column = Float64Array;

export type ElementwiseKernel = (out: Column, a: Column, b: Column, c: Column) => void;

/** An infinity becomes NaN, with no branch. */
const finite = (value: number) => value + (value - value);

/** 1 or 0, or NaN if `operands` is. */
const truth = (holds: boolean, operands: number) => +holds + (operands - operands);

/** For functions that cost more than the callback does. */
const mapping =
  (map: (value: number) => number): ElementwiseKernel =>
  (out, a) => {
    for (let i = 0; i < out.length; i++) out[i] = finite(map(a[i]));
  };

export const ARITHMETIC = {
  add(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
  },
  subtract(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] - b[i];
  },
  multiply(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] * b[i]);
  },
  divide(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] / b[i]);
  },
  power(out, a, b) {
    // NaN ** 0 is 1, so an unknown base is added back in.
    for (let i = 0; i < out.length; i++) out[i] = finite(a[i] ** b[i]) + (a[i] - a[i]);
  },
  greatest(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] * +(a[i] >= b[i]) + b[i] * +(a[i] < b[i]);
  },
  least(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] * +(a[i] <= b[i]) + b[i] * +(a[i] > b[i]);
  },
  abs(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = Math.abs(a[i]);
  },
  choose(out, condition, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = condition[i] === 1 ? a[i] : condition[i] === 0 ? b[i] : NaN;
  },
  fillna(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = Number.isNaN(a[i]) ? b[i] : a[i];
  },
  log: mapping(Math.log),
  exp: mapping(Math.exp),
  sqrt: mapping(Math.sqrt),
  sign: mapping(Math.sign),
  round: mapping(Math.round),
  floor: mapping(Math.floor),
  ceil: mapping(Math.ceil),
} satisfies Record<string, ElementwiseKernel>;

/** `and` and `or` follow Kleene's three-valued logic, as SQL does: false and unknown is false; true or unknown is true. */
export const LOGIC = {
  less(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] < b[i], a[i] - b[i]);
  },
  lessOrEqual(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] <= b[i], a[i] - b[i]);
  },
  equal(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = truth(a[i] === b[i], a[i] - b[i]);
  },
  not(out, a) {
    for (let i = 0; i < out.length; i++) out[i] = 1 - a[i];
  },
  and(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] === 0 || b[i] === 0 ? 0 : a[i] * b[i];
  },
  or(out, a, b) {
    for (let i = 0; i < out.length; i++) out[i] = a[i] === 1 || b[i] === 1 ? 1 : a[i] + b[i];
  },
  crossover(out, a, b) {
    for (let i = out.length - 1; i > 0; i--) {
      const now = a[i] - b[i];
      const before = a[i - 1] - b[i - 1];
      out[i] = truth(now > 0 && before <= 0, now + before);
    }
    out[0] = NaN;
  },
} satisfies Record<string, ElementwiseKernel>;
