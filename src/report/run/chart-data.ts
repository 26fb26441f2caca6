import type { Trade } from '../../backtest/types.ts';
import type { PriceBasis } from '../../market/market.ts';

const PRICE_STEP = 1e-5;
const VOLUME_STEP = 1e-3;
const SECOND = 1000;

type Candles<Column> = { readonly open: Column; readonly high: Column; readonly low: Column };

/** What a price chart draws. Times are in milliseconds, and a signal is 1, 0 or -1. */
export interface ChartBars {
  readonly time: Float64Array;
  readonly close: Float64Array;
  readonly signal: ArrayLike<number>;
  readonly candles?: Candles<Float64Array>;
  readonly volume?: Float64Array;
}

/** Small whole numbers, which compress well: prices are steps of their logarithm, and keep five digits at any size. */
interface PackedBars {
  /** Seconds since the bar before. */
  readonly time: readonly number[];
  /** Steps from the close before. */
  readonly close: readonly number[];
  readonly signal: readonly number[];
  /** Steps from the bar's own close. */
  readonly candles?: Candles<readonly number[]>;
  readonly volume?: readonly number[];
}

/** A 90% range whose horizon ended `barsAgo` before the last bar. Its ends are multiples of that close, so fit any scale. */
export interface PastRange {
  readonly barsAgo: number;
  readonly low: number;
  readonly high: number;
}

export interface ChartRanges {
  readonly horizon: number;
  /** Latest first. */
  readonly past: readonly PastRange[];
  /** When each bar of the horizon is expected, and the five quantiles of the return from the last close. */
  readonly fan?: { readonly time: readonly number[]; readonly quantiles: readonly number[] };
}

interface PackedRanges extends Omit<ChartRanges, 'past'> {
  readonly past: Readonly<Record<keyof PastRange, readonly number[]>>;
}

type Quotes = 'quotedEntryPrice' | 'quotedExitPrice' | 'quotedShares';

/** It has the quotes only where they differ from its prices, which are on its chart's scale. */
export type ShownTrade = Omit<Trade, Quotes | 'costs' | 'bars'> & Partial<Pick<Trade, Quotes>>;

export interface StockChart {
  readonly bars: PackedBars;
  /** Absent from the first stored charts, whose prices were mended without a word. */
  readonly basis?: PriceBasis;
  readonly trades: readonly ShownTrade[];
  /** Absent from the charts of release 0.1. */
  readonly ranges?: PackedRanges;
}

function listOf(length: number, valueAt: (i: number) => number): number[] {
  const values: number[] = [];
  for (let i = 0; i < length; i++) values.push(valueAt(i));
  return values;
}

const priceSteps = (price: number) => Math.round(Math.log(price) / PRICE_STEP);
const changes = (levels: number[]) => levels.map((level, i) => (i === 0 ? level : level - levels[i - 1]));

function levelsOf(steps: readonly number[]): Float64Array {
  const levels = Float64Array.from(steps);
  for (let i = 1; i < levels.length; i++) levels[i] += levels[i - 1];
  return levels;
}

function mapCandles<From, To>({ open, high, low }: Candles<From>, change: (column: From) => To): Candles<To> {
  return { open: change(open), high: change(high), low: change(low) };
}

/** The bars from position `start` on. */
export function packBars({ time, close, signal, candles, volume }: ChartBars, start = 0): PackedBars {
  const column = (valueAt: (bar: number) => number) => listOf(time.length - start, (i) => valueAt(start + i));
  const closes = column((bar) => priceSteps(close[bar]));
  return {
    time: changes(column((bar) => Math.round(time[bar] / SECOND))),
    close: changes(closes),
    signal: column((bar) => signal[bar]),
    candles: candles && mapCandles(candles, (prices) => column((bar) => priceSteps(prices[bar]) - closes[bar - start])),
    volume: volume && changes(column((bar) => Math.round(Math.log1p(volume[bar]) / VOLUME_STEP) || 0)),
  };
}

export function unpackBars({ time, close, signal, candles, volume }: PackedBars): ChartBars {
  const closes = levelsOf(close);
  return {
    time: levelsOf(time).map((seconds) => seconds * SECOND),
    close: closes.map((steps) => Math.exp(steps * PRICE_STEP)),
    signal,
    candles:
      candles && mapCandles(candles, (gaps) => closes.map((steps, i) => Math.exp((steps + gaps[i]) * PRICE_STEP))),
    volume: volume && levelsOf(volume).map((steps) => Math.expm1(steps * VOLUME_STEP)),
  };
}

export function packRanges({ past, ...ranges }: ChartRanges): PackedRanges {
  const [low, high] = [past.map((one) => priceSteps(one.low)), past.map((one) => priceSteps(one.high))];
  return { ...ranges, past: { barsAgo: changes(past.map(({ barsAgo }) => barsAgo)), low, high } };
}

export function unpackRanges({ past: { barsAgo, low, high }, ...ranges }: PackedRanges): ChartRanges {
  const past = Array.from(levelsOf(barsAgo), (bars, i) => ({
    barsAgo: bars,
    low: Math.exp(low[i] * PRICE_STEP),
    high: Math.exp(high[i] * PRICE_STEP),
  }));
  return { ...ranges, past };
}
