import { countBelow, positionsWhere } from '../../core/numeric/arrays.ts';
import { ranks } from '../../core/numeric/ranks.ts';
import type { OrderManager } from '../engine/order-manager.ts';

/** The stocks that a portfolio may hold today. */
export interface Candidates {
  readonly stocks: Int32Array;
  /** By the market's stock, its score's rank from near -1 to near 1, and 0 without one. Absent if no scores are used. */
  readonly rank?: Float64Array;
}

/** With scores, the listed stocks that have one on the latest day that has any, and those already held. Otherwise all listed. */
export function candidatesOf(manager: OrderManager, score: Float64Array | undefined): Candidates {
  const { signals, endRow } = manager;
  const { instruments } = manager.feed;
  if (!score) return { stocks: positionsWhere(instruments.length, (stock) => instruments[stock].isListed === 1) };
  const scores = new Float64Array(instruments.length).fill(NaN);
  let count = 0;
  for (let row = countBelow(signals.day, signals.day[endRow - 1]); row < endRow; row++) {
    if (!instruments[signals.stock[row]].isListed || Number.isNaN(score[row])) continue;
    scores[signals.stock[row]] = score[row];
    count++;
  }
  const isCandidate = (stock: number) =>
    !Number.isNaN(scores[stock]) || (instruments[stock].isListed === 1 && manager.sideOf(stock) !== 0);
  return {
    stocks: positionsWhere(instruments.length, isCandidate),
    rank: ranks(scores).map((rank) => (2 * rank + 1) / count - 1 || 0),
  };
}
