import { series } from '../core/numeric/arrays.ts';
import { product } from '../core/numeric/columns.ts';
import { normalised } from '../core/numeric/statistics.ts';
import { percent } from './columns.ts';
import { emaWeight, smooth } from './exponential-average.ts';
import { barsIndicator, seriesIndicator } from './indicator.ts';
import { rollingMean, rollingSum } from './rolling.ts';
import { weightedMean } from './weighted-mean.ts';

/**
 * Simple moving average: the mean of the last `period` values.
 *
 * @example
 * console.log(sma([1, 2, 3, 4], { period: 2 })); // NaN, 1.5, 2.5, 3.5
 */
export const sma = seriesIndicator({
  name: 'sma',
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute: (values, { period }) => rollingMean(values, period),
});

/** Exponential moving average, with weight 2 / (period + 1), started from the mean of the first `period` values. */
export const ema = seriesIndicator({
  name: 'ema',
  defaults: { period: 20 },
  warmUp: ({ period }) => period - 1,
  compute: (values, { period }) => smooth(values, emaWeight(period), period),
});

/** A moving average whose weights, oldest first, depend on the period alone and add up to 1. */
const weightedAverage = (name: string, defaultPeriod: number, weightsOf: (period: number) => Float64Array) =>
  seriesIndicator({
    name,
    defaults: { period: defaultPeriod },
    warmUp: ({ period }) => period - 1,
    compute: (values, { period }) => weightedMean(values, weightsOf(period)),
  });

/** Weighted moving average, with weights 1, 2, 3 and so on, the largest on the newest bar. */
export const wma = weightedAverage('wma', 20, (period) => normalised(series(period, (i) => i + 1)));

const GOLDEN = (1 + Math.sqrt(5)) / 2;

/** Binet's formula, scaled down by its last term: the Fibonacci numbers themselves overflow past the 1,476th. */
function fibonacciWeights(period: number): Float64Array {
  return normalised(series(period, (i) => GOLDEN ** (i + 1 - period) * (1 - (GOLDEN - 2) ** (i + 1))));
}

/** Moving average with weights 1, 1, 2, 3, 5 and so on, the largest on the newest bar. */
export const fwma = weightedAverage('fwma', 14, fibonacciWeights);

/** Least-squares moving average: the line through the last `period` values, read at the newest bar. */
export const lsma = weightedAverage('lsma', 14, (period) =>
  series(period, (i) => (6 * i + 4 - 2 * period) / (period * (period + 1))),
);

const rootOf = (period: number) => Math.floor(Math.sqrt(period));

/** Hull moving average: WMA(2 WMA(period / 2) - WMA(period), √period), with each period rounded down. */
export const hma = seriesIndicator({
  name: 'hma',
  defaults: { period: 20 },
  warmUp: ({ period }) => period + rootOf(period) - 2,
  compute(values, { period }) {
    const slow = wma(values, { period });
    const projected = wma(values, { period: Math.max(1, period >> 1) });
    for (let i = 0; i < values.length; i++) projected[i] = 2 * projected[i] - slow[i];
    return wma(projected, { period: rootOf(period) });
  },
});

/** Moving average of the close, weighted by volume. Where nothing traded in the whole window, it is the close. */
export const vwma = barsIndicator({
  name: 'vwma',
  columns: ['close', 'volume'],
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute({ close, volume }, { period }) {
    const volumes = rollingSum(volume, period);
    const averages = rollingSum(product(close, volume), period);
    for (let i = 0; i < close.length; i++) averages[i] = volumes[i] === 0 ? close[i] : averages[i] / volumes[i];
    return averages;
  },
});

/** Chande's forecast oscillator: how far the close is above its least-squares line, in percent of the close. */
export const cfo = seriesIndicator({
  name: 'cfo',
  defaults: { period: 14 },
  warmUp: ({ period }) => period - 1,
  compute(close, { period }) {
    const gaps = lsma(close, { period });
    for (let i = period - 1; i < close.length; i++) gaps[i] = percent(close[i] - gaps[i], close[i], 0);
    return gaps;
  },
});
