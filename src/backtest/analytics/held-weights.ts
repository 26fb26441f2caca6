// The weights that the account really had at each close, as against its targets.

import { listable } from '../../core/json.ts';
import { countBelow } from '../../core/numeric/arrays.ts';
import type { Market } from '../../market/market.ts';
import type { AccountHistory } from '../replay.ts';
import type { WeightCurves } from '../types.ts';

/** As many lines as a chart can tell apart. */
const MAX_CURVES = 5;
const NO_SECTOR = 'No sector';

export const hasSectors = ({ stocks }: Market) => new Set(stocks.map(({ sector }) => sector)).size > 1;

function weightsOf({ stocks, calendar }: Market, { positions, equity }: AccountHistory, stock: number): Float64Array {
  const { day, close } = stocks[stock];
  const firstDay = calendar.length - equity.length;
  const weights = positions.sharesOf(stock);
  for (let i = 0, bar = countBelow(day, firstDay) - 1; i < weights.length; i++) {
    if (day[bar + 1] === firstDay + i) bar++;
    if (weights[i] !== 0) weights[i] = equity[i] > 0 ? (weights[i] * close[bar]) / equity[i] : 0;
  }
  return weights;
}

function peakOf(weights: Float64Array): number {
  let peak = 0;
  for (let i = 0; i < weights.length; i++) peak = Math.max(peak, Math.abs(weights[i]));
  return peak;
}

/** Of the stocks whose weight, long or short, was ever the largest. */
export function largestWeights(market: Market, history: AccountHistory): WeightCurves {
  const largest = market.stocks
    .map(({ symbol }, stock) => ({ symbol, stock, peak: peakOf(weightsOf(market, history, stock)) }))
    .filter(({ peak }) => peak > 0)
    .sort((a, b) => b.peak - a.peak)
    .slice(0, MAX_CURVES);
  return largest.map(({ symbol, stock }) => ({ name: symbol, weights: listable(weightsOf(market, history, stock)) }));
}

/** The same of sectors, longs less shorts. Empty without sectors. */
export function sectorWeights(market: Market, history: AccountHistory): WeightCurves {
  if (!hasSectors(market)) return [];
  const totals = new Map<string, Float64Array>();
  market.stocks.forEach(({ sector = NO_SECTOR }, stock) => {
    const total = totals.get(sector) ?? new Float64Array(history.time.length);
    const weights = weightsOf(market, history, stock);
    for (let i = 0; i < total.length; i++) total[i] += weights[i];
    totals.set(sector, total);
  });
  return Array.from(totals, ([name, weights]) => ({ name, weights: listable(weights) }))
    .sort((a, b) => peakOf(b.weights) - peakOf(a.weights))
    .slice(0, MAX_CURVES);
}
