import { columnWithWarmUp } from './columns.ts';
import { seriesIndicator } from './indicator.ts';

/** Holt's linear smoothing: a `level`, its `trend` per bar, and their sum as the `forecast` of the next value. */
export const holt = seriesIndicator({
  name: 'holt',
  defaults: { alpha: 0.5, beta: 0.1 },
  warmUp: () => 1,
  compute(values, { alpha, beta }) {
    const [level, trend, forecast] = Array.from({ length: 3 }, () => columnWithWarmUp(1, values.length));
    for (let i = 1; i < values.length; i++) {
      if (i === 1) {
        level[i] = values[1];
        trend[i] = values[1] - values[0];
      } else {
        const error = values[i] - forecast[i - 1];
        level[i] = forecast[i - 1] + alpha * error;
        trend[i] = trend[i - 1] + alpha * beta * error;
      }
      forecast[i] = level[i] + trend[i];
    }
    return { level, trend, forecast };
  },
});
