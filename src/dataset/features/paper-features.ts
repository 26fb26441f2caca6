// The features of Pagliaro, Electronics 12(21) 4551, 2023. docs/indicators.md defines each one.

import { difference, quotient } from '../../core/numeric/columns.ts';
import { NEEDS } from '../../formula/columns.ts';
import type { Indicator } from '../../indicators/indicator.ts';
import * as ta from '../../indicators/registry.ts';
import type { Stock } from '../../market/market.ts';
import { type Feature, feature, type SeriesFeature } from './feature.ts';

const WINDOW = { period: 14 };
const CHANNEL = { period: 28 };

/** An indicator as it is. It declares its own warm-up and the columns that it needs. */
export function indicatorFeature<Input, Options>(
  name: string,
  title: string,
  indicator: Indicator<Input, Options, Float64Array>,
  options?: Partial<Options>,
): SeriesFeature {
  const { columns, warmUp } = indicator;
  const needs = new Set(columns?.flatMap((column) => NEEDS[column] ?? []));
  const compute = (stock: Stock) => indicator((columns ? stock : stock.close) as Input, options);
  return feature(name, title, warmUp(options), compute, ...needs);
}

/** The same feature, worked out once for a stock however many others are made from it. */
const once = (source: SeriesFeature): SeriesFeature => ({
  ...source,
  compute: (_, { shared }) => shared(source.compute),
});

const smoothed = (source: SeriesFeature, period: number): SeriesFeature => ({
  ...source,
  warmUp: source.warmUp + ta.ema.warmUp({ period }),
  compute: (stock, context) => ta.ema(source.compute(stock, context), { period }),
});

const slope = (name: string, title: string, { warmUp, compute, needs }: SeriesFeature) =>
  feature(name, title, warmUp + 1, (stock, context) => ta.change(compute(stock, context)), ...needs);

function distanceFromChannel(stock: Stock): Float64Array {
  const { middle } = ta.donchian(stock, CHANNEL);
  return quotient(difference(stock.close, middle), middle);
}

const bands = ({ close }: Stock) => ta.bollinger(close, WINDOW);
const band = (name: string, line: 'lower' | 'middle' | 'upper') =>
  feature(name, `${line} Bollinger band`, ta.bollinger.warmUp(WINDOW), (_, { shared }) => shared(bands)[line]);

const price = once(indicatorFeature('price', 'smoothed close', ta.exponentialSmoothing, { alpha: 0.9 }));
const vwma = indicatorFeature('vwma', 'volume-weighted average', ta.vwma, WINDOW);
const tsi = once(indicatorFeature('tsi', 'true strength index', ta.tsi));
const stc = once(
  feature('stc', 'Schaff trend cycle', ta.stc.warmUp(), (stock, context) => ta.stc(price.compute(stock, context))),
);
const pfd = once(
  feature(
    'pf_donchian',
    'close against the middle of its 28-bar range',
    ta.donchian.warmUp(CHANNEL),
    distanceFromChannel,
    'range',
  ),
);
const ad = once(indicatorFeature('ad', 'accumulation/distribution line', ta.accumulationDistribution));

export const paper24: readonly Feature[] = [
  feature('macd', 'MACD', ta.ema.warmUp({ period: ta.macd.defaults.slow }), ({ close }) => ta.macd(close).macd),
  indicatorFeature('rsi', 'RSI', ta.rsi, WINDOW),
  tsi,
  slope('slope_tsi', 'change in the true strength index', tsi),
  indicatorFeature('rvgi', 'relative vigor index', ta.rvgi, WINDOW),
  stc,
  slope('slope_stc', 'slope of the Schaff trend cycle', smoothed(stc, WINDOW.period)),
  indicatorFeature('willr', 'Williams %R', ta.williamsR, WINDOW),
  indicatorFeature('cfo', 'close against its 14-bar trend line', ta.cfo, WINDOW),
  slope('slope_vwma', 'slope of the volume-weighted average', vwma),
  indicatorFeature('fwma', 'Fibonacci-weighted average', ta.fwma, WINDOW),
  indicatorFeature('adx', 'trend strength (ADX)', ta.adx, WINDOW),
  feature('aroon', 'Aroon oscillator', ta.aroon.warmUp(WINDOW), (stock) => ta.aroon(stock, WINDOW).oscillator, 'range'),
  band('boll_l', 'lower'),
  band('boll_m', 'middle'),
  band('boll_u', 'upper'),
  indicatorFeature('rvi', 'relative volatility index', ta.rvi, WINDOW),
  pfd,
  slope('slope_pfd', 'move against the middle of the 28-bar range', pfd),
  ad,
  slope('slope_ad', 'change in the accumulation/distribution line', ad),
  indicatorFeature('cmf', 'Chaikin money flow', ta.cmf, WINDOW),
  ...[50, 23].map((period) => slope(`slope_a${period}`, `slope of the ${period}-bar average`, smoothed(price, period))),
];

const DROPPED = ['rsi', 'slope_tsi', 'rvgi', 'stc', 'willr', 'slope_vwma', 'aroon', 'rvi', 'cmf'];

/** Those that the paper's feature selection kept. */
export const paper15: readonly Feature[] = paper24.filter(({ name }) => !DROPPED.includes(name));

const SUFFIX = '_rebased';
const IN_MONEY = ['macd', 'slope_vwma', 'fwma', 'boll_l', 'boll_m', 'boll_u', 'slope_a50', 'slope_a23'];
const IN_SHARES = ['ad', 'slope_ad'];

/** Vendors rescale all of a stock's past after each split and dividend. A level over the stock's first holds no trace of that. */
export function rebased(level: Feature): Feature {
  const isInMoney = IN_MONEY.includes(level.name);
  if (!isInMoney && !IN_SHARES.includes(level.name)) return level;
  return {
    ...level,
    name: level.name + SUFFIX,
    compute(stock, context) {
      const base = isInMoney ? stock.close[0] : (stock.volume.find((shares) => shares > 0) ?? 1);
      return new Float64Array(level.compute(stock, context)).map((value) => value / base);
    },
  };
}

/** What the paper calls a feature, rebased or not. */
export const paperNameOf = (name: string) => name.replace(SUFFIX, '');
