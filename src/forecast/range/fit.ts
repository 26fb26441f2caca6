import { series } from '../../core/numeric/arrays.ts';
import { grid } from '../../core/numeric/grid.ts';
import { quantiles } from '../../core/numeric/statistics.ts';
import { designOf, gammaRegression } from './gamma-regression.ts';
import { entryOf, FEATURE_COUNT, FEATURE_STEP, type RangeInputs, type RangeRows } from './inputs.ts';
import { scaleAt, volatilityAt } from './predict.ts';
import { LEVELS, priorModel, type RangeModel } from './prior.ts';

/** Neighbouring outcomes overlap, so more rows than this add time and little accuracy. */
const DEFAULT_MAX_ROWS = 24_000;
/** How many independent outcomes each part of the prior is worth. */
const PRIOR_STRENGTH = { variance: 100, scale: 500, quantiles: 500 };
/** About the correlation between two stocks' errors on one day. */
const ERROR_CORRELATION = 0.05;
/** One crash or takeover must not set the weights. */
const MAX_RATIO = 12;
/** Less realised variance than this fraction of the base is rounding: the price stood still. */
const MIN_RATIO = 1e-4;
const TOLERANCE = 5e-5;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export interface RangeFitOptions {
  /** More rows than this are thinned evenly. */
  readonly maxRows?: number;
  /** What the fit is shrunk towards. Default: the built-in model. */
  readonly prior?: RangeModel;
  /** Multiplies the prior's strength. Default: 1. */
  readonly shrinkage?: number;
}

/**
 * The entries of at most `maxRows` rows, one from each equal run. The place within a run varies, or else rows in order
 * of day and stock could give the same few stocks every time. An outcome with no move at all is a halt, and left out.
 */
function thinnedEntries(inputs: RangeInputs, training: RangeRows, maxRows: number) {
  const { rows, stock } = training;
  const count = Math.min(maxRows, rows.length);
  const entries = new Int32Array(count);
  const stocks = new Set<number>();
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const start = Math.floor((i * rows.length) / count);
    const length = Math.floor(((i + 1) * rows.length) / count) - start;
    const row = rows[start + Math.floor(length * ((i * GOLDEN_RATIO) % 1))];
    const entry = entryOf(inputs, training, row);
    if (!(inputs.realisedVariance[entry] > MIN_RATIO * inputs.baseVariance[entry])) continue;
    entries[kept++] = entry;
    stocks.add(stock[row]);
  }
  return {
    // In order, they are read from memory faster.
    entries: entries.subarray(0, kept).sort(),
    stockCount: stocks.size,
    usableRows: (rows.length * kept) / count,
  };
}

function designAt({ features }: RangeInputs, entries: Int32Array) {
  const values = new Float64Array(entries.length * FEATURE_COUNT);
  for (let i = 0, cell = 0; i < entries.length; i++) {
    const start = entries[i] * FEATURE_COUNT;
    for (let column = 0; column < FEATURE_COUNT; column++) values[cell++] = features[start + column] * FEATURE_STEP;
  }
  return designOf(grid(entries.length, FEATURE_COUNT, values));
}

/** Fits to rows whose outcomes were known. With none, it gives the prior. Nothing in it is random. */
export function fitRange(inputs: RangeInputs, training: RangeRows, options: RangeFitOptions = {}): RangeModel {
  const { maxRows = DEFAULT_MAX_ROWS, prior = priorModel(inputs), shrinkage = 1 } = options;
  const { entries, stockCount, usableRows } = thinnedEntries(inputs, training, maxRows);
  if (entries.length === 0) return prior;
  const { horizon, realisedVariance, baseVariance, logReturn } = inputs;
  // Outcomes overlap in time and stocks move together, so rows count for less: Kish's design effect.
  const independent = Math.min(entries.length, usableRows / horizon / (1 + ERROR_CORRELATION * (stockCount - 1)));
  const design = designAt(inputs, entries);
  const column = (valueAt: (entry: number, i: number) => number) =>
    series(entries.length, (i) => valueAt(entries[i], i));
  const fitted = (y: Float64Array, weights: Float64Array, strength: number) =>
    gammaRegression(design, y, {
      prior: weights,
      penalty: (shrinkage * strength * y.length) / independent,
      maxRatio: MAX_RATIO,
      tolerance: TOLERANCE,
    });

  const varianceRatios = column((entry) => realisedVariance[entry] / baseVariance[entry]);
  const varianceWeights = fitted(varianceRatios, prior.varianceWeights, PRIOR_STRENGTH.variance);
  const volatility = column((entry) => volatilityAt(inputs, entry, varianceWeights));
  const sizeRatios = column((entry, i) => Math.abs(logReturn[entry]) / volatility[i]);
  const scaleWeights = fitted(sizeRatios, prior.scaleWeights, PRIOR_STRENGTH.scale);
  const residuals = column((entry, i) => logReturn[entry] / scaleAt(inputs, entry, volatility[i], scaleWeights));
  const observed = quantiles(residuals, LEVELS);
  const credibility = independent / (independent + shrinkage * PRIOR_STRENGTH.quantiles);
  return {
    varianceWeights,
    scaleWeights,
    quantiles: prior.quantiles.map((quantile, i) => quantile + credibility * (observed[i] - quantile)),
  };
}
