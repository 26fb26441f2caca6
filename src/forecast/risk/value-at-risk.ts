// The distribution of a portfolio's return, on each day of the past and today. See docs/risk.md.

import { series } from '../../core/numeric/arrays.ts';
import { mean, sum } from '../../core/numeric/statistics.ts';
import type { Market } from '../../market/market.ts';
import { QUANTILE_LEVELS, QUANTILE_NAMES, type Range } from '../range/predict.ts';
import { portfolioVariance, riskModelOf } from './covariance.ts';
import { StandardisedReturns } from './tails.ts';

/** A stock with no bar for more days than this is halted or gone, and is left out of the past's portfolio. */
export const MAX_GAP = 5;
/** The expected shortfall is the mean of this many evenly spaced quantiles of the tail. */
const TAIL_POINTS = 1000;

/**
 * The spread follows the portfolio's own recent surprises, which show a change in correlations long before a refit does.
 * Their mean square has this weight, and a half-life of this many horizons. None counts for more than `max` deviations.
 */
const SURPRISES = { weight: 0.5, halfLife: 30, max: 4 };

export interface RiskSettings {
  readonly horizon: number;
  /** The probability that a loss stays within the value at risk. */
  readonly level: number;
}

/** Fractions of equity. The value at risk and the expected shortfall are losses, so above zero. */
export interface PortfolioRisk extends Range {
  readonly valueAtRisk: number;
  readonly expectedShortfall: number;
}

/** For each day, what the same weights would have been told at its close, and what followed. NaN where there is none. */
export interface RiskHistory {
  readonly valueAtRisk: Float64Array;
  readonly outcome: Float64Array;
}

/**
 * A book that is all long cannot lose more than it holds, nor one that is all short gain more. So its returns are
 * modelled as logarithms of its value, as one stock's are. A mixed book has no such bound, and keeps its simple returns.
 */
function logScaleOf(weights: Float64Array) {
  const isMixed = weights.some((weight) => weight > 0) && weights.some((weight) => weight < 0);
  const net = sum(weights);
  return {
    toLog: (simple: number) => (isMixed ? simple : net * Math.log1p(simple / net)),
    toSimple: (log: number) => (isMixed ? log : net * Math.expm1(log / net)),
  };
}

/** Walks through the days. Each call gives the weights of the stocks then trading, and their return over the horizon. */
function pastPortfolios({ stocks, calendar }: Market, weights: Float64Array, horizon: number) {
  const [bars, endBars] = [new Int32Array(stocks.length).fill(-1), new Int32Array(stocks.length).fill(-1)];
  const lastDoubted = new Int32Array(stocks.length);
  return (today: number) => {
    const held = new Float64Array(stocks.length);
    let outcome = today + horizon < calendar.length ? 0 : NaN;
    for (let i = 0; i < stocks.length; i++) {
      const { day, close, suspect } = stocks[i];
      if (bars[i] + 1 < day.length && day[bars[i] + 1] === today) bars[i]++;
      while (endBars[i] + 1 < day.length && day[endBars[i] + 1] <= today + horizon) {
        if (suspect[++endBars[i]]) lastDoubted[i] = endBars[i];
      }
      if (bars[i] < 0 || today - day[bars[i]] > MAX_GAP) continue;
      held[i] = weights[i];
      outcome += lastDoubted[i] > bars[i] ? NaN : weights[i] * (close[endBars[i]] / close[bars[i]] - 1);
    }
    return { held, outcome };
  };
}

/** The risk of these weights, one for each of the market's stocks, at the last close and at every one before it. */
export function portfolioRisk(
  market: Market,
  weights: Float64Array,
  { horizon, level }: RiskSettings,
): PortfolioRisk & { readonly history: RiskHistory } {
  const model = riskModelOf(market, { horizon });
  const { length } = market.calendar;
  const [limits, outcomes, surprises, scales] = Array.from({ length: 4 }, () => new Float64Array(length).fill(NaN));
  const past = new StandardisedReturns(horizon);
  const portfolioOn = pastPortfolios(market, weights, horizon);
  const pace = 1 - 0.5 ** (1 / (SURPRISES.halfLife * horizon));
  let meanSquare = 1;
  for (let day = 0; day < length; day++) {
    const surprise = surprises[day - horizon];
    if (Number.isFinite(surprise)) {
      past.add(surprise / scales[day - horizon]);
      meanSquare += pace * (Math.min(surprise ** 2, SURPRISES.max ** 2) - meanSquare);
    }
    scales[day] = Math.sqrt(1 + SURPRISES.weight * (meanSquare - 1));
    const { held, outcome } = portfolioOn(day);
    const volatility = Math.sqrt(portfolioVariance(model.covarianceAt(day), held));
    if (!(volatility > 0)) continue;
    const { toLog, toSimple } = logScaleOf(held);
    limits[day] = -toSimple(volatility * scales[day] * past.quantile(1 - level));
    outcomes[day] = outcome;
    surprises[day] = toLog(outcome) / volatility;
  }

  const volatility = Math.sqrt(portfolioVariance(model.covarianceAt(length - 1), weights));
  const { toSimple } = logScaleOf(weights);
  const quantileAt = (probability: number) => toSimple(volatility * scales[length - 1] * past.quantile(probability));
  const quantiles = Object.fromEntries(QUANTILE_NAMES.map((name) => [name, quantileAt(QUANTILE_LEVELS[name])]));
  return {
    ...({ volatility, ...quantiles } as Range),
    valueAtRisk: -quantileAt(1 - level),
    expectedShortfall: -mean(series(TAIL_POINTS, (i) => quantileAt(((1 - level) * (i + 0.5)) / TAIL_POINTS))),
    history: { valueAtRisk: limits, outcome: outcomes },
  };
}
