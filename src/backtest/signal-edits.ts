import { countBelow, forEachDay } from '../core/numeric/arrays.ts';
import { ranks } from '../core/numeric/ranks.ts';
import { MIN_CROSS_SECTION } from '../dataset/market-index.ts';
import { BUY, HOLD, SELL, type Signals } from '../forecast/signals.ts';
import { carriedForward } from './portfolio/schedule.ts';

/** The gap between the two spares the trades of a stock that hovers at the edge of the top fifth. */
const [BUY_FROM_RANK, SELL_BELOW_RANK] = [0.8, 0.5];

export const NO_SIGNALS: Signals = { day: new Int32Array(), stock: new Int32Array(), signal: new Int8Array() };

export const scoresOf = ({ score, expectedReturn }: Signals) => score ?? expectedReturn;

/**
 * Buys the top fifth of each day's scores, and sells the lower half. With too few stocks to rank, it buys a score above
 * that stock's own mean so far, and sells one below it.
 */
export function withCallsFromScores(signals: Signals): Signals {
  const { day, stock } = signals;
  const score = scoresOf(signals) as Float64Array;
  const signal = new Int8Array(day.length).fill(HOLD);
  const pasts: { count: number; mean: number }[] = [];
  forEachDay(day, (start, end) => {
    const ranked = ranks(score.subarray(start, end));
    const count = ranked.reduce((total, rank) => total + Number(rank >= 0), 0);
    for (let row = start; row < end; row++) {
      if (Number.isNaN(score[row])) continue;
      pasts[stock[row]] ??= { count: 0, mean: 0 };
      const past = pasts[stock[row]];
      past.mean += (score[row] - past.mean) / ++past.count;
      const rank = (ranked[row - start] + 0.5) / count;
      if (count < MIN_CROSS_SECTION) signal[row] = Math.sign(score[row] - past.mean);
      else if (rank >= BUY_FROM_RANK) signal[row] = BUY;
      else if (rank < SELL_BELOW_RANK) signal[row] = SELL;
    }
  });
  return { ...signals, signal };
}

/** The signals from a day on. A buy, a sell or a weight that still stands is repeated on it; an old score is not. */
export function signalsFromDay(given: Signals, firstDay: number): Signals {
  if (!(given.day[0] < firstDay)) return given;
  const signals = scoresOf(given) ? given : carriedForward(given, Int32Array.of(firstDay));
  const start = countBelow(signals.day, firstDay);
  return {
    day: signals.day.slice(start),
    stock: signals.stock.slice(start),
    signal: signals.signal.slice(start),
    score: signals.score?.slice(start),
    expectedReturn: signals.expectedReturn?.slice(start),
    weight: signals.weight?.slice(start),
    probabilities: signals.probabilities?.slice(3 * start),
  };
}
