import type { PriceHistory } from '../market.ts';
import { fold } from './impossible-bars.ts';
import { NOTABLE_MOVE } from './judge-jump.ts';

/** What vendors write for "no value": -1, -99, -9999, -99.99 and so on. */
const isPlaceholder = (price: number) => /^-(1|99+(\.9+)?|Infinity)$/.test(String(price));

/** The first row that really traded below zero, or -1. A placeholder, a stray minus or a cell at odds with its bar did not. */
export function firstNegativeRow({ close, open = close, high, low }: PriceHistory): number {
  const lowest = low ?? close;
  for (let row = 0; row < close.length; row++) {
    if (!(lowest[row] < 0 || close[row] < 0)) continue;
    const price = lowest[row] < 0 ? lowest[row] : close[row];
    const neighbour = row > 0 ? Math.abs(close[row - 1]) : Math.max(0, close[1]);
    if (isPlaceholder(price) || fold(-price, neighbour) < NOTABLE_MOVE) continue;
    if (!high || !low || Number.isNaN(high[row] + low[row])) return row;
    const isOrdered = low[row] < high[row] && low[row] <= close[row] && close[row] <= high[row];
    const body = Math.min(open[row], close[row]);
    if (isOrdered && (body < 0 || high[row] > NOTABLE_MOVE * body)) return row;
  }
  return -1;
}

/** Subtracting every later dividend from past prices pushes the earliest below zero, and distorts all the returns. */
export function startsBelowZero(history: PriceHistory): boolean {
  const first = history.close.findIndex((close) => close > 0);
  const row = first === 0 ? -1 : firstNegativeRow(history);
  return row >= 0 && (first < 0 || row < first);
}
