import { startOfDay } from '../core/time.ts';
import { barsIndicator } from './indicator.ts';
import { vwma } from './moving-averages.ts';

/** (high + low + close) / 3, summed about the close so that a flat bar gives exactly its price. */
export function typicalPrice({ high, low, close }: Record<'high' | 'low' | 'close', Float64Array>): Float64Array {
  const prices = new Float64Array(close.length);
  for (let i = 0; i < close.length; i++) prices[i] = close[i] + (high[i] - close[i] + (low[i] - close[i])) / 3;
  return prices;
}

/** Volume-weighted average of the typical price over the last `period` bars. With no volume, it is the typical price. */
export const vwap = barsIndicator({
  name: 'vwap',
  columns: ['high', 'low', 'close', 'volume'],
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute: (bars, options) => vwma({ close: typicalPrice(bars), volume: bars.volume }, options),
});

/** The same since the first bar of the date, for intraday bars. `time` is in milliseconds, as a stock's is. */
export const sessionVwap = barsIndicator({
  name: 'sessionVwap',
  columns: ['high', 'low', 'close', 'volume', 'time'],
  defaults: {},
  warmUp: () => 0,
  compute(bars) {
    const { time, volume } = bars;
    const averages = typicalPrice(bars);
    let traded = 0;
    for (let i = 0; i < time.length; i++) {
      if (i > 0 && startOfDay(time[i]) !== startOfDay(time[i - 1])) traded = 0;
      if (traded > 0)
        averages[i] = averages[i - 1] + (averages[i] - averages[i - 1]) * (volume[i] / (traded + volume[i]));
      traded += volume[i];
    }
    return averages;
  },
});
