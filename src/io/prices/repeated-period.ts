import { barLength, isStampedAtStart, periodEnds } from '../../market/calendar.ts';
import type { PriceHistory } from '../../market/market.ts';
import { type NumberColumn, numberColumns } from './layouts/layout.ts';

/** How a period's value takes in that of a later day. Any other column takes the day's. */
const COMBINE: Partial<Record<NumberColumn, (period: number, day: number) => number>> = {
  open: (period) => period,
  high: Math.max,
  low: Math.min,
  volume: (period, day) => period + day,
  split: (period, day) => (period === 1 ? day : period),
  dividend: (period, day) => period || day,
};

/**
 * Yahoo follows the current week or month with a row for its latest day. That is no bar of its own: it is dropped if
 * the period already has its close, and else becomes part of the period.
 */
export function withoutRepeatedPeriod<History extends PriceHistory & Partial<Record<NumberColumn, Float64Array>>>(
  history: History,
): { history: History; note?: { at: number; message: string } } {
  const { time, close } = history;
  const last = time.length - 1;
  const earlier = time.subarray(0, last);
  if (last < 3 || !isStampedAtStart(earlier) || time[last] > periodEnds(earlier)[last - 1]) return { history };
  const columns = numberColumns.flatMap((field) => {
    const values = history[field];
    if (!values) return [];
    const kept = values.slice(0, last);
    const combined = COMBINE[field]?.(values[last - 1], values[last]) ?? values[last];
    if (close[last] !== close[last - 1] && !Number.isNaN(combined)) kept[last - 1] = combined;
    return [[field, kept]];
  });
  const message = `This row falls within the ${barLength(earlier).name} bar before it, and was joined to that bar.`;
  return { history: { ...history, time: earlier, ...Object.fromEntries(columns) }, note: { at: time[last], message } };
}
