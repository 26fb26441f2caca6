import { pick } from '../../core/numeric/arrays.ts';
import { entryOf, FEATURE_COUNT, FEATURE_STEP, type RangeInputs, type RangeRows } from './inputs.ts';
import { LEVELS, type RangeModel } from './prior.ts';

export const QUANTILE_LEVELS = { q05: 0.05, q25: 0.25, q50: 0.5, q75: 0.75, q95: 0.95 } as const;
export type QuantileName = keyof typeof QUANTILE_LEVELS;
export const QUANTILE_NAMES = Object.keys(QUANTILE_LEVELS) as QuantileName[];

export const RANGE_NAMES = ['volatility', ...QUANTILE_NAMES] as const;

/** The standard deviation of the log return over the horizon, and quantiles of the simple return. */
export type Range = Readonly<Record<(typeof RANGE_NAMES)[number], number>>;
/** The same for each of many rows. */
export type Ranges = Readonly<Record<keyof Range, Float64Array>>;

/** All that a row's range and class probabilities take from its inputs. Its log return is `scale` times the model's. */
export type RangeScales = Readonly<Record<'volatility' | 'scale', Float64Array>>;

export const emptyRanges = (length: number) =>
  Object.fromEntries(RANGE_NAMES.map((name) => [name, new Float64Array(length)])) as Ranges;

/** NaN throughout where there are no ranges. */
export const rangeAt = (ranges: Ranges | undefined, row: number) =>
  Object.fromEntries(RANGE_NAMES.map((name) => [name, ranges?.[name][row] ?? NaN])) as Range;

/** Later digits are noise, and would double the size of the files. */
const rounded = (value: number) => Math.round(value * 1e8) / 1e8;

/** Inputs far outside any seen may not move a log forecast further than this. */
const MAX_SCORE = 5;
/** Keeps a quantile finite and, even when rounded, above -1. */
const MAX_LOG_RETURN = 9;

function multiplierAt(features: Int16Array, entry: number, weights: Float64Array): number {
  const start = entry * FEATURE_COUNT;
  let score = 0;
  for (let i = 0; i < weights.length; i++) score += features[start + i] * weights[i];
  return Math.exp(Math.max(-MAX_SCORE, Math.min(MAX_SCORE, score * FEATURE_STEP)));
}

export const volatilityAt = ({ features, baseVariance }: RangeInputs, entry: number, varianceWeights: Float64Array) =>
  Math.sqrt(baseVariance[entry] * multiplierAt(features, entry, varianceWeights));

export const scaleAt = ({ features }: RangeInputs, entry: number, volatility: number, scaleWeights: Float64Array) =>
  volatility * multiplierAt(features, entry, scaleWeights);

/** The ranges of log returns that are `scale` times a variable with these quantiles, by position in `LEVELS`. */
export function rangesOf(
  { volatility, scale }: RangeScales,
  quantileAt: (level: number, row: number) => number,
): Ranges {
  const columns = QUANTILE_NAMES.map((name) => {
    const level = LEVELS.indexOf(QUANTILE_LEVELS[name]);
    const returns = new Float64Array(scale.length);
    for (let i = 0; i < scale.length; i++) {
      const logReturn = quantileAt(level, i) * scale[i];
      returns[i] = rounded(Math.expm1(Math.max(-MAX_LOG_RETURN, Math.min(MAX_LOG_RETURN, logReturn))));
    }
    return [name, returns];
  });
  return { volatility: volatility.map(rounded), ...Object.fromEntries(columns) };
}

export function scalesOf(model: RangeModel, inputs: RangeInputs, at: RangeRows): RangeScales {
  const [volatility, scale] = [new Float64Array(at.rows.length), new Float64Array(at.rows.length)];
  for (let i = 0; i < scale.length; i++) {
    const entry = entryOf(inputs, at, at.rows[i]);
    volatility[i] = volatilityAt(inputs, entry, model.varianceWeights);
    scale[i] = scaleAt(inputs, entry, volatility[i], model.scaleWeights);
  }
  return { volatility, scale };
}

export const predictRange = (model: RangeModel, scales: RangeScales) =>
  rangesOf(scales, (level) => model.quantiles[level]);

export const pickScales = ({ volatility, scale }: RangeScales, positions: Int32Array): RangeScales => ({
  volatility: pick(volatility, positions),
  scale: pick(scale, positions),
});

const LOGITS = LEVELS.map((level) => Math.log(level / (1 - level)));

/** The log odds are linear between quantiles and beyond the outer ones, which gives exponential tails. */
function probabilityBelow(quantiles: Float64Array, value: number): number {
  let upper = 1;
  while (upper < quantiles.length - 1 && quantiles[upper] < value) upper++;
  const fraction = (value - quantiles[upper - 1]) / (quantiles[upper] - quantiles[upper - 1]);
  return 1 / (1 + Math.exp(-LOGITS[upper - 1] - fraction * (LOGITS[upper] - LOGITS[upper - 1])));
}

/** Three for each row, as a classifier gives them: of a return below `sellBelow`, between, and above `buyAbove`. */
export function classProbabilities(
  model: RangeModel,
  { scale }: RangeScales,
  { sellBelow, buyAbove }: { readonly sellBelow: number; readonly buyAbove: number },
): Float64Array {
  const [low, high] = [Math.log1p(sellBelow), Math.log1p(buyAbove)];
  const probabilities = new Float64Array(3 * scale.length);
  for (let i = 0; i < scale.length; i++) {
    const belowLow = probabilityBelow(model.quantiles, low / scale[i]);
    const belowHigh = probabilityBelow(model.quantiles, high / scale[i]);
    probabilities[3 * i] = belowLow;
    probabilities[3 * i + 1] = belowHigh - belowLow;
    probabilities[3 * i + 2] = 1 - belowHigh;
  }
  return probabilities;
}
