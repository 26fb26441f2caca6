// Lays anyone's signals, scores or weights beside what prices went on to do.

import type { Trading } from '../backtest/options.ts';
import { scoresOf } from '../backtest/signal-edits.ts';
import { forEachDay, pick, positionsWhere, series } from '../core/numeric/arrays.ts';
import { quantiles } from '../core/numeric/statistics.ts';
import { type OutcomeRows, withOutcomes } from '../dataset/dataset.ts';
import { logReturns, volatilityOf } from '../dataset/moves.ts';
import { byRow, layRows, type Rows } from '../dataset/rows.ts';
import { BUY, HOLD, SELL, type Signals } from '../forecast/signals.ts';
import type { Market } from '../market/market.ts';
import type { Outcomes } from './outcomes.ts';

/** Every listed stock at every close of a test. */
export interface TestRows extends OutcomeRows {
  readonly volatility: Float64Array;
}

export type ScoredOutcomes = Pick<
  Outcomes,
  'horizon' | 'row' | 'day' | 'score' | 'forwardReturn' | 'tradableReturn' | 'volatility'
>;

export function testRows(market: Market, firstDay: number, horizon: number): TestRows {
  const rows = withOutcomes(layRows(market, 0, firstDay), horizon);
  return { ...rows, volatility: byRow(rows, (stock) => volatilityOf(logReturns(stock))) };
}

/** For each row, the position among the signals of its stock's latest that `counts`, if under `lasts` days old; or -1. */
export function latestSignalRows(rows: Rows, signals: Signals, lasts: number, counts = (_at: number) => true) {
  const latest = new Int32Array(rows.market.stocks.length).fill(-1);
  let next = 0;
  return rows.day.map((day, row) => {
    for (; signals.day[next] <= day; next++) if (counts(next)) latest[signals.stock[next]] = next;
    const at = latest[rows.stock[row]];
    return at >= 0 && day - signals.day[at] < lasts ? at : -1;
  });
}

/** The median number of days from one of a stock's rows to its next: 1 for daily scores, and about 21 for monthly ones. */
export function usualGap({ day, stock }: Signals): number {
  const lastDays: number[] = [];
  const gaps = series(day.length, (at) => {
    const gap = day[at] - lastDays[stock[at]];
    lastDays[stock[at]] = day[at];
    return gap;
  });
  return Math.round(quantiles(gaps, [0.5])[0]) || 1;
}

/** Each row's score, kept for at most `lasts` days; NaN where it has none. */
export function standingScores(rows: Rows, signals: Signals, lasts: number): Float64Array {
  const score = scoresOf(signals) as Float64Array;
  const latest = latestSignalRows(rows, signals, lasts);
  return series(latest.length, (row) => (latest[row] < 0 ? NaN : score[latest[row]]));
}

/** A date's weights stand until the next date, and a stock that it leaves out has none. */
function standingWeights(rows: Rows, { day, stock }: Signals, weight: Float64Array): Float64Array {
  const held = new Float64Array(rows.market.stocks.length);
  let next = 0;
  return series(rows.day.length, (row) => {
    for (; day[next] <= rows.day[row]; next++) {
      if (day[next] !== day[next - 1]) held.fill(0);
      held[stock[next]] = weight[next] || 0;
    }
    return held[rows.stock[row]];
  });
}

/**
 * The position that the calls ask for: 1 from a buy until a sell, and otherwise 0, or -1 where sells go short. Every
 * stock counts, named or not: picking those that are named later would select them by their future.
 */
function standingCalls(rows: TestRows, signals: Signals, { strategy, stops }: Trading): Float64Array {
  const { signal } = signals;
  const lasts = stops.maxBars ?? (signal.includes(SELL) ? Infinity : rows.horizon);
  const latest = latestSignalRows(rows, signals, lasts, (at) => signal[at] !== HOLD);
  const afterSell = 'short' in strategy && strategy.short ? -1 : 0;
  return series(latest.length, (row) => {
    if (latest[row] < 0) return 0;
    return signal[latest[row]] === BUY ? 1 : afterSell;
  });
}

/** What the signals say of each row, as a number, so that a list of changes equals the same positions listed daily. */
export function standingViews(rows: TestRows, signals: Signals, trading: Trading): Float64Array {
  if (scoresOf(signals)) return standingScores(rows, signals, usualGap(signals));
  return signals.weight ? standingWeights(rows, signals, signals.weight) : standingCalls(rows, signals, trading);
}

/** The rows that have a score and a known outcome. */
export function scoredOutcomes(rows: TestRows, scores: Float64Array): ScoredOutcomes {
  const row = positionsWhere(scores.length, (at) => !Number.isNaN(scores[at] + rows.forwardReturn[at]));
  return {
    horizon: rows.horizon,
    row,
    day: pick(rows.day, row),
    score: pick(scores, row),
    forwardReturn: pick(rows.forwardReturn, row),
    tradableReturn: pick(rows.tradableReturn, row),
    volatility: pick(rows.volatility, row),
  };
}

/**
 * Scores less the mean of all so far. It changes no day's ranking. Where stocks are too few to rank, it lets a score
 * that is always positive, such as a probability or a position, say "down", and leaves nothing of one that never changes.
 */
export function centredOnPast(outcomes: ScoredOutcomes): ScoredOutcomes {
  const { day, score } = outcomes;
  const centred = new Float64Array(score.length);
  let mean = 0;
  forEachDay(day, (start, end) => {
    for (let row = start; row < end; row++) mean += (score[row] - mean) / (row + 1);
    for (let row = start; row < end; row++) centred[row] = score[row] - mean;
  });
  return { ...outcomes, score: centred };
}
