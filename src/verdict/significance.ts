// The three figures behind the verdict, each with its interval.

import { forEachDay, series } from '../core/numeric/arrays.ts';
import { product } from '../core/numeric/columns.ts';
import { ranks } from '../core/numeric/ranks.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { MIN_CROSS_SECTION } from '../dataset/market-index.ts';
import { directionsOf } from '../forecast/direction.ts';
import {
  type BootstrapOptions,
  blockBootstrap,
  dailyTotals,
  type Interval,
  NO_INTERVAL,
} from '../metrics/bootstrap.ts';
import { sharpeOfMoments, sharpeOfTotals } from '../metrics/sharpe.ts';
import { logLoss, lossRemoved } from '../metrics/skill.ts';
import { type Blocks, joinedColumns, type Outcomes, targetUnder } from './outcomes.ts';

const MIDDLE_CLASS = 1;
/** Without this many separate large moves, and small ones, there is nothing to tell apart. */
const MIN_MOVES = 5;
/** A stock's own record starts from the market's, weighted as this many outcomes that do not overlap. */
const BORROWED_OUTCOMES = 10;
/** High enough not to bias the mean of skewed returns; low enough that no one takeover decides the finding. */
const DIRECTION_LIMIT = 5;

/** For each outcome of each block in turn, the fraction of that stock's labels, known by then, in the middle class. */
function ownPastShares(dataset: Dataset): (outcomes: Outcomes) => Float64Array {
  const { horizon, stock, bar, target } = dataset;
  const emptyRecords = () => dataset.rowOfBar.map((rowOfBar) => ({ rowOfBar, nextBar: 0, middles: 0, count: 0 }));
  const borrowed = BORROWED_OUTCOMES * horizon;
  let records = emptyRecords();
  let counted: Outcomes['thresholds'][number];
  return ({ row, fold, priors, thresholds }) =>
    series(row.length, (i) => {
      const current = thresholds[fold[i]];
      if (current?.sellBelow !== counted?.sellBelow || current?.buyAbove !== counted?.buyAbove)
        records = emptyRecords();
      counted = current;
      const record = records[stock[row[i]]];
      const settledBars = bar[row[i]] - horizon + 1;
      while (record.nextBar < settledBars) {
        const past = record.rowOfBar[record.nextBar++];
        if (past < 0 || Number.isNaN(target[past])) continue;
        record.count++;
        if (targetUnder(dataset, current, past) === MIDDLE_CLASS) record.middles++;
      }
      return (record.middles + borrowed * priors[fold[i]][MIDDLE_CLASS]) / (record.count + borrowed);
    });
}

/** Log-loss skill at telling a large move, either way, from a small one, over each stock's own past shares. */
export function sizeSkill(dataset: Dataset, blocks: Blocks, options: BootstrapOptions): Interval {
  const sharesOf = ownPastShares(dataset);
  const [loss, baselineLoss, ...sizes] = joinedColumns(blocks, (outcomes) => {
    const { day, target, outputs } = outcomes;
    const shares = sharesOf(outcomes);
    return dailyTotals(day, 4, (row, totals) => {
      const isMiddle = target[row] === MIDDLE_CLASS;
      const probability = outputs[3 * row + MIDDLE_CLASS];
      totals[0] += logLoss(isMiddle ? probability : 1 - probability);
      totals[1] += logLoss(isMiddle ? shares[row] : 1 - shares[row]);
      totals[2 + Number(isMiddle)]++;
    });
  });
  if (Math.min(...sizes.map(sum)) < MIN_MOVES * dataset.horizon) return NO_INTERVAL;
  return blockBootstrap([loss, baselineLoss], lossRemoved, options);
}

/** Scores as ranks from -0.5 to 0.5 among that day's stocks or, where there are too few, as in `otherwise`. */
export function scoreRanks({ day, score }: Pick<Outcomes, 'day' | 'score'>, otherwise = centredRanks): Float64Array {
  const ranked = new Float64Array(score.length);
  let overall: Float64Array | undefined;
  forEachDay(day, (start, end) => {
    if (end - start >= MIN_CROSS_SECTION) return ranked.set(centredRanks(score.subarray(start, end)), start);
    overall ??= otherwise(score);
    ranked.set(overall.subarray(start, end), start);
  });
  return ranked;
}

function centredRanks(values: Float64Array): Float64Array {
  return ranks(values).map((rank) => (rank + 0.5) / values.length - 0.5);
}

