import type { Grid } from './grid.ts';

const STEPS_PER_UNIT = 256;
const LARGEST_EXPONENT = 50;
const decays = Float64Array.from({ length: LARGEST_EXPONENT * STEPS_PER_UNIT + 1 }, (_, step) =>
  Math.exp(-step / STEPS_PER_UNIT),
);

/** exp(-t) for t of 0 or more, to 11 digits, and 0 below 1e-21. SVM fits take 20% longer with `Math.exp`. */
export function decay(t: number): number {
  if (t > LARGEST_EXPONENT) return 0;
  const step = (t * STEPS_PER_UNIT) | 0;
  const rest = step / STEPS_PER_UNIT - t;
  return decays[step] * (1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6))));
}

function largestOf(scores: Float64Array, start: number, end: number): number {
  let largest = scores[start];
  for (let i = start + 1; i < end; i++) largest = Math.max(largest, scores[i]);
  return largest;
}

/** Turns a row's scores into probabilities in place. Returns the sum of exp(score − largest). */
function softmaxAt(scores: Float64Array, start: number, end: number, largest: number): number {
  let total = 0;
  for (let i = start; i < end; i++) {
    // Tiny probabilities are kept, so that a log loss stays finite.
    scores[i] = decay(largest - scores[i]) || Math.exp(scores[i] - largest);
    total += scores[i];
  }
  for (let i = start; i < end; i++) scores[i] /= total;
  return total;
}

/** Turns rows of `count` scores into probabilities in place. */
export function softmaxRows(scores: Float64Array, count: number): Float64Array {
  for (let start = 0; start < scores.length; start += count)
    softmaxAt(scores, start, start + count, largestOf(scores, start, start + count));
  return scores;
}

/**
 * The weighted cross-entropy of rows of scores, whose targets stand from `start` on. Each score is replaced by the
 * derivative of that loss in it.
 */
export function crossEntropy(
  { values, rowCount, columnCount }: Grid,
  { y, weights }: { y: Float64Array; weights: Float64Array },
  start: number,
): number {
  let loss = 0;
  // Logarithms are slow, so a run of rows of one weight shares that of their product.
  let product = 1;
  for (let row = 0, first = 0; row < rowCount; row++, first += columnCount) {
    const weight = weights[start + row];
    const own = first + Math.max(0, y[start + row] | 0);
    const largest = largestOf(values, first, first + columnCount);
    loss += weight * (largest - values[own]);
    product *= softmaxAt(values, first, first + columnCount, largest);
    if (row === rowCount - 1 || weights[start + row + 1] !== weight || product > 1e200) {
      loss += weight * Math.log(product);
      product = 1;
    }
    values[own] -= 1;
    for (let cell = first; cell < first + columnCount; cell++) values[cell] *= weight;
  }
  return loss;
}
