// The 14 inputs of the NVIDIA forest. Most are price levels, which say little once prices leave their training range.

import { bollinger, ema, macd, sma, stochastic } from '../../indicators/registry.ts';
import type { Stock } from '../../market/market.ts';
import type { Feature } from './feature.ts';
import { feature } from './feature.ts';
import { indicatorFeature, paper24 } from './paper-features.ts';

const PERIODS = [3, 7, 10, 20];

const bands = ({ close }: Stock) => bollinger(close);

const band = (line: 'lower' | 'upper') =>
  feature(`bb_${line}`, `${line} 20-bar Bollinger band`, bollinger.warmUp(), (_, { shared }) => shared(bands)[line]);

export const levelFeatures: readonly Feature[] = [
  ...PERIODS.map((period) => indicatorFeature(`sma${period}`, `${period}-bar moving average`, sma, { period })),
  ...PERIODS.map((period) => indicatorFeature(`ema${period}`, `${period}-bar exponential average`, ema, { period })),
  band('upper'),
  band('lower'),
  ...paper24.filter(({ name }) => name === 'rsi' || name === 'macd'),
  feature('macd_signal', "MACD's signal line", macd.warmUp(), ({ close }) => macd(close).signal),
  feature('fast_k', 'stochastic oscillator', stochastic.warmUp(), (stock) => stochastic(stock).fastK),
];
