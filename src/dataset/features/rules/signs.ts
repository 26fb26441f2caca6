// The inputs of two small published trees: each is a category, or a yes or no.

import { series } from '../../../core/numeric/arrays.ts';
import { lagged, quotient } from '../../../core/numeric/columns.ts';
import { atr, autocorrelation, sma } from '../../../indicators/registry.ts';
import type { OptionalColumn } from '../../../market/market.ts';
import { pastReturns } from '../../moves.ts';
import type { Feature, StockSeries } from '../feature.ts';
import { feature } from '../feature.ts';

/** Adjusting for dividends leaves equal prices about this far apart. */
const SAME_PRICE = 5e-6;

/** What the values 0, 1 and 2 of a discretised price stand for. */
export const PRICE_CATEGORIES = ['negative', 'equal', 'positive'];

function againstLastClose(prices: Float64Array, close: Float64Array): Float64Array {
  return quotient(prices, lagged(close, 1)).map(
    (ratio) => 1 + (Math.abs(ratio - 1) < SAME_PRICE ? 0 : Math.sign(ratio - 1)),
  );
}

function discretised(name: string, price: 'open' | 'high' | 'low' | 'close', ...needs: OptionalColumn[]): Feature {
  const title = `the ${price} against the previous close`;
  return feature(name, title, 1, (stock) => againstLastClose(stock[price], stock.close), ...needs);
}

export const priceSigns: readonly Feature[] = [
  feature('sign_previous', 'the previous close against the one before', 2, ({ close }) =>
    lagged(againstLastClose(close, close), 1),
  ),
  discretised('sign_open', 'open', 'open'),
  discretised('sign_max', 'high', 'range'),
  discretised('sign_min', 'low', 'range'),
  discretised('sign_last', 'close'),
];

/** A measure, and the level above which its binary input is 1. */
interface Gauge extends Feature {
  readonly input: string;
  readonly level: number;
  readonly compute: StockSeries;
}

const overAverage = (values: Float64Array, period: number) => quotient(values, sma(values, { period }));

const averageGauge = (period: number): Gauge => ({
  name: `close_to_sma${period}`,
  input: `above_sma${period}`,
  title: `the close against its ${period}-bar average`,
  level: 1,
  warmUp: period - 1,
  compute: ({ close }) => overAverage(close, period),
});

export const gauges: readonly Gauge[] = [
  {
    name: 'atr_to_mean',
    input: 'atr_above_mean',
    title: 'the 20-bar true range against its own average',
    level: 1,
    needs: ['range'],
    warmUp: 39,
    compute: (stock) => overAverage(atr(stock, { period: 20 }), 20),
  },
  averageGauge(20),
  averageGauge(50),
  {
    name: 'close_in_range',
    input: 'close_in_upper_half',
    title: "the close within the bar's range",
    level: 0.5,
    needs: ['range'],
    compute: ({ high, low, close }) =>
      series(close.length, (bar) => (high[bar] > low[bar] ? (close[bar] - low[bar]) / (high[bar] - low[bar]) : 0.5)),
  },
  {
    name: 'autocorrelation_5',
    input: 'autocorrelation_positive',
    title: 'the autocorrelation of the last 5 returns',
    level: 0,
    warmUp: 5,
    compute: (stock) => autocorrelation(pastReturns(stock, 1)),
  },
];

/** A close in the very middle of its range must not tip either way by rounding. */
const ROUNDING = 1e-9;

export const binaryInputs: readonly Feature[] = gauges.map(({ input, level, compute, ...gauge }) => ({
  ...gauge,
  name: input,
  compute: (_, { shared }) => shared(compute).map((value) => (Number.isNaN(value) ? NaN : +(value > level + ROUNDING))),
}));
