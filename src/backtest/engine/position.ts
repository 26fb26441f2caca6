import type { Side } from '../types.ts';
import type { InstrumentState } from './instrument-state.ts';

/** Prices and shares are adjusted. */
export interface Position {
  readonly stock: number;
  readonly instrument: InstrumentState;
  readonly side: Side;
  readonly entryBar: number;
  /** `InstrumentState.quotedPerShare` on the bar of entry. */
  readonly quotedPerShare: number;
  /** Always above zero. */
  shares: number;
  entryPrice: number;
  /** Costs paid so far that no trade has yet been charged with. */
  costs: number;
  /** The price it was last valued at. */
  mark: number;
  /** The price that the stop-loss and the target are measured from. */
  anchor: number;
  /** The best price of the bars so far. The trailing stop follows it once it is better than the anchor. */
  best: number;
  /** The price distance that its stops are multiples of, fixed at the first fill; 0 where they are fractions. */
  stopUnit: number;
}
