import { product } from '../../core/numeric/columns.ts';
import { normalQuantile } from '../../core/numeric/distributions.ts';
import { logReturns, MIN_VOLATILITY } from '../../dataset/moves.ts';
import { smooth } from '../../indicators/exponential-average.ts';
import type { Market } from '../../market/market.ts';
import type { RangeRows } from './inputs.ts';
import { type Ranges, rangesOf } from './predict.ts';

const DECAY = 0.94;

/** The baseline, RiskMetrics: variance = 0.94 * variance + 0.06 * return^2, times the horizon, with normal quantiles. */
export function ewmaRanges({ stocks }: Market, horizon: number, { stock, bar, rows }: RangeRows): Ranges {
  const variances = stocks.map(logReturns).map((returns) => smooth(product(returns, returns), 1 - DECAY));
  const volatility = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    const variance = variances[stock[rows[i]]][bar[rows[i]]] || 0;
    volatility[i] = Math.sqrt(horizon * Math.max(variance, MIN_VOLATILITY ** 2));
  }
  return rangesOf(volatility, volatility, normalQuantile);
}
