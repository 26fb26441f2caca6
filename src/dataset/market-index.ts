import type { Market, Stock } from '../market/market.ts';
import { logReturns } from './moves.ts';

/** With fewer stocks than this on a day, their mean is too much their own to stand for a market. */
export const MIN_CROSS_SECTION = 5;

/** For each day, the mean of a series over the stocks then in the universe; 0 where too few have a value. */
export function marketMean(
  { calendar, stocks }: Pick<Market, 'calendar' | 'stocks'>,
  seriesOf: (stock: Stock) => Float64Array,
): Float64Array {
  const totals = new Float64Array(calendar.length);
  const counts = new Int32Array(calendar.length);
  for (const stock of stocks) {
    const { member, day } = stock;
    const values = seriesOf(stock);
    for (let bar = 0; bar < values.length; bar++) {
      if (member[bar] === 0 || Number.isNaN(values[bar])) continue;
      totals[day[bar]] += values[bar];
      counts[day[bar]]++;
    }
  }
  return totals.map((total, day) => (counts[day] < MIN_CROSS_SECTION ? 0 : total / counts[day]));
}

/** The log return of the equally weighted market into each day. */
export const marketReturns = (market: Market) => marketMean(market, logReturns);

/** A series on the calendar, at a stock's own bars. */
export function atBars({ day }: Stock, byDay: Float64Array): Float64Array {
  const values = new Float64Array(day.length);
  for (let bar = 0; bar < day.length; bar++) values[bar] = byDay[day[bar]];
  return values;
}
