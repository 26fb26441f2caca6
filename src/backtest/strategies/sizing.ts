import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { InstrumentState } from '../engine/instrument-state.ts';
import type { MarketFeed } from '../engine/market-feed.ts';
import type { Side } from '../types.ts';

export const sizingSchema = z.strictObject({
  kind: z
    .enum(['equal', 'inverse-volatility', 'confidence'])
    .default('equal')
    .describe('Equal slots, larger ones for calmer stocks, or a slot times the confidence of the call.'),
  slots: z.int().min(1).optional().describe('How many slots equity is cut into. Default: one for each listed stock.'),
  scale: z.number().positive().default(1).describe('Multiplies each slot. Above 1, raise maxLeverage too.'),
  amount: z.number().positive().optional().describe('A fixed sum of money for each slot, whatever the equity.'),
});

type SizingKind = z.output<typeof sizingSchema>['kind'];

/** How many slots a new position gets. `row` is its signal's, or -1 for none. */
export type Weigh = (stock: number, side: Side, row: number) => number;

const VOLATILITY_DECAY = 0.97;
const MIN_RETURNS = 10;
/** A price that hardly moves is more likely stale than safe. */
const MAX_SLOTS = 3;

/** Each stock's exponentially weighted deviation of returns, up to its latest bar; NaN while it is too new. */
function volatilityTracker({ tickers }: MarketFeed): (ticker: InstrumentState) => number {
  const variance = new Float64Array(tickers.length);
  const seen = new Int32Array(tickers.length);
  return ({ stock, bar, prices: { close } }) => {
    while (seen[stock] < bar) {
      const next = ++seen[stock];
      const weight = Math.max(1 - VOLATILITY_DECAY, 1 / next);
      variance[stock] += weight * ((close[next] / close[next - 1] - 1) ** 2 - variance[stock]);
    }
    return seen[stock] < MIN_RETURNS ? NaN : Math.sqrt(variance[stock]) || NaN;
  };
}

function byInverseVolatility(tape: MarketFeed): Weigh {
  const volatilityOf = volatilityTracker(tape);
  let typical = { day: -1, calmness: NaN };
  function meanCalmness(): number {
    let total = 0;
    let count = 0;
    for (const ticker of tape.tickers) {
      const calmness = ticker.isListed / volatilityOf(ticker);
      if (!(calmness > 0)) continue;
      total += calmness;
      count++;
    }
    return total / count;
  }
  return (stock) => {
    if (typical.day !== tape.day) typical = { day: tape.day, calmness: meanCalmness() };
    return Math.min(MAX_SLOTS, 1 / volatilityOf(tape.tickers[stock]) / typical.calmness) || 1;
  };
}

function byConfidence(_tape: MarketFeed, { probabilities, score }: Signals): Weigh {
  if (probabilities) return (_stock, side, row) => (row < 0 ? 1 : probabilities[3 * row + 1 + side] || 0);
  if (score) return (_stock, _side, row) => (row < 0 ? 1 : Math.min(1, Math.abs(score[row])) || 0);
  throw new InputError('Sizing by confidence needs p_sell, p_hold and p_buy, or a score. Add them, or size equally.');
}

export const WEIGHERS: Readonly<Record<SizingKind, (tape: MarketFeed, signals: Signals) => Weigh>> = {
  equal: () => () => 1,
  'inverse-volatility': byInverseVolatility,
  confidence: byConfidence,
};
