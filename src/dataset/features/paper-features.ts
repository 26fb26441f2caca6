// The features of Pagliaro, Electronics 12(21) 4551, 2023. docs/indicators.md defines each one.

import { difference, quotient } from '../../core/numeric/columns.ts';
import {
  accumulationDistribution,
  adx,
  aroon,
  bollinger,
  cfo,
  change,
  cmf,
  donchian,
  ema,
  exponentialSmoothing,
  fwma,
  macd,
  rsi,
  rvgi,
  rvi,
  stc,
  tsi,
  vwma,
  williamsR,
} from '../../indicators/registry.ts';
import type { Stock } from '../../market/market.ts';
import type { Feature, FeatureContext } from './feature.ts';

const WINDOW = { period: 14 };
const CHANNEL = { period: 28 };

const smoothedClose = ({ close }: Stock) => exponentialSmoothing(close, { alpha: 0.9 });
const trueStrength = ({ close }: Stock) => tsi(close);
const trendCycle = (_: Stock, context: FeatureContext) => stc(context.shared(smoothedClose));
const bands = ({ close }: Stock) => bollinger(close, WINDOW);
const accumulation = (stock: Stock) => accumulationDistribution(stock);

function distanceFromChannel(stock: Stock): Float64Array {
  const { middle } = donchian(stock, CHANNEL);
  return quotient(difference(stock.close, middle), middle);
}

const band = (name: string, line: 'lower' | 'middle' | 'upper'): Feature => ({
  name,
  title: `${line} Bollinger band`,
  warmUp: bollinger.warmUp(WINDOW),
  compute: (_, context) => context.shared(bands)[line],
});

const averageSlope = (period: number): Feature => ({
  name: `slope_a${period}`,
  title: `slope of the ${period}-bar average`,
  warmUp: ema.warmUp({ period }) + 1,
  compute: (_, context) => change(ema(context.shared(smoothedClose), { period })),
});

export const paper24: readonly Feature[] = [
  {
    name: 'macd',
    title: 'MACD',
    warmUp: ema.warmUp({ period: macd.defaults.slow }),
    compute: ({ close }) => macd(close).macd,
  },
  { name: 'rsi', title: 'RSI', warmUp: rsi.warmUp(WINDOW), compute: ({ close }) => rsi(close, WINDOW) },
  {
    name: 'tsi',
    title: 'true strength index',
    warmUp: tsi.warmUp(),
    compute: (_, context) => context.shared(trueStrength),
  },
  {
    name: 'slope_tsi',
    title: 'change in the true strength index',
    warmUp: tsi.warmUp() + 1,
    compute: (_, context) => change(context.shared(trueStrength)),
  },
  {
    name: 'rvgi',
    title: 'relative vigor index',
    needs: ['open', 'range'],
    warmUp: rvgi.warmUp(WINDOW),
    compute: (stock) => rvgi(stock, WINDOW),
  },
  {
    name: 'stc',
    title: 'Schaff trend cycle',
    warmUp: stc.warmUp(),
    compute: (_, context) => context.shared(trendCycle),
  },
  {
    name: 'slope_stc',
    title: 'slope of the Schaff trend cycle',
    warmUp: stc.warmUp() + ema.warmUp(WINDOW) + 1,
    compute: (_, context) => change(ema(context.shared(trendCycle), WINDOW)),
  },
  {
    name: 'willr',
    title: 'Williams %R',
    needs: ['range'],
    warmUp: williamsR.warmUp(WINDOW),
    compute: (stock) => williamsR(stock, WINDOW),
  },
  {
    name: 'cfo',
    title: 'close against its 14-bar trend line',
    warmUp: cfo.warmUp(WINDOW),
    compute: ({ close }) => cfo(close, WINDOW),
  },
  {
    name: 'slope_vwma',
    title: 'slope of the volume-weighted average',
    needs: ['volume'],
    warmUp: vwma.warmUp(WINDOW) + 1,
    compute: (stock) => change(vwma(stock, WINDOW)),
  },
  {
    name: 'fwma',
    title: 'Fibonacci-weighted average',
    warmUp: fwma.warmUp(WINDOW),
    compute: ({ close }) => fwma(close, WINDOW),
  },
  {
    name: 'adx',
    title: 'trend strength (ADX)',
    needs: ['range'],
    warmUp: adx.warmUp(WINDOW),
    compute: (stock) => adx(stock, WINDOW),
  },
  {
    name: 'aroon',
    title: 'Aroon oscillator',
    needs: ['range'],
    warmUp: aroon.warmUp(WINDOW),
    compute: (stock) => aroon(stock, WINDOW).oscillator,
  },
  band('boll_l', 'lower'),
  band('boll_m', 'middle'),
  band('boll_u', 'upper'),
  {
    name: 'rvi',
    title: 'relative volatility index',
    warmUp: rvi.warmUp(WINDOW),
    compute: ({ close }) => rvi(close, WINDOW),
  },
  {
    name: 'pf_donchian',
    title: 'close against the middle of its 28-bar range',
    needs: ['range'],
    warmUp: donchian.warmUp(CHANNEL),
    compute: (_, context) => context.shared(distanceFromChannel),
  },
  {
    name: 'slope_pfd',
    title: 'move against the middle of the 28-bar range',
    needs: ['range'],
    warmUp: donchian.warmUp(CHANNEL) + 1,
    compute: (_, context) => change(context.shared(distanceFromChannel)),
  },
  {
    name: 'ad',
    title: 'accumulation/distribution line',
    needs: ['range', 'volume'],
    warmUp: 0,
    compute: (_, context) => context.shared(accumulation),
  },
  {
    name: 'slope_ad',
    title: 'change in the accumulation/distribution line',
    needs: ['range', 'volume'],
    warmUp: 1,
    compute: (_, context) => change(context.shared(accumulation)),
  },
  {
    name: 'cmf',
    title: 'Chaikin money flow',
    needs: ['range', 'volume'],
    warmUp: cmf.warmUp(WINDOW),
    compute: (stock) => cmf(stock, WINDOW),
  },
  averageSlope(50),
  averageSlope(23),
];

const DROPPED = ['rsi', 'slope_tsi', 'rvgi', 'stc', 'willr', 'slope_vwma', 'aroon', 'rvi', 'cmf'];

/** Those that the paper's feature selection kept. */
export const paper15: readonly Feature[] = paper24.filter(({ name }) => !DROPPED.includes(name));
