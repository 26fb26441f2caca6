import { countBelow } from '../../core/numeric/arrays.ts';
import type { Market, Stock } from '../../market/market.ts';
import { forecastRanges } from '../range/forecast-ranges.ts';
import { sharedRangeInputs } from '../range/inputs.ts';

/** A new listing is taken to be this many times as volatile as the others, and that guess is worth this many bars. */
const NEW_LISTING = { multiple: 1.5, bars: 5 };

/** The stock's last bar on or before a day, or -1 if it was not yet listed. */
export const barAsOf = ({ day }: Pick<Stock, 'day'>, asOf: number) => countBelow(day, asOf + 1) - 1;

/**
 * For each stock and bar, the forecast standard deviation of the log return over the horizon. Where there is no forecast,
 * in a stock's first bars or outside the universe, its own moves so far are blended with the others' last forecasts.
 */
export function forecastVolatilities(market: Market, horizon: number): Float32Array[] {
  const ranges = forecastRanges(market, { horizon });
  const { starts, baseVariance } = sharedRangeInputs(market, horizon);
  const volatilities = market.stocks.map(({ day }) => new Float32Array(day.length));
  const [totals, counts] = [new Float64Array(market.calendar.length), new Int32Array(market.calendar.length)];
  for (let row = 0; row < ranges.day.length; row++) {
    volatilities[ranges.stock[row]][ranges.bar[row]] = ranges.volatility[row];
    totals[ranges.day[row]] += ranges.volatility[row];
    counts[ranges.day[row]]++;
  }
  market.stocks.forEach(({ day }, stock) => {
    const volatility = volatilities[stock];
    for (let bar = 0; bar < day.length; bar++) {
      if (volatility[bar] > 0) continue;
      const own = baseVariance[starts[stock] + bar];
      // The day before, since some exchanges have yet to close on this one.
      const guess = ((NEW_LISTING.multiple * totals[day[bar] - 1]) / counts[day[bar] - 1]) ** 2 || own;
      volatility[bar] = Math.sqrt((bar * own + NEW_LISTING.bars * guess) / (bar + NEW_LISTING.bars));
    }
  });
  return volatilities;
}
