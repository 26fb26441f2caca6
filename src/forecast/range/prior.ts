import { RANGE_FEATURES } from './features.ts';
import type { RangeInputs } from './inputs.ts';
import { PRIOR_TABLE } from './prior-table.ts';

/** The probabilities at which a model holds the quantiles of return / scale. */
export const LEVELS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 0.95, 0.975, 0.99];

/** Plain data, never changed after fitting. Weights are in the order of `RANGE_FEATURES`. */
export interface RangeModel {
  /** variance = base variance * exp(x . varianceWeights) */
  readonly varianceWeights: Float64Array;
  /** The mean absolute log return: scale = volatility * exp(x . scaleWeights). */
  readonly scaleWeights: Float64Array;
  /** Of log return / scale, at each of `LEVELS`. */
  readonly quantiles: Float64Array;
}

/** The model before any data: the table's columns, interpolated in the log of the horizon and level past the last. */
export function priorModel({ horizon, barLength }: Pick<RangeInputs, 'horizon' | 'barLength'>): RangeModel {
  const { columns, variance, scale, quantiles } = PRIOR_TABLE;
  const bars = barLength === 'intraday' || barLength === 'daily' ? 'daily' : 'weekly';
  const lower = columns.findLastIndex((column) => column.bars === bars && column.horizon <= horizon);
  const upper = columns[lower + 1]?.bars === bars ? lower + 1 : lower;
  const [from, to] = [columns[lower].horizon, columns[upper].horizon];
  const fraction = upper === lower ? 0 : Math.log(horizon / from) / Math.log(to / from);
  const blend = (row: readonly number[]) => row[lower] + fraction * (row[upper] - row[lower]);
  // The table's median is the rise of stocks over days, which a few minutes do not have.
  const drift = barLength === 'intraday' ? blend(quantiles[LEVELS.indexOf(0.5)]) : 0;
  return {
    varianceWeights: Float64Array.from(RANGE_FEATURES, (name) => blend(variance[name])),
    scaleWeights: Float64Array.from(RANGE_FEATURES, (name) => blend(scale[name])),
    quantiles: Float64Array.from(quantiles, (row) => blend(row) - drift),
  };
}