/** Each block's scores in turn, from -0.5 to 0.5 by their size so far. A rank among all would depend on later prices. */
function scaledByPast(): (scores: Float64Array) => Float64Array {
  let [squares, count] = [0, 0];
  return (scores) =>
    series(scores.length, (row) => {
      squares += scores[row] ** 2;
      return Math.tanh(scores[row] / Math.sqrt(squares / ++count) || 0) / 2;
    });
}

export type ScoredBlocks = Blocks<'day' | 'score' | 'tradableReturn' | 'volatility'>;

/**
 * For each row of each block in turn, the mean return from its day on. The mean of the whole test holds the past that
 * the score was made from, which would flatter any score that bets on reversal.
 */
function laterMeans(blocks: ScoredBlocks): (day: Int32Array, returns: Float64Array) => Float64Array {
  let [later, count] = joinedColumns(blocks, ({ tradableReturn }) => [
    [sum(tradableReturn)],
    [tradableReturn.length],
  ]).map(sum);
  return (day, returns) => {
    const means = new Float64Array(day.length);
    forEachDay(day, (start, end) => {
      means.fill(later / count, start, end);
      later -= sum(returns.subarray(start, end));
      count -= end - start;
    });
    return means;
  };
}

/**
 * The correlation of the score's rank with the return, net of the mean and scaled by volatility. The returns are not
 * ranked: their median falls as volatility rises, which would let a forecast of size pass for one of direction.
 */
export function directionSkill(blocks: ScoredBlocks, options: BootstrapOptions): Interval {
  const [scale, meansOf] = [scaledByPast(), laterMeans(blocks)];
  const daily = joinedColumns(blocks, (outcomes) => {
    const { day, score, tradableReturn } = outcomes;
    const scaled = scale(score);
    const ranked = scoreRanks(outcomes, () => scaled);
    const directions = directionsOf(outcomes, options.horizon, DIRECTION_LIMIT, meansOf(day, tradableReturn));
    return dailyTotals(day, 3, (row, totals) => {
      totals[0] += ranked[row] * directions[row];
      totals[1] += ranked[row] ** 2;
      totals[2] += directions[row] ** 2;
    });
  });
  if (daily[0].length === 0) return NO_INTERVAL;
  return blockBootstrap(daily, ([together, scores, moves]) => together / Math.sqrt(scores * moves) || 0, options);
}

/** The daily columns whose totals give the means, variances and covariance of two sets of returns. */
function momentsOf(a: Float64Array, b: Float64Array): Float64Array[] {
  return [a.map(() => 1), a, b, product(a, a), product(b, b), product(a, b)];
}

const covarianceOfTotals = (count: number, together: number, x: number, y: number) =>
  (together - (x * y) / count) / (count - 1);

/**
 * (S − max(B, ρ × B)) × √(periods per year), for the Sharpe ratios S of the strategy and B of the benchmark, and their
 * correlation ρ. Sitting out at random softens a negative B with no skill at all, hence the ρ.
 */
export function sharpeGain(
  strategy: Float64Array,
  benchmark: Float64Array,
  periodsPerYear: number,
  options: BootstrapOptions,
): Interval {
  const gain = ([count, a, b, aa, bb, ab]: number[]) => {
    const covary = (together: number, x: number, y: number) => covarianceOfTotals(count, together, x, y);
    const [own, held] = [sharpeOfTotals(count, a, aa) || 0, sharpeOfTotals(count, b, bb) || 0];
    const correlation = own && covary(ab, a, b) / Math.sqrt(covary(aa, a, a) * covary(bb, b, b));
    return (own - Math.max(held, (correlation || 0) * held)) * Math.sqrt(periodsPerYear);
  };
  return blockBootstrap(momentsOf(strategy, benchmark), gain, options);
}

/** α / σ(ε) × √(periods per year), from the regression of excess returns: strategy = α + β × benchmark + ε. */
export function appraisalRatio(
  strategy: Float64Array,
  benchmark: Float64Array,
  periodsPerYear: number,
  options: BootstrapOptions,
): Interval {
  const ratio = ([count, a, b, aa, bb, ab]: number[]) => {
    const together = covarianceOfTotals(count, ab, a, b);
    const beta = together / covarianceOfTotals(count, bb, b, b) || 0;
    const residualVariance = covarianceOfTotals(count, aa, a, a) - beta * together;
    return (sharpeOfMoments((a - beta * b) / count, residualVariance) || 0) * Math.sqrt(periodsPerYear);
  };
  return blockBootstrap(momentsOf(strategy, benchmark), ratio, options);
}
