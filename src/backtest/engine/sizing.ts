import { InputError } from '../../core/input-error.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { Side } from '../types.ts';
import type { InstrumentState } from './instrument-state.ts';
import type { MarketFeed } from './market-feed.ts';
import type { BrokerOptions } from './options.ts';

type SizingKind = BrokerOptions['sizing']['kind'];

/** How many slots a new position gets. `row` is its signal's, or -1 for none. */
export type Sizer = (stock: number, side: Side, row: number) => number;

const VOLATILITY_DECAY = 0.97;
const MIN_RETURNS = 10;
/** A price that hardly moves is more likely stale than safe. */
const MAX_SLOTS = 3;

/** Each stock's exponentially weighted standard deviation of returns, up to its latest bar; NaN while it is too new. */
function volatilityTracker({ instruments }: MarketFeed): (instrument: InstrumentState) => number {
  const variance = new Float64Array(instruments.length);
  const seen = new Int32Array(instruments.length);
  return ({ stock, bar, prices: { close } }) => {
    while (seen[stock] < bar) {
      const next = ++seen[stock];
      const weight = Math.max(1 - VOLATILITY_DECAY, 1 / next);
      variance[stock] += weight * ((close[next] / close[next - 1] - 1) ** 2 - variance[stock]);
    }
    return seen[stock] < MIN_RETURNS ? NaN : Math.sqrt(variance[stock]) || NaN;
  };
}

function byInverseVolatility(feed: MarketFeed): Sizer {
  const volatilityOf = volatilityTracker(feed);
  let typical = { day: -1, inverseVolatility: NaN };
  function meanInverseVolatility(): number {
    let total = 0;
    let count = 0;
    for (const instrument of feed.instruments) {
      const inverseVolatility = instrument.isListed / volatilityOf(instrument);
      if (!(inverseVolatility > 0)) continue;
      total += inverseVolatility;
      count++;
    }
    return total / count;
  }
  return (stock) => {
    if (typical.day !== feed.day) typical = { day: feed.day, inverseVolatility: meanInverseVolatility() };
    return Math.min(MAX_SLOTS, 1 / volatilityOf(feed.instruments[stock]) / typical.inverseVolatility) || 1;
  };
}

function byConfidence(_feed: MarketFeed, { probabilities, score }: Signals): Sizer {
  if (probabilities) return (_stock, side, row) => (row < 0 ? 1 : probabilities[3 * row + 1 + side] || 0);
  if (score) return (_stock, _side, row) => (row < 0 ? 1 : Math.min(1, Math.abs(score[row])) || 0);
  throw new InputError('Sizing by confidence needs p_sell, p_hold and p_buy, or a score. Add them, or size equally.');
}

export const SIZERS: Readonly<Record<SizingKind, (feed: MarketFeed, signals: Signals) => Sizer>> = {
  equal: () => () => 1,
  'inverse-volatility': byInverseVolatility,
  confidence: byConfidence,
};
