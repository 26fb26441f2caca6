import { DAY } from '../core/time.ts';
import { BARS_TO_TELL, barLength } from './calendar.ts';
import { closesBy, type Exchange } from './exchanges.ts';

/** Bars on some exchange's clock. */
export interface Clocked {
  readonly time: Float64Array;
  readonly exchange?: Exchange;
  readonly isUtc?: boolean;
}

/** For each bar, the latest value that `knownAt` places at or before it. */
export function asOf(time: Float64Array, values: Float64Array, knownAt: (row: number) => number): Float64Array {
  const joined = new Float64Array(time.length);
  let latest = NaN;
  for (let bar = 0, row = 0; bar < time.length; bar++) {
    for (; row < values.length && knownAt(row) <= time[bar]; row++) {
      if (Number.isFinite(values[row])) latest = values[row];
    }
    joined[bar] = latest;
  }
  return joined;
}

/** How long after its stamp a stock may use a series' bar. A stamp may be its bar's start, so the bar must pass. */
export function delayOf(series: Clocked, stock: Clocked): number {
  const [other, own] = [barLength(series.time), barLength(stock.time)];
  if (other.name === 'intraday') {
    const isSameClock = series.isUtc ? stock.isUtc : !stock.isUtc && series.exchange === stock.exchange;
    return Math.max(0, other.lasts - own.lasts) + (isSameClock ? 0 : DAY);
  }
  // Bars of three days, a fortnight or a year last longer than the kind they are nearest to. Years differ by a few days.
  const isLonger = other.spacing > 1.5 * other.lasts && (other.name !== 'daily' || series.time.length >= BARS_TO_TELL);
  if (isLonger) return Math.floor((1.02 * other.spacing) / DAY) * DAY;
  const isKnownThatDay = other.name === 'daily' && own.name !== 'intraday' && closesBy(series.exchange, stock.exchange);
  return isKnownThatDay ? 0 : other.lasts;
}
