// The 14 inputs of the NVIDIA forest. Most are price levels, which say little once prices leave their training range.
import { bollinger, ema, macd, sma, stochastic } from '../../indicators/registry.ts';
import type { Stock } from '../../market/market.ts';
import type { Feature } from './feature.ts';
import { paper24 } from './paper-features.ts';

const PERIODS = [3, 7, 10, 20];

const bands = ({ close }: Stock) => bollinger(close);

const averages = (name: string, title: string, average: typeof sma): Feature[] =>
  PERIODS.map((period) => ({
    name: `${name}${period}`,
    title: `${period}-bar ${title}`,
    warmUp: average.warmUp({ period }),
    compute: ({ close }) => average(close, { period }),
  }));

const band = (line: 'lower' | 'upper'): Feature => ({
  name: `bb_${line}`,
  title: `${line} 20-bar Bollinger band`,
  warmUp: bollinger.warmUp(),
  compute: (_, { shared }) => shared(bands)[line],
});

export const levelFeatures: readonly Feature[] = [
  ...averages('sma', 'moving average', sma),
  ...averages('ema', 'exponential average', ema),
  band('upper'),
  band('lower'),
  ...paper24.filter(({ name }) => name === 'rsi' || name === 'macd'),
  {
    name: 'macd_signal',
    title: "MACD's signal line",
    warmUp: macd.warmUp(),
    compute: ({ close }) => macd(close).signal,
  },
  {
    name: 'fast_k',
    title: 'stochastic oscillator',
    warmUp: stochastic.warmUp(),
    compute: (stock) => stochastic(stock).fastK,
  },
];
