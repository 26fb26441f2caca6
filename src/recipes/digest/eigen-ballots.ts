// The votes of each day, what followed them, and their trades. Nothing is fitted, so every day is a test.

import { pick, positionsWhere } from '../../core/numeric/arrays.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { type ObservedRows, observe } from '../../dataset/dataset.ts';
import { closingBars, eigenVotes, type Scenario } from '../../dataset/features/rules/eigen-features.ts';
import { byRow } from '../../dataset/rows.ts';
import { BUY, SELL, type Signals } from '../../forecast/signals.ts';
import { isCarried, voteShares } from '../../learn/discrete/vote-count.ts';
import type { Market, Stock } from '../../market/market.ts';
import { classScores } from '../../metrics/class-scores.ts';
import type { Pair } from '../shared/both-ways.ts';

export interface Ballots {
  readonly rows: ObservedRows;
  /** By row: the share of the vote. A purchase's risk grade is what that lacks of 1. */
  readonly shares: Float64Array;
  /** The rows that end a day. The other fields go by these. */
  readonly closing: Int32Array;
  readonly signals: Signals;
  /** The next day's return: from close to close as published, and from the next open to the one after as tradable. */
  readonly returns: Pair<Float64Array>;
}

/** At each day's last bar, the return of buying `delay` bars later and selling a day after that. */
function dayReturns(stock: Stock, delay: 0 | 1): Float64Array {
  const prices = delay === 1 && stock.has.open ? stock.open : stock.close;
  const closing = closingBars(stock);
  const returns = new Float64Array(prices.length).fill(NaN);
  for (let date = 0; date + 1 < closing.length; date++) {
    const [bought, sold] = [closing[date] + delay, closing[date + 1] + delay];
    const isDoubted = stock.suspect.subarray(closing[date] + 1, sold + 1).includes(1);
    if (!isDoubted) returns[closing[date]] = prices[sold] / prices[bought] - 1;
  }
  return returns;
}

function closingRows({ market, rowOfBar }: ObservedRows): Int32Array {
  const rows = market.stocks.flatMap((stock, index) => [...pick(rowOfBar[index], closingBars(stock))]);
  return Int32Array.from(rows.filter((row) => row >= 0)).sort();
}

export function castBallots(market: Market, scenario: Scenario, weights: readonly number[], quorum: number): Ballots {
  const rows = observe(market, eigenVotes(scenario));
  // Intraday bars have rows well before there is a month of days to compare with.
  const closing = closingRows(rows).filter((row) => !Number.isNaN(rows.x.values[row * rows.x.columnCount]));
  const shares = voteShares(rows.x, weights);
  const signal = Int8Array.from(closing, (row) => (isCarried(shares[row], quorum) ? BUY : SELL));
  const byBar = (delay: 0 | 1) => byRow(rows, (stock) => dayReturns(stock, delay));
  return {
    rows,
    shares,
    closing,
    signals: { day: pick(rows.day, closing), stock: pick(rows.stock, closing), signal },
    returns: { published: pick(byBar(0), closing), tradable: pick(byBar(1), closing) },
  };
}

/** The known returns of the days that pass. */
export function returnsWhere(returns: Float64Array, passes: (at: number) => boolean): Float64Array {
  return returns.filter((move, at) => !Number.isNaN(move) && passes(at));
}

export const shareRisen = (returns: Float64Array) => mean(returns.map((move) => Number(move > 0)));

/** A purchase is right if the price rises, and staying out is right if it does not. */
export function accuracyOn({ signal }: Signals, returns: Float64Array): number {
  const known = positionsWhere(returns.length, (at) => !Number.isNaN(returns[at]));
  const [rose, bought] = [known.map((at) => Number(returns[at] > 0)), known.map((at) => Number(signal[at] === BUY))];
  return classScores(rose, bought, 2).accuracy;
}
