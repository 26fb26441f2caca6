import { countBelow, positionsWhere, series } from '../../core/numeric/arrays.ts';
import { dot } from '../../core/numeric/grid.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { periodsPerYear } from '../../core/time.ts';
import { type Covariance, covarianceTimes, portfolioVariance, riskModelOf } from '../../forecast/risk/covariance.ts';
import { barAsOf } from '../../forecast/risk/volatility.ts';
import type { Market, Stock } from '../../market/market.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { UNCAPPED } from './allocate.ts';
import { BASE_WEIGHTS, type Base } from './base-weights.ts';
import { suitsBase } from './candidates.ts';
import { outsideRisk } from './outside-risk.ts';
import { type Period, rebalanceDays } from './schedule.ts';

/** The forecasts are checked over about this many bars, and are trusted as much as `PRIOR_BARS` that proved them right. */
const CHECKED_BARS = 750;
const PRIOR_BARS = 60;
/** No bar counts for more than ten standard deviations, as it may be an error in the prices. */
const MAX_VARIANCE_RATIO = 100;
const DEFAULT_PERIODS_PER_YEAR = 252;

/** From one rebalance to the next: the covariance that was forecast at its start, and each bar's returns by stock. */
interface PastPeriod {
  readonly covariance: Covariance;
  readonly returns: readonly Float64Array[];
  /** How the base weights of that day fared. */
  baseRatios?: number[];
}

/** Each bar's squared return over the variance that was forecast for it. */
function varianceRatios({ covariance, returns }: PastPeriod, weights: Float64Array, horizon: number): number[] {
  const forecast = portfolioVariance(covariance, weights) / horizon;
  return forecast > 0 ? returns.map((ofBar) => Math.min(MAX_VARIANCE_RATIO, dot(weights, ofBar) ** 2 / forecast)) : [];
}

function baseWeightsOn(market: Market, day: number, base: Base): Float64Array {
  const { stocks } = market;
  const trading = positionsWhere(stocks.length, (stock) => {
    const bar = barAsOf(stocks[stock], day);
    return stocks[stock].day[bar] === day && stocks[stock].member[bar] === 1 && suitsBase(stocks[stock], bar, base);
  });
  const shares = BASE_WEIGHTS[base](trading.length, () => riskModelOf(market).covarianceAt(day, trading), UNCAPPED);
  const weights = new Float64Array(stocks.length);
  for (const [i, stock] of trading.entries()) weights[stock] = shares[i];
  return weights;
}

function returnOn(stock: Stock, day: number): number {
  const bar = barAsOf(stock, day);
  return bar > 0 && stock.day[bar] === day ? stock.close[bar] / stock.close[bar - 1] - 1 : 0;
}

/** Sizes a portfolio so that the whole account's volatility is expected to meet a target until the next rebalance. */
export class RiskTarget {
  private readonly market: Market;
  private readonly target: number;
  private readonly base: Base;
  private readonly days: Int32Array;
  /** By position in `days`. It only saves work: the answers rest on the prices alone. */
  private readonly periods = new Map<number, PastPeriod>();

  constructor(market: Market, target: number, period: Period, base: Base) {
    this.base = base;
    this.market = market;
    this.target = target;
    this.days = rebalanceDays(market.calendar, period);
  }

  /**
   * Realised over forecast variance in past periods. It takes in the forecast's bias, and the changes of volatility between
   * rebalances. A long-only portfolio is judged by each period's own base weights, since today's were chosen for how calm
   * that past was. Past scores are not known, so one with shorts is judged by today's weights.
   */
  biasOf(weights: Float64Array, day: number): number {
    const { market, days, base } = this;
    const { horizon } = riskModelOf(market);
    const hasShorts = weights.some((weight) => weight < 0);
    const first = countBelow(days, day - CHECKED_BARS);
    for (const index of this.periods.keys()) if (index < first) this.periods.delete(index);
    let [total, bars] = [PRIOR_BARS, PRIOR_BARS];
    for (let index = first; days[index + 1] <= day; index++) {
      const period = this.period(index);
      period.baseRatios ??= varianceRatios(period, baseWeightsOn(market, days[index], base), horizon);
      const ratios = hasShorts ? varianceRatios(period, weights, horizon) : period.baseRatios;
      total += sum(ratios);
      bars += ratios.length;
    }
    return total / bars;
  }

  /** What to multiply the weights by. If holdings outside the study pass the target alone, the factor of least risk. */
  scaleFor(weights: Float64Array, bias: number, covariance: Covariance, manager: OrderManager): number {
    const { horizon } = riskModelOf(this.market);
    const barsPerYear = periodsPerYear(this.market.calendar.subarray(0, manager.feed.day + 1));
    const outside = outsideRisk(manager);
    const allowed =
      ((this.target * (1 + outside.weight)) ** 2 * horizon) / (barsPerYear || DEFAULT_PERIODS_PER_YEAR) / bias;
    // The larger root of a s² + 2 b s + c = 0.
    const product = covarianceTimes(covariance, weights);
    const [a, b] = [dot(weights, product), dot(outside.proxy, product)];
    const c = portfolioVariance(covariance, outside.proxy) + horizon * outside.residualVariance - allowed;
    return a > 0 ? Math.max(0, (Math.sqrt(Math.max(0, b * b - a * c)) - b) / a) : Infinity;
  }

  private period(index: number): PastPeriod {
    const { market, days, periods } = this;
    const period = periods.get(index) ?? {
      covariance: riskModelOf(market).covarianceAt(days[index]),
      returns: Array.from({ length: days[index + 1] - days[index] }, (_, bar) =>
        series(market.stocks.length, (stock) => returnOn(market.stocks[stock], days[index] + 1 + bar)),
      ),
    };
    periods.set(index, period);
    return period;
  }
}
