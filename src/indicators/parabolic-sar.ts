import { columnWithWarmUp } from './columns.ts';
import { barsIndicator } from './indicator.ts';

/**
 * Wilder's parabolic stop and reverse: a stop that trails below a rise or above a fall, and changes sides when a bar
 * touches it. Each bar it moves by acceleration × (the trend's extreme - stop). The acceleration starts at `step`, and
 * grows by `step` with each new extreme, up to `maxStep`.
 */
export const parabolicSar = barsIndicator({
  name: 'parabolicSar',
  columns: ['high', 'low'],
  defaults: { step: 0.02, maxStep: 0.2 },
  warmUp: () => 1,
  compute({ high, low }, { step, maxStep }) {
    const stops = columnWithWarmUp(1, high.length);
    const firstStep = Math.min(step, maxStep);
    // A fall is a rise in negated prices, so `stop` and `extreme` are held times `side`, and one set of rules serves both.
    let side = low[0] - low[1] > Math.max(0, high[1] - high[0]) ? -1 : 1;
    const best = (i: number) => (side > 0 ? high[i] : -low[i]);
    const worst = (i: number) => (side > 0 ? low[i] : -high[i]);
    let stop = worst(0);
    let extreme = best(1);
    let acceleration = firstStep;
    for (let i = 1; i < high.length; i++) {
      // As in TA-Lib, the first bar sets the first stop and limits no later one.
      const previous = Math.max(1, i - 1);
      if (worst(i) <= stop) {
        side = -side;
        stop = Math.min(-extreme, worst(previous), worst(i));
        extreme = best(i);
        acceleration = firstStep;
      } else if (best(i) > extreme) {
        extreme = best(i);
        acceleration = Math.min(acceleration + step, maxStep);
      }
      stops[i] = side * stop;
      stop = Math.min(stop + acceleration * (extreme - stop), worst(previous), worst(i));
    }
    return stops;
  },
});
