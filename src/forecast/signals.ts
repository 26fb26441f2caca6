export const SELL = -1;
export const HOLD = 0;
export const BUY = 1;

/** Indexed by signal + 1, which is also the order of the three classes. */
export const SIGNAL_NAMES = ['sell', 'hold', 'buy'] as const;
export type SignalName = (typeof SIGNAL_NAMES)[number];

/** What was said about stocks at their closes: columns with one row for a stock and a day, in order of day, then stock. */
export interface Signals {
  /** Position in the market's calendar. */
  readonly day: Int32Array;
  /** Position among the market's stocks. */
  readonly stock: Int32Array;
  /** SELL, HOLD or BUY. */
  readonly signal: Int8Array;
  /** Expected direction: higher means a better return for the risk. */
  readonly score?: Float64Array;
  /** Probabilities of sell, hold and buy, three to a row. */
  readonly probabilities?: Float64Array;
  /** The return that a regression expects over the label's horizon. */
  readonly expectedReturn?: Float64Array;
  /** The fraction of equity wanted, negative for short. A day's rows are the whole portfolio; NaN leaves a stock as it is. */
  readonly weight?: Float64Array;
}
