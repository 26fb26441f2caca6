import { bollinger } from '../../indicators/bollinger.ts';
import { ema } from '../../indicators/ema.ts';
import { rsi } from '../../indicators/rsi.ts';
import { sma } from '../../indicators/sma.ts';

export interface Overlay {
  readonly help: string;
  readonly color: string;
  /** It has a scale of its own, in a pane under the prices. */
  readonly hasOwnPane?: boolean;
  readonly lines: (close: Float64Array) => Float64Array[];
}

export const OVERLAYS: Readonly<Record<string, Overlay>> = {
  'EMA 20': {
    help: 'An average of about 20 closes, the latest counting most.',
    color: 'color-4',
    lines: (close) => [ema(close, { period: 20 })],
  },
  'SMA 50': {
    help: 'The mean of the last 50 closes.',
    color: 'color-1',
    lines: (close) => [sma(close, { period: 50 })],
  },
  'SMA 200': {
    help: 'The mean of the last 200 closes.',
    color: 'color-3',
    lines: (close) => [sma(close, { period: 200 })],
  },
  Bollinger: {
    help: 'Two standard deviations either side of the mean of 20 closes.',
    color: 'color-2',
    lines: (close) => Object.values(bollinger(close)),
  },
  RSI: {
    help: 'Recent gains as a share of all recent moves, from 0 to 100.',
    color: 'color-3',
    hasOwnPane: true,
    lines: (close) => [rsi(close)],
  },
};
