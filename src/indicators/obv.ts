import { barsIndicator } from './indicator.ts';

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
