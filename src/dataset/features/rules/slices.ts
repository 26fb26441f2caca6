// A day's trading as a small matrix, and the two eigenvalues that score it.

import { series } from '../../../core/numeric/arrays.ts';
import { largestEigenvalue } from '../../../core/numeric/eigenvalue.ts';
import { DAY } from '../../../core/time.ts';
import type { Stock } from '../../../market/market.ts';

export const SLICES = 9;
/** The columns of a slice: previous, open, max, min and last. */
const PRICES = 5;
const [PREVIOUS, OPEN, MAX, MIN, LAST] = [0, 1, 2, 3, 4];

interface Slices {
  /** By slice, then price. */
  readonly prices: Float64Array;
  readonly volumes: Float64Array;
}

export const isSameDate = (a: number, b: number) => Math.floor(a / DAY) === Math.floor(b / DAY);

/** Cuts the bars from `first` up to `end` into nine runs, as even as they can be. */
function cut({ open, high, low, close, volume }: Stock, first: number, end: number, into: Slices): void {
  const { prices, volumes } = into;
  for (let slice = 0, bar = first, at = 0; slice < SLICES; slice++, at += PRICES) {
    const next = first + Math.round(((slice + 1) * (end - first)) / SLICES);
    prices[at + PREVIOUS] = close[bar - 1];
    prices[at + OPEN] = open[bar];
    prices[at + MAX] = high[bar];
    prices[at + MIN] = low[bar];
    prices[at + LAST] = close[next - 1];
    for (volumes[slice] = 0; bar < next; bar++) {
      prices[at + MAX] = Math.max(prices[at + MAX], high[bar]);
      prices[at + MIN] = Math.min(prices[at + MIN], low[bar]);
      volumes[slice] += volume[bar];
    }
  }
}

/** A measure, at each bar, of its date's bars so far or, while those are fewer than nine, of the last nine bars. */
export function bySlices(stock: Stock, measure: (slices: Slices) => number): Float64Array {
  const slices = { prices: new Float64Array(SLICES * PRICES), volumes: new Float64Array(SLICES) };
  let firstOfDate = 0;
  return series(stock.time.length, (bar) => {
    if (!isSameDate(stock.time[bar], stock.time[firstOfDate])) firstOfDate = bar;
    const first = Math.max(1, firstOfDate);
    if (bar < SLICES) return NaN;
    cut(stock, Math.min(first, bar + 1 - SLICES), bar + 1, slices);
    return measure(slices);
  });
}

// Reused at every bar.
const cells = new Float64Array(SLICES * SLICES);
const centred = new Float64Array(SLICES * PRICES);

/** The largest eigenvalue of X Xᵀ, which is also that of the smaller Xᵀ X. */
export function productScore({ prices }: Slices): number {
  for (let i = 0; i < PRICES; i++) {
    for (let j = 0; j < PRICES; j++) {
      let total = 0;
      for (let at = 0; at < prices.length; at += PRICES) total += prices[at + i] * prices[at + j];
      cells[i * PRICES + j] = total;
    }
  }
  return largestEigenvalue(cells, PRICES);
}

/** The largest eigenvalue of the Toeplitz matrix of the slices' autocorrelations, pooled over the five prices. */
export function autocorrelationScore({ prices }: Slices): number {
  for (let column = 0; column < PRICES; column++) {
    // Measured from the first slice, so that a flat column comes out as exactly 0.
    let total = 0;
    for (let at = column; at < prices.length; at += PRICES) total += prices[at] - prices[column];
    for (let at = column; at < prices.length; at += PRICES) centred[at] = prices[at] - prices[column] - total / SLICES;
  }
  let variance = 0;
  for (let lag = 0; lag < SLICES; lag++) {
    let total = 0;
    for (let at = lag * PRICES; at < centred.length; at++) total += centred[at] * centred[at - lag * PRICES];
    if (lag === 0) variance = total;
    if (variance === 0) return 1;
    for (let i = lag; i < SLICES; i++) cells[i * SLICES + i - lag] = cells[(i - lag) * SLICES + i] = total / variance;
  }
  return largestEigenvalue(cells, SLICES);
}

export function meanPrice({ prices }: Slices): number {
  let total = 0;
  for (let at = LAST; at < prices.length; at += PRICES) total += prices[at];
  return total / SLICES;
}

/** The mean volume of the slices that rose (1) or fell (-1); NaN if none did. */
export function meanVolume({ prices, volumes }: Slices, direction: 1 | -1): number {
  let [total, count] = [0, 0];
  for (let slice = 0, at = 0; slice < SLICES; slice++, at += PRICES) {
    if (Math.sign(prices[at + LAST] - prices[at + PREVIOUS]) !== direction) continue;
    total += volumes[slice];
    count++;
  }
  return total / count;
}
