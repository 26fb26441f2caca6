import { series } from '../../core/numeric/arrays.ts';
import { product } from '../../core/numeric/columns.ts';
import { normalQuantile } from '../../core/numeric/distributions.ts';
import { logReturns, MIN_VOLATILITY } from '../../dataset/moves.ts';
import { smooth } from '../../indicators/exponential-average.ts';
import type { Stock } from '../../market/market.ts';
import { type Ranges, rangesOf } from './predict.ts';
import { LEVELS } from './prior.ts';

const DECAY = 0.94;
const NORMAL_QUANTILES = LEVELS.map((level) => normalQuantile(level));

/** The baseline, RiskMetrics, at each bar: variance = 0.94 * variance + 0.06 * return^2, times the horizon, with normal quantiles. */
export function ewmaRanges(stock: Stock, horizon: number): Ranges {
  const returns = logReturns(stock);
  const variances = smooth(product(returns, returns), 1 - DECAY);
  const volatility = series(variances.length, (bar) =>
    Math.sqrt(horizon * Math.max(variances[bar] || 0, MIN_VOLATILITY ** 2)),
  );
  return rangesOf({ volatility, scale: volatility }, (level) => NORMAL_QUANTILES[level]);
}
