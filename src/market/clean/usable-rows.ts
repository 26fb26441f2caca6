import { positionsWhere } from '../../core/numeric/arrays.ts';
import type { PriceHistory } from '../market.ts';
import { pickRows } from '../rows.ts';
import type { Findings } from './findings.ts';
import { NOTABLE_MOVE } from './judge-jump.ts';
import { fold, isPositive } from './values.ts';

function isAllUsable({ time, close }: PriceHistory): boolean {
  for (let row = 0; row < time.length; row++) {
    if (!isPositive(close[row]) || (row > 0 && time[row] === time[row - 1])) return false;
  }
  return true;
}

/** The rows with a real close, one for each time. Of repeats the last stays, since vendors append their corrections. */
export function usableRows(history: PriceHistory, findings: Findings): PriceHistory {
  if (isAllUsable(history)) return history;
  const { time, close } = history;
  const priced = positionsWhere(time.length, (row) => {
    if (Number.isNaN(close[row])) findings.note(time[row], 'no-close');
    else if (!isPositive(close[row])) findings.note(time[row], 'close-not-positive');
    return isPositive(close[row]);
  });
  const distinct = priced.filter((row, i) => {
    const isRepeated = time[row] === time[priced[i + 1]];
    if (isRepeated) findings.note(time[row], 'duplicate-rows');
    return !isRepeated;
  });
  return pickRows(history, distinct);
}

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
