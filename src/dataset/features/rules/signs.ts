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

const overAverage = (values: Float64Array, period: number) => quotient(values, sma(values, { period }));

const closeInRange: StockSeries = ({ high, low, close }) =>
  series(close.length, (bar) => (high[bar] > low[bar] ? (close[bar] - low[bar]) / (high[bar] - low[bar]) : 0.5));
const relativeRange: StockSeries = (stock) => overAverage(atr(stock, { period: 20 }), 20);

export const gauges = [
  feature('atr_to_mean', 'the 20-bar true range against its own average', 39, relativeRange, 'range'),
  ...[20, 50].map((period) =>
    feature(`close_to_sma${period}`, `the close against its ${period}-bar average`, period - 1, ({ close }) =>
      overAverage(close, period),
    ),
  ),
  feature('close_in_range', "the close within the bar's range", 0, closeInRange, 'range'),
  feature('autocorrelation_5', 'the autocorrelation of the last 5 returns', 5, (stock) =>
    autocorrelation(pastReturns(stock, 1)),
  ),
];

/** For each gauge, the name of its binary input and the level above which that is 1. */
const BINARY: Readonly<Record<string, readonly [name: string, level: number]>> = {
  atr_to_mean: ['atr_above_mean', 1],
  close_to_sma20: ['above_sma20', 1],
  close_to_sma50: ['above_sma50', 1],
  close_in_range: ['close_in_upper_half', 0.5],
  autocorrelation_5: ['autocorrelation_positive', 0],
};

/** A close in the very middle of its range must not tip either way by rounding. */
const ROUNDING = 1e-9;

export const binaryInputs = gauges.map((gauge): Feature => {
  const [name, level] = BINARY[gauge.name];
  const isAbove = (value: number) => (Number.isNaN(value) ? NaN : +(value > level + ROUNDING));
  return { ...gauge, name, compute: (_, { shared }) => shared(gauge.compute).map(isAbove) };
});
