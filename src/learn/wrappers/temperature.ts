import { mean, normalised } from '../../core/numeric/statistics.ts';
import type { Explanation, TrainingSet } from '../definition.ts';
import { toProbabilities } from '../explain/to-probabilities.ts';
import { classTotals } from '../targets.ts';

const MAX_INVERSE_TEMPERATURE = 1.5;
/** The normal prior on the inverse temperature. */
const PRIOR = { mean: 0.75, sd: 0.25 };
const MAX_STEPS = 30;
const TOLERANCE = 1e-7;
/** Added to every probability, so that none is impossible. */
export const FLOOR = 1e-6;

/** Turns a probability p into one proportional to prior^(1 - β) · p^β. */
export interface TemperatureScaling {
  readonly prior: Float64Array;
  /** β, the inverse temperature, under the key that model files use. */
  readonly temperature: number;
}

/** Each class's fraction of the weight, with half a row added so that none is 0. */
export function smoothedPrior(data: TrainingSet): Float64Array {
  const halfRow = (data.weights ? mean(data.weights) : 1) / 2;
  return normalised(classTotals(data).map((total) => total + halfRow));
}

function logRatiosToPrior(probabilities: Float64Array, prior: Float64Array): Float64Array {
  return probabilities.map((probability, cell) => Math.log((probability + FLOOR) / prior[cell % prior.length]));
}

function temperLogRatios(logRatios: Float64Array, { prior, temperature: beta }: TemperatureScaling): Float64Array {
  const tempered = new Float64Array(logRatios.length);
  for (let start = 0; start < tempered.length; start += prior.length) {
    let total = 0;
    for (let k = 0; k < prior.length; k++) {
      tempered[start + k] = prior[k] * Math.exp(beta * logRatios[start + k]);
      total += tempered[start + k];
    }
    for (let k = 0; k < prior.length; k++) tempered[start + k] /= total;
  }
  return tempered;
}

export function temper(probabilities: Float64Array, scaling: TemperatureScaling): Float64Array {
  return temperLogRatios(logRatiosToPrior(probabilities, scaling.prior), scaling);
}

/** How many later rows of its series a row shares its outcome with. */
function overlapOf({ time }: TrainingSet): number {
  return time ? Math.max(0, time.known[0] - time.at[0] - 1) : 0;
}

/**
 * Minimises log loss + overlap · (β - 0.75)² / (2 · 0.25²) by Newton's method, since it is convex. Rows
 * whose labels overlap are less evidence than their number suggests, so the prior weighs more.
 */
export function bestInverseTemperature(
  probabilities: Float64Array,
  validation: TrainingSet,
  prior: Float64Array,
): number {
  const { y, weights } = validation;
  const priorPrecision = overlapOf(validation) / PRIOR.sd ** 2;
  const logRatios = logRatiosToPrior(probabilities, prior);
  // The slope is Σ (E[log ratio] − that of the true class), and the curvature Σ Var[log ratio], under tempered chances.
  const derivativesAt = (beta: number) => {
    const tempered = temperLogRatios(logRatios, { prior, temperature: beta });
    let slope = priorPrecision * (beta - PRIOR.mean);
    let curvature = priorPrecision;
    for (let row = 0, first = 0; row < y.length; row++, first += prior.length) {
      let mean = 0;
      let squares = 0;
      for (let cell = first; cell < first + prior.length; cell++) {
        mean += tempered[cell] * logRatios[cell];
        squares += tempered[cell] * logRatios[cell] ** 2;
      }
      const weight = weights ? weights[row] : 1;
      slope += weight * (mean - logRatios[first + y[row]]);
      curvature += weight * (squares - mean * mean);
    }
    return { slope, curvature };
  };
  if (derivativesAt(0).slope >= 0) return 0;
  let [low, beta, high] = [0, PRIOR.mean, MAX_INVERSE_TEMPERATURE];
  for (let count = 0, step = 1; count < MAX_STEPS && Math.abs(step) > TOLERANCE; count++) {
    const { slope, curvature } = derivativesAt(beta);
    if (slope < 0) low = beta;
    else high = beta;
    const newton = beta - slope / curvature;
    // A step that would leave the bracket halves it.
    step = (newton >= low && newton <= high ? newton : (low + high) / 2) - beta;
    beta += step;
  }
  return beta;
}

/** Converts a change of logarithm into a change of value, exactly: a - b = logMean(a, b) · (ln a - ln b). */
function logMean(a: number, b: number): number {
  return a === b ? a : (a - b) / Math.log1p((a - b) / b);
}

/** Carries an explanation through `temper`, which is a softmax of tempered log probabilities. It reuses the memory. */
export function temperExplanation(
  { base, contributions }: Explanation,
  columnCount: number,
  scaling: TemperatureScaling,
) {
  const classCount = base.length;
  for (let start = 0; start < contributions.length; start += columnCount * classCount) {
    const cells = contributions.subarray(start, start + columnCount * classCount);
    const raw = base.slice();
    for (let cell = 0; cell < cells.length; cell++) raw[cell % classCount] += cells[cell];
    const toLog = raw.map((p, k) => scaling.temperature / logMean(p + FLOOR, base[k] + FLOOR));
    for (let cell = 0; cell < cells.length; cell++) cells[cell] *= toLog[cell % classCount];
  }
  return toProbabilities({ base: temper(base, scaling).map(Math.log), contributions }, columnCount, 'softmax');
}
