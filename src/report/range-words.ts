import { price } from '../core/format.ts';
import { parseIsoTime } from '../core/time.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';

/** A run with up to this many signals opens with their ranges. */
const MAX_OPENING_RANGES = 5;
const MAX_PLACES = 20;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** Both ends to the same place: two digits of the range's width, and at least two of its low end. More would be noise. */
export function rangeInWords(low: number, high: number): string[] {
  const places = Math.min(MAX_PLACES, 1 - Math.floor(Math.log10(Math.min(high - low, low))));
  // A price is written with both its cents or none.
  const digits = places > 0 ? Math.max(2, places) : 0;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return [low, high].map((end) => (Math.round(end * 10 ** places) / 10 ** places).toLocaleString('en-US', options));
}

/** "16 January 2025" or, short, "16 Jan", after any time of day. */
export function endInWords(end: string, length: 'long' | 'short' = 'long'): string {
  const date = new Date(parseIsoTime(end));
  const month = MONTHS[date.getUTCMonth()];
  const day = `${date.getUTCDate()} ${length === 'long' ? `${month} ${date.getUTCFullYear()}` : month.slice(0, 3)}`;
  return end.includes('T') ? `${end.slice(11, 16)} on ${day}` : day;
}

/** "AAPL 182.50: nine times in ten between 171 and 195 by 16 January 2025." Absent without a range. */
export function rangeSentence({ symbol, close, rangeLow = NaN, rangeHigh = NaN, rangeEnd }: LatestSignal) {
  if (!rangeEnd) return undefined;
  const [low, high] = rangeInWords(rangeLow, rangeHigh);
  return `${symbol} ${price(close)}: nine times in ten between ${low} and ${high} by ${endInWords(rangeEnd)}.`;
}

export function openingRanges(signals: readonly LatestSignal[]): string[] {
  if (signals.length > MAX_OPENING_RANGES) return [];
  const caution = " Its inputs lie outside the model's training, so trust this less.";
  return signals
    .filter(({ rangeEnd }) => rangeEnd)
    .map((signal) => rangeSentence(signal) + (signal.unusualInputs?.length ? caution : ''));
}
