import { moneyFlow } from './accumulation-distribution.ts';
import { barsIndicator } from './indicator.ts';
import { rollingSum } from './rolling.ts';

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
