// The stocks' covariance on any day, in factor form. See docs/risk.md.

import { countBelow, range } from '../../core/numeric/arrays.ts';
import { dot, type Grid, grid } from '../../core/numeric/grid.ts';
import { DAY } from '../../core/time.ts';
import { barLength } from '../../market/calendar.ts';
import { checkMarket, type Market, type Stock } from '../../market/market.ts';
import { FACTOR_COUNT, fitLoadings } from './correlation.ts';
import { barAsOf, forecastVolatilities } from './volatility.ts';

/** A return counts for at most this many standard deviations, so that one jump does not set a correlation. */
const MAX_SHOCK = 4;

/** Σ = B Bᵀ + diag(specificVariance), of log returns over the horizon. All are 0 for a stock that is not yet listed. */
export interface Covariance {
  /** The root of Σ's diagonal. */
  readonly volatility: Float64Array;
  /** B, row-major: a row for each stock and a column for each of a few independent factors of variance 1. */
  readonly exposures: Grid;
  readonly specificVariance: Float64Array;
}

/** Stocks are positions in `market.stocks`. Each answer rests on the bars up to its day alone. */
export interface RiskModel {
  readonly horizon: number;
  /** The forecast standard deviation of the log return over the horizon, at the close of one of the stock's own bars. */
  volatilityAt(stock: number, bar: number): number;
  /** At a day's close, of these stocks in this order, or else of all. One with no bar that day keeps its last volatility. */
  covarianceAt(day: number, stocks?: ArrayLike<number>): Covariance;
}

/** Each bar's log return over the volatility that was forecast for it. */
function standardisedReturns({ close }: Stock, volatility: Float32Array, horizon: number): Float32Array {
  const shocks = new Float32Array(close.length);
  for (let bar = 1; bar < close.length; bar++) {
    const shock = (Math.log(close[bar] / close[bar - 1]) * Math.sqrt(horizon)) / volatility[bar - 1];
    shocks[bar] = Math.max(-MAX_SHOCK, Math.min(MAX_SHOCK, shock));
  }
  return shocks;
}

function startOfMonth(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
}

function buildRiskModel(market: Market, horizon: number): RiskModel {
  const { calendar, stocks } = market;
  const volatilities = forecastVolatilities(market, horizon);
  const shocks = stocks.map((stock, index) => standardisedReturns(stock, volatilities[index], horizon));
  const refitTime = barLength(calendar).name === 'intraday' ? (time: number) => time - (time % DAY) : startOfMonth;
  const fits = new Map<number, Grid>();
  const everyStock = range(0, stocks.length);

  function loadingsAt(day: number): Grid {
    const cutOff = countBelow(calendar, refitTime(calendar[day]));
    if (!fits.has(cutOff)) fits.set(cutOff, fitLoadings(market, shocks, cutOff, horizon));
    return fits.get(cutOff) as Grid;
  }

  function covarianceAt(day: number, chosen: ArrayLike<number> = everyStock): Covariance {
    const loadings = loadingsAt(day).values;
    const [volatility, specificVariance] = [new Float64Array(chosen.length), new Float64Array(chosen.length)];
    const exposures = grid(chosen.length, FACTOR_COUNT);
    for (let i = 0; i < chosen.length; i++) {
      const stock = chosen[i];
      const bar = barAsOf(stocks[stock], day);
      if (bar < 0) continue;
      volatility[i] = volatilities[stock][bar];
      specificVariance[i] = volatility[i] ** 2;
      for (let factor = 0; factor < FACTOR_COUNT; factor++) {
        const exposure = volatility[i] * loadings[stock * FACTOR_COUNT + factor];
        exposures.values[i * FACTOR_COUNT + factor] = exposure;
        specificVariance[i] -= exposure * exposure;
      }
    }
    return { volatility, exposures, specificVariance };
  }

  return { horizon, volatilityAt: (stock, bar) => volatilities[stock][bar], covarianceAt };
}

const models = new WeakMap<Market, Map<number, RiskModel>>();

/** Made once for a market and horizon. Correlations are refitted each month, or each date for intraday bars, when first needed. */
export function riskModelOf(market: Market, { horizon = 10 }: { readonly horizon?: number } = {}): RiskModel {
  checkMarket(market);
  const byHorizon = models.get(market) ?? new Map<number, RiskModel>();
  models.set(market, byHorizon);
  if (!byHorizon.has(horizon)) byHorizon.set(horizon, buildRiskModel(market, horizon));
  return byHorizon.get(horizon) as RiskModel;
}

/** Σw = B (Bᵀw) + specificVariance ∘ w */
export function covarianceTimes({ exposures, specificVariance }: Covariance, weights: Float64Array): Float64Array {
  const { values, columnCount } = exposures;
  const ofFactors = new Float64Array(columnCount);
  for (let i = 0, cell = 0; i < weights.length; i++) {
    for (let factor = 0; factor < columnCount; factor++) ofFactors[factor] += values[cell++] * weights[i];
  }
  const product = new Float64Array(weights.length);
  for (let i = 0, cell = 0; i < weights.length; i++) {
    product[i] = specificVariance[i] * weights[i];
    for (let factor = 0; factor < columnCount; factor++) product[i] += values[cell++] * ofFactors[factor];
  }
  return product;
}

/** wᵀΣw */
export const portfolioVariance = (covariance: Covariance, weights: Float64Array) =>
  dot(weights, covarianceTimes(covariance, weights));

/** wᵢ (Σw)ᵢ / wᵀΣw: each position's fraction of the variance. They sum to 1, and a hedge's is negative. */
export function riskContributions(covariance: Covariance, weights: Float64Array): Float64Array {
  const product = covarianceTimes(covariance, weights);
  const variance = dot(weights, product);
  return product.map((value, i) => (variance > 0 ? (weights[i] * value) / variance : 0));
}
