// Signals made elsewhere cannot be audited, so a leak in them shows only as knowing more than anyone could.

import { twoPlaces } from '../core/format.ts';
import { leak, type Notice } from '../core/notice.ts';
import { pick } from '../core/numeric/arrays.ts';
import { correlation } from '../core/numeric/statistics.ts';
import { pastReturns, tradableReturns } from '../dataset/moves.ts';
import { byRow } from '../dataset/rows.ts';
import { directionsOf } from '../forecast/direction.ts';
import type { Stock } from '../market/market.ts';
import type { ScoredOutcomes, TestRows } from './signal-outcomes.ts';
import { scoreRanks } from './significance.ts';

/** Good forecasts reach about 0.05. A trend adds up over many bars, so the horizon's limit is the higher. */
const MAX_CORRELATIONS = { nextBar: 0.2, horizon: 0.35, sameBar: 0.5 };
/** Momentum knows the bar before too: even a 2-bar RSI knows it half as well as the last. */
const MIN_PREVIOUS_BAR_RATIO = 0.25;
const RETURN_LIMIT = 3;
const STANDARD_ERRORS = 2;

/**
 * Later returns are the tradable ones, since a bounce between bid and ask lets an honest reversal foresee the next
 * close. `mayBeMisdated` is for scores that may be forecasts stamped with the bar that they forecast.
 */
export function probableLeaks(rows: TestRows, outcomes: ScoredOutcomes, mayBeMisdated: boolean): Notice[] {
  const ranked = scoreRanks(outcomes);
  const days = new Set(outcomes.day).size;
  const knows = (returns: Float64Array, bars: number) =>
    correlation(ranked, directionsOf({ ...outcomes, tradableReturn: returns }, bars, RETURN_LIMIT));
  const ofBar = (returnsOf: (stock: Stock) => Float64Array) =>
    knows(
      pick(byRow(rows, returnsOf), outcomes.row).map((move) => move || 0),
      1,
    );
  // A correlation over n separate outcomes has a standard error of 1 / √n.
  const exceeds = (found: number, limit: number, bars = 1) => found > limit + STANDARD_ERRORS * Math.sqrt(bars / days);
  const foresight = (code: string, what: string, found: number) => [
    leak(
      code,
      `Probable leak: the signals have a correlation of ${twoPlaces(found)} with the return of ${what}, where good forecasts reach about 0.05. Check that each is dated at the close when it was known, and used nothing later.`,
    ),
  ];

  const nextBar = ofBar((stock) => tradableReturns(stock, 1).returns);
  if (exceeds(nextBar, MAX_CORRELATIONS.nextBar)) return foresight('next-bar', 'the next bar', nextBar);
  const { horizon, tradableReturn } = outcomes;
  const ahead = knows(tradableReturn, horizon);
  if (exceeds(ahead, MAX_CORRELATIONS.horizon, horizon)) return foresight('horizon', `the next ${horizon} bars`, ahead);

  const sameBar = mayBeMisdated ? ofBar((stock) => pastReturns(stock, 1)) : 0;
  if (!exceeds(sameBar, MAX_CORRELATIONS.sameBar)) return [];
  if (Math.abs(ofBar((stock) => pastReturns(stock, 2, 1))) > MIN_PREVIOUS_BAR_RATIO * sameBar) return [];
  return [
    leak(
      'scores-same-bar',
      `Probable leak: the scores have a correlation of ${twoPlaces(sameBar)} with the return of their own bar, and next to none with the bar before, as if a model had seen what it was to forecast. Check its features and dates. If you mean to follow the last bar's move, write that as a \`rule\`.`,
    ),
  ];
}
