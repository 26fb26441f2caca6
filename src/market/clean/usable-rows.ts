import { positionsWhere } from '../../core/numeric/arrays.ts';
import type { PriceHistory } from '../market.ts';
import { pickRows } from '../rows.ts';
import type { Findings } from './findings.ts';

export const isPositive = (value: number) => value > 0 && value < Infinity;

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
    if (Number.isNaN(close[row])) findings.note(time[row], 'no-close', 'low', 'No close; the row is left out');
    else if (!isPositive(close[row]))
      findings.note(
        time[row],
        'close-not-positive',
        'low',
        'A close at or below zero is unusable; the row is left out',
      );
    return isPositive(close[row]);
  });
  const distinct = priced.filter((row, i) => {
    const isRepeated = time[row] === time[priced[i + 1]];
    if (isRepeated)
      findings.note(time[row], 'duplicate-rows', 'low', 'More than one row for this date; the last is used');
    return !isRepeated;
  });
  return pickRows(history, distinct);
}
