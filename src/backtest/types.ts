/** Long or short, as the sign of a position. */
export type Side = 1 | -1;
export const LONG = 1;
export const SHORT = -1;

/** Relative differences this small come from arithmetic, not from the market. */
export const ROUNDING = 1e-12;

export const EXIT_REASONS = [
  'signal',
  'stop-loss',
  'take-profit',
  'trailing-stop',
  'time-stop',
  'margin-call',
  'left-universe',
  'delisted',
  'open',
] as const;

/** `open` marks a position that is still held at the end. */
export type ExitReason = (typeof EXIT_REASONS)[number];

/**
 * One exit, whole or partial, with the entry it closes. Prices and shares are on the file's scale: adjusted where its
 * adjusted closes were used as they stand, and otherwise as quoted. `pnl` includes any dividend or split on the way.
 */
export interface Trade {
  readonly symbol: string;
  readonly side: 'long' | 'short';
  /** The date of the position's first fill. */
  readonly entryDate: string;
  /** The average of the position's fills, before costs. */
  readonly entryPrice: number;
  /** For a position still open, the date of the last close. */
  readonly exitDate: string;
  readonly exitPrice: number;
  readonly shares: number;
  /** The same prices as they were quoted on their dates. */
  readonly quotedEntryPrice: number;
  readonly quotedExitPrice: number;
  /** The same shares as a broker counted them on the entry date. */
  readonly quotedShares: number;
  /** After costs. */
  readonly pnl: number;
  /** `pnl` over the value at entry. */
  readonly return: number;
  /** Both sides' costs, and the fee for borrowed shares. */
  readonly costs: number;
  /** The stock's bars from entry to exit. */
  readonly bars: number;
  readonly exitReason: ExitReason;
}

/** An order as placed at a close, in quoted prices and shares. */
export interface Order {
  readonly date: string;
  readonly symbol: string;
  readonly action: 'buy' | 'sell' | 'short' | 'cover';
  /** With fractional shares, a new position is an order for money, and this is what it would get at `price`. */
  readonly shares: number;
  /** The close that the order was sized by. */
  readonly price: number;
  /** Present where `price` is in a fraction of the account's money, such as `GBX` for pence. */
  readonly currency?: string;
  readonly reason: ExitReason;
}

/** The fraction of equity that a strategy wanted in a stock after a close, negative for short. */
export interface TargetWeight {
  readonly date: string;
  readonly symbol: string;
  readonly weight: number;
}

/** For a stock or a sector, the fraction of equity held at each close, negative for short. */
export type WeightCurves = readonly { readonly name: string; readonly weights: Float64Array }[];

/** Values at each close, from the first signal's day on. Benchmarks start with the same cash. */
export interface Curves {
  readonly time: Float64Array;
  readonly equity: Float64Array;
  readonly cash: Float64Array;
  /** Longs less shorts, over equity. */
  readonly exposure: Float64Array;
  /** Longs plus shorts, over equity. */
  readonly grossExposure: Float64Array;
  /** Equity against its highest so far; 0 or below. */
  readonly drawdown: Float64Array;
  /** Holding the same stocks at equal weight. */
  readonly benchmark: Float64Array;
  /** Holding them at the strategy's average exposure, with the rest in cash. All cash, where that is the yardstick. */
  readonly benchmarkAtExposure: Float64Array;
  /** Holding them, with the weights made equal again at the end of each month. */
  readonly rebalanced: Float64Array;
  /** Holding each stock only after it rose, with costs. */
  readonly lastMove: Float64Array;
  /** The starting cash, earning the risk-free rate. */
  readonly riskFree: Float64Array;
  /** Of the five stocks whose weights peaked highest, and of the five such sectors, if there are sectors. */
  readonly largestWeights: WeightCurves;
  readonly sectorWeights: WeightCurves;
  /** Holding the user's index, if one was given. */
  readonly index?: Float64Array;
}
