import { barsIndicator } from './indicator.ts';

/** A bar's volume, scaled from -1 for a close at the low to 1 for a close at the high. A flat bar gives 0. */
export function moneyFlow(high: number, low: number, close: number, volume: number): number {
  const range = high - low;
  return range > 0 ? (volume * (close - low - (high - close))) / range : 0;
}

/** Chaikin's A/D line: the running total of volume, signed by where each bar closed in its range. */
export const accumulationDistribution = barsIndicator({
  name: 'accumulationDistribution',
  columns: ['high', 'low', 'close', 'volume'],
  defaults: {},
  warmUp: () => 0,
  compute({ high, low, close, volume }) {
    const line = new Float64Array(close.length);
    let total = 0;
    for (let i = 0; i < line.length; i++) {
      total += moneyFlow(high[i], low[i], close[i], volume[i]);
      line[i] = total;
    }
    return line;
  },
});
