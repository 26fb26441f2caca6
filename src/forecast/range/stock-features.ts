// What a stock's own bars say of its coming moves. Spans are in bars.

import { series } from '../../core/numeric/arrays.ts';
import { absolute, clamped, difference, lagged, logarithm, product, quotient } from '../../core/numeric/columns.ts';
import type { FeatureContext, StockSeries } from '../../dataset/features/feature.ts';
import { relativeVolume, YEAR_BARS } from '../../dataset/features/stock-series.ts';
import type { Stock } from '../../market/market.ts';
import { barSizes, DEFAULT_VOLATILITY, isIntraday } from './bar-sizes.ts';
import { echoOf } from './echo.ts';
import { runningMean } from './running-mean.ts';

/** An ordinary stock's mean range and mean absolute move, in standard deviations. */
export const ORDINARY = { range: 1.4, move: 0.72 };
/** Added to each ratio, so that a run of flat bars has a logarithm. */
const MIN_RATIO = 0.05;
/** Currencies and bonds are quiet by nature, so no level counts as less than this much of an ordinary stock's. */
const MIN_LEVEL = 0.3;

/** log(size / (anchor * ordinary)), in place. */
function logRatio(sizes: Float64Array, anchor: Float64Array, ordinary: number): Float64Array {
  for (let bar = 0; bar < sizes.length; bar++) sizes[bar] = Math.log(sizes[bar] / (ordinary * anchor[bar]) + MIN_RATIO);
  return sizes;
}

export const ranges: StockSeries = (_, { shared }) => shared(barSizes).range;
export const moves: StockSeries = (_, { shared }) => absolute(shared(barSizes).move);
export const falls: StockSeries = (_, { shared }) => absolute(clamped(shared(barSizes).move, -Infinity, 0));

export const size =
  (sizes: StockSeries, span: number, ordinary: number): StockSeries =>
  (_, { shared }) =>
    logRatio(runningMean(shared(sizes), span), shared(barSizes).anchor, ordinary);

export const standardMoves: StockSeries = (_, { shared }) =>
  clamped(quotient(shared(barSizes).move, shared(barSizes).anchor), -4, 4);

/** The mean of standardised moves, times the root of its span so that every span has one scale. */
export function trendOf(standardised: Float64Array, span: number): Float64Array {
  const trend = new Float64Array(standardised.length);
  const weight = 1 / Math.sqrt(span);
  for (let bar = 0, level = 0; bar < trend.length; bar++) {
    level = level * (1 - 1 / span) + (standardised[bar] || 0) * weight;
    trend[bar] = level;
  }
  return trend;
}

export const trend =
  (span: number): StockSeries =>
  (_, { shared }) =>
    trendOf(shared(standardMoves), span);

/** The fall from a peak that fades over 250 bars, in standard deviations of that many. */
export const drawdown: StockSeries = (_, { shared }) => {
  const { move, anchor } = shared(barSizes);
  const depths = new Float64Array(move.length);
  for (let bar = 0, fall = 0; bar < move.length; bar++) {
    fall = Math.max(0, fall * (1 - 1 / YEAR_BARS) - (move[bar] || 0));
    depths[bar] = Math.min(3, fall / (anchor[bar] * Math.sqrt(YEAR_BARS)));
  }
  return depths;
};

/** Very wild stocks tend to calm down, and very quiet ones to wake. Intraday bars have no ordinary level. */
export const level: StockSeries = (stock, { shared }) => {
  const { anchor } = shared(barSizes);
  if (isIntraday(stock)) return new Float64Array(anchor.length);
  const levels = logarithm(anchor, MIN_LEVEL * DEFAULT_VOLATILITY);
  const ordinary = Math.log(DEFAULT_VOLATILITY);
  for (let bar = 0; bar < levels.length; bar++) levels[bar] -= ordinary;
  return levels;
};

/** The volatility of volatility: how far ranges have strayed from those before them. */
export const rangeVariability: StockSeries = (_, { shared }) =>
  runningMean(absolute(shared(barSizes).logRelativeRange), 30);

/** Squared moves against the ranges that came before them: high for a stock that jumps without warning. */
export const jumpiness: StockSeries = (_, { shared }) =>
  logarithm(runningMean(clamped(shared(barSizes).surprise, 0, 15), 400), MIN_RATIO);

/** Roll (1984): a price that bounces between bid and ask ends nearer its start than its moves suggest. */
export const autocorrelation: StockSeries = (_, { shared }) => {
  const standardised = shared(standardMoves);
  const products = product(standardised, lagged(standardised, 1));
  const means = runningMean(products, YEAR_BARS);
  for (let bar = 0; bar < Math.min(YEAR_BARS, means.length); bar++) means[bar] *= bar / YEAR_BARS;
  return means;
};

/** The share of recent bars that were stale. */
export const staleness: StockSeries = (_, { shared }) => {
  const { move } = shared(barSizes);
  const isStale = new Float64Array(move.length);
  for (let bar = 1; bar < move.length; bar++) isStale[bar] = Number.isNaN(move[bar]) ? 1 : 0;
  return runningMean(isStale, 20);
};

/** A new listing's few bars understate its risk. */
export const youth: StockSeries = ({ time }) => series(time.length, (bar) => 1 / Math.sqrt(1 + bar / 20));

export const volume =
  (span: number): StockSeries =>
  (_, { shared }) =>
    clamped(runningMean(shared(relativeVolume), span), -2, 2);

/** How wide ranges were around this date in past quarters and years: holidays, expiries and reporting seasons. */
export function rangeEcho({ time }: Stock, { shared }: FeatureContext): (count: number) => Float64Array {
  if (isIntraday({ time })) return () => new Float64Array(time.length);
  const widths = clamped(quotient(shared(barSizes).range, shared(barSizes).anchor), 0, 6);
  const echo = echoOf(time, difference(widths, runningMean(widths, 120)), { quarters: 12, years: 8 });
  return (count) => {
    const means = echo(count);
    // One or two past quarters are mostly noise.
    for (let bar = 0; bar < means.length; bar++) means[bar] *= bar / (bar + YEAR_BARS) / Math.abs(count);
    return means;
  };
}
