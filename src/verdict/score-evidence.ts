// What a factor's tear sheet shows of scores: their rank IC and its decay, returns by fifth, and turnover.

import { forEachDay, pick, positionsWhere } from '../core/numeric/arrays.ts';
import { correlation, mean } from '../core/numeric/statistics.ts';
import { MIN_CROSS_SECTION } from '../dataset/market-index.ts';
import { forwardReturns, tradableReturns } from '../dataset/moves.ts';
import { byRow } from '../dataset/rows.ts';
import type { Interval } from '../metrics/bootstrap.ts';
import { dailyRankIc, meanInterval } from '../metrics/skill.ts';
import { type Evidence, fifthOf, returnsByScore } from './evidence.ts';
import { type ScoredOutcomes, scoredOutcomes, type TestRows } from './signal-outcomes.ts';
import { scoreRanks } from './significance.ts';

const DECAY_HORIZONS = [1, 5, 10, 20, 60];
const TOP_FIFTH = 4;

export interface RankIcs {
  readonly horizon: number;
  /** Against the return from the signal's close, as others quote it. */
  readonly rankIc: number;
  /** Against the return from the first price that a trader could have got. */
  readonly tradableRankIc: Interval;
}

export interface ScoreEvidence extends Pick<Evidence, 'byScore'> {
  /** By horizon, the verdict's among them. Empty for one stock. */
  readonly decay: readonly RankIcs[];
  /** From one date of the scores to the next: the mean fraction of each outer fifth that is new, and the ranks' correlation. */
  readonly turnover: { readonly top: number; readonly bottom: number; readonly rankAutocorrelation: number };
}

/** `gap` is the number of bars between dates of the scores. */
function rankIcsAt(rows: TestRows, scores: Float64Array, horizon: number, gap: number): RankIcs {
  const meanIc = (returns: Float64Array) => {
    const known = positionsWhere(scores.length, (row) => !Number.isNaN(scores[row] + returns[row]));
    return dailyRankIc({ day: pick(rows.day, known), score: pick(scores, known) }, pick(returns, known));
  };
  const tradable = meanIc(byRow(rows, (stock) => tradableReturns(stock, horizon).returns));
  return {
    horizon,
    rankIc: mean(meanIc(byRow(rows, (stock) => forwardReturns(stock, horizon)))),
    tradableRankIc: meanInterval(tradable, { horizon: Math.ceil(horizon / gap) }),
  };
}

function turnoverOf(rows: TestRows, outcomes: ScoredOutcomes): ScoreEvidence['turnover'] {
  const [ranked, stock] = [scoreRanks(outcomes), pick(rows.stock, outcomes.row)];
  const [tops, bottoms, correlations]: number[][] = [[], [], []];
  let previous: Float64Array | undefined;
  forEachDay(outcomes.day, (start, end) => {
    if (end - start < MIN_CROSS_SECTION) return;
    const [now, stocks] = [ranked.subarray(start, end), stock.subarray(start, end)];
    if (previous) {
      const before = pick(previous, stocks);
      const newIn = (fifth: number) =>
        mean(before.filter((_, i) => fifthOf(now[i]) === fifth).map((rank) => Number(fifthOf(rank) !== fifth)));
      const inBoth = positionsWhere(now.length, (i) => !Number.isNaN(before[i]));
      tops.push(newIn(TOP_FIFTH));
      bottoms.push(newIn(0));
      correlations.push(correlation(pick(now, inBoth), pick(before, inBoth)));
    }
    previous = new Float64Array(rows.market.stocks.length).fill(NaN);
    for (let i = 0; i < now.length; i++) previous[stocks[i]] = now[i];
  });
  const [top, bottom, rankAutocorrelation] = [tops, bottoms, correlations].map((all) =>
    mean(all.filter(Number.isFinite)),
  );
  return { top, bottom, rankAutocorrelation };
}

/** `scores` has a value, or NaN, for each row. */
export function scoreEvidence(rows: TestRows, scores: Float64Array, gap: number): ScoreEvidence {
  const outcomes = scoredOutcomes(rows, scores);
  const horizons = [...new Set([...DECAY_HORIZONS, rows.horizon])].sort((a, b) => a - b);
  return {
    byScore: returnsByScore([outcomes]),
    decay: horizons.map((bars) => rankIcsAt(rows, scores, bars, gap)).filter(({ rankIc }) => !Number.isNaN(rankIc)),
    turnover: turnoverOf(rows, outcomes),
  };
}
