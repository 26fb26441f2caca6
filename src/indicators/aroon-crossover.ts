import { aroon } from './aroon.ts';
import { columnWithWarmUp } from './columns.ts';
import { barsIndicator } from './indicator.ts';

/** 1 on the bar where Aroon up passes above Aroon down, -1 where it passes below, else 0. A touch is no crossing. */
export const aroonCrossover = barsIndicator({
  name: 'aroonCrossover',
  columns: ['high', 'low'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period + 1,
  compute(bars, { period }) {
    const { oscillator } = aroon(bars, { period });
    const crossings = columnWithWarmUp(period + 1, oscillator.length);
    let leader = 0;
    for (let i = period; i < oscillator.length; i++) {
      const side = Math.sign(oscillator[i]);
      if (side * leader < 0) crossings[i] = side;
      if (side !== 0) leader = side;
    }
    return crossings;
  },
});
