import { countBelow, positionsWhere } from '../../core/numeric/arrays.ts';
import { ranks } from '../../core/numeric/ranks.ts';
import type { Stock } from '../../market/market.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import type { Base } from './base-weights.ts';

const STALE_BARS = 10;

/** Weights by risk would pile into a price that has stopped moving, which is more likely stale than safe. */
export function suitsBase({ close }: Stock, bar: number, base: Base): boolean {
  if (base === 'equal' || bar < STALE_BARS) return true;
  for (let earlier = bar - 1; earlier >= bar - STALE_BARS; earlier--) if (close[earlier] !== close[bar]) return true;
  return false;
}

/** The stocks that a portfolio may hold today. */
export interface Candidates {
  readonly stocks: Int32Array;
  /** By the market's stock, its score's rank from near -1 to near 1, and 0 without one. Absent if no scores are used. */
  readonly rank?: Float64Array;
}

/** With scores, the listed stocks that have one on the latest day that has any, and those already held. Otherwise all listed. */
export function candidatesOf(manager: OrderManager, score: Float64Array | undefined, base: Base): Candidates {
  const { signals, endRow } = manager;
  const { instruments } = manager.feed;
  function isEligible(stock: number): boolean {
    const { isListed, prices, bar } = instruments[stock];
    return isListed === 1 && suitsBase(prices, bar, base);
  }
  if (!score) return { stocks: positionsWhere(instruments.length, isEligible) };
  const scores = new Float64Array(instruments.length).fill(NaN);
  let count = 0;
  for (let row = countBelow(signals.day, signals.day[endRow - 1]); row < endRow; row++) {
    if (!isEligible(signals.stock[row]) || Number.isNaN(score[row])) continue;
    scores[signals.stock[row]] = score[row];
    count++;
  }
  const isCandidate = (stock: number) =>
    !Number.isNaN(scores[stock]) || (isEligible(stock) && manager.sideOf(stock) !== 0);
  return {
    stocks: positionsWhere(instruments.length, isCandidate),
    rank: ranks(scores).map((rank) => (2 * rank + 1) / count - 1 || 0),
  };
}
