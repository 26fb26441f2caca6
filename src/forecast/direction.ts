import { forEachDay, sharedArray } from '../core/numeric/arrays.ts';
import { logarithm } from '../core/numeric/columns.ts';
import { covariance, mean } from '../core/numeric/statistics.ts';
import { MIN_CROSS_SECTION } from '../dataset/market-index.ts';

export interface Moves {
  readonly day: Int32Array;
  readonly tradableReturn: Float64Array;
  readonly volatility: Float64Array;
}

/** value − the day's mean across stocks. On a day with too few stocks, the mean is `means[row]`, or that of all rows. */
function netOfMean(day: Int32Array, values: Float64Array, means?: Float64Array): Float64Array {
  const net = sharedArray(Float64Array, day.length);
  const overall = mean(values);
  forEachDay(day, (start, end) => {
    const centre = end - start < MIN_CROSS_SECTION ? (means?.[start] ?? overall) : mean(values.subarray(start, end));
    for (let row = start; row < end; row++) net[row] = values[row] - centre;
  });
  return net;
}

/** Which way each row went: (return − mean return) / (volatility × √horizon), capped at ±`limit`. */
export function directionsOf(
  { day, tradableReturn, volatility }: Moves,
  horizon: number,
  limit: number,
  means?: Float64Array,
): Float64Array {
  const directions = netOfMean(day, tradableReturn, means);
  const span = Math.sqrt(Math.max(1, horizon));
  for (let row = 0; row < day.length; row++) {
    directions[row] = Math.max(-limit, Math.min(limit, directions[row] / (volatility[row] * span) || 0));
  }
  return directions;
}

/**
 * The residuals of a regression of direction on log volatility, both net of the day's mean. The volatile stocks in a
 * list of survivors are those that rose, so a model left to itself learns to buy volatility and calls that direction.
 */
export function netOfVolatility(directions: Float64Array, { day, volatility }: Moves): Float64Array {
  const net = netOfMean(day, directions);
  const levels = netOfMean(
    day,
    logarithm(volatility, Number.MIN_VALUE).map((level) => level || 0),
  );
  const slope = covariance(net, levels) / covariance(levels, levels) || 0;
  for (let row = 0; row < net.length; row++) net[row] -= slope * levels[row];
  return net;
}
