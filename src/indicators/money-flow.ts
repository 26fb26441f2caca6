import { columnWithWarmUp, percent } from './columns.ts';
import { barsIndicator } from './indicator.ts';
import { rollingSum } from './rolling.ts';
import { typicalPrice } from './vwap.ts';

/** A bar's volume, scaled from -1 for a close at the low to 1 for a close at the high. A flat bar gives 0. */
function moneyFlow(high: number, low: number, close: number, volume: number): number {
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

/** Chaikin money flow: recent volume signed by where each bar closed, as a fraction of all of it. No volume gives 0. */
export const cmf = barsIndicator({
  name: 'cmf',
  columns: ['high', 'low', 'close', 'volume'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute({ high, low, close, volume }, { period }) {
    const flows = new Float64Array(close.length);
    for (let i = 0; i < close.length; i++) flows[i] = moneyFlow(high[i], low[i], close[i], volume[i]);
    const volumes = rollingSum(volume, period);
    const flow = rollingSum(flows, period);
    for (let i = 0; i < flow.length; i++) flow[i] = volumes[i] === 0 ? 0 : flow[i] / volumes[i];
    return flow;
  },
});

/** Two bars with the same typical price can differ by this fraction of it through rounding alone. */
const ROUNDING = 1e-14;

/**
 * Money flow index: typical price × volume on the bars where that price rose, as a percentage of the same on the bars
 * where it moved. No movement gives 50.
 */
export const mfi = barsIndicator({
  name: 'mfi',
  columns: ['high', 'low', 'close', 'volume'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period,
  compute(bars, { period }) {
    const prices = typicalPrice(bars);
    const inflows = columnWithWarmUp(1, prices.length);
    const flows = columnWithWarmUp(1, prices.length);
    for (let i = 1; i < prices.length; i++) {
      const step = prices[i] - prices[i - 1];
      flows[i] = prices[i] * bars.volume[i] * +(Math.abs(step) > ROUNDING * prices[i]);
      inflows[i] = flows[i] * +(step > 0);
    }
    const totals = rollingSum(flows, period);
    const index = rollingSum(inflows, period);
    for (let i = period; i < index.length; i++) index[i] = percent(index[i], totals[i], 50);
    return index;
  },
});

/** On-balance volume: the running total of volume, added on a rise and subtracted on a fall. The first bar adds. */
export const obv = barsIndicator({
  name: 'obv',
  columns: ['close', 'volume'],
  defaults: {},
  warmUp: () => 0,
  compute({ close, volume }) {
    const totals = volume.slice();
    for (let i = 1; i < close.length; i++) {
      totals[i] = totals[i - 1] + volume[i] * (+(close[i] > close[i - 1]) - +(close[i] < close[i - 1]));
    }
    return totals;
  },
});
