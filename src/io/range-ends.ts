import { countBelow } from '../core/numeric/arrays.ts';
import { formatTime, isWeekend, parseIsoTime } from '../core/time.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import { exchangeOf, NEW_YORK } from '../market/exchanges.ts';
import { futureBars } from '../market/future-bars.ts';
import type { Market } from '../market/market.ts';
import { BarClock } from './bar-clock.ts';

/** The signals, with the end of each range put back by its exchange's holidays, which only this layer loads. */
export async function withHolidayEnds(
  { signals, horizon }: { readonly signals: readonly LatestSignal[]; readonly horizon: number },
  { stocks }: Market,
  timeZones?: Readonly<Record<string, string>>,
): Promise<LatestSignal[]> {
  const bySymbol = new Map(stocks.map((stock) => [stock.symbol, stock]));
  const clocks = new Map<string, Promise<BarClock>>();
  return Promise.all(
    signals.map(async (signal) => {
      const stock = bySymbol.get(signal.symbol);
      if (!stock || !signal.rangeEnd) return signal;
      const { timeZone } = exchangeOf(stock, timeZones) ?? NEW_YORK;
      // A stock that trades at weekends, as a coin does, shares no holidays with those that do not.
      const key = `${timeZone} ${stock.time.subarray(-7).some(isWeekend)}`;
      const clock = clocks.get(key) ?? BarClock.withHolidays(stock, timeZones);
      clocks.set(key, clock);
      const bar = countBelow(stock.time, parseIsoTime(signal.date));
      const ends = futureBars(stock, bar, Math.max(1, horizon), (await clock).isHoliday);
      return { ...signal, rangeEnd: formatTime(ends[ends.length - 1], signal.rangeEnd.includes('T')) };
    }),
  );
}
