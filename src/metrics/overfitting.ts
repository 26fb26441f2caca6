import { argMax } from '../core/numeric/arrays.ts';
import { normalQuantile } from '../core/numeric/distributions.ts';
import { addScaled, dot } from '../core/numeric/grid.ts';
import { mean, sum } from '../core/numeric/statistics.ts';
import { probabilisticSharpe, type SharpeSample, sharpeOfTotals } from './sharpe.ts';

const EULER_GAMMA = 0.5772156649015329;
/** As the authors advise. It gives 12,870 ways to choose half. */
const BLOCKS = 16;

/** The best Sharpe ratio to expect of so many trials with no skill, given the variance of their ratios. */
export function expectedBestSharpe(trials: number, variance: number): number {
  if (trials < 2) return 0;
  const [near, far] = [trials, trials * Math.E].map((count) => -normalQuantile(1 / count));
  return Math.sqrt(variance) * ((1 - EULER_GAMMA) * near + EULER_GAMMA * far);
}

/** The confidence that a Sharpe ratio beats the best that luck would give (Bailey and López de Prado, 2014). All is per bar. */
export function deflatedSharpe(best: SharpeSample, trials: number, variance: number): number {
  return probabilisticSharpe(best, expectedBestSharpe(trials, variance));
}

/** For each trial, the sum of its returns and of their squares. */
interface Totals {
  readonly sums: Float64Array;
  readonly squares: Float64Array;
}

/** The totals of every subset of the blocks, at the index whose bits are that subset. */
function subsetTotals(blocks: readonly Totals[], trialCount: number): Totals[] {
  const subsets: Totals[] = [{ sums: new Float64Array(trialCount), squares: new Float64Array(trialCount) }];
  for (const block of blocks) {
    for (const { sums, squares } of [...subsets]) {
      subsets.push({ sums: addScaled(sums.slice(), block.sums), squares: addScaled(squares.slice(), block.squares) });
    }
  }
  return subsets;
}

/** Each trial's Sharpe ratio on two sets of blocks, which hold `count` returns. An idle account's is 0. */
function ratiosInto(ratios: Float64Array, one: Totals, other: Totals, count: number): void {
  for (let trial = 0; trial < ratios.length; trial++) {
    const squares = one.squares[trial] + other.squares[trial];
    ratios[trial] = sharpeOfTotals(count, one.sums[trial] + other.sums[trial], squares) || 0;
  }
}

/** 1 if the best trial on one half is below the median on the other, 0.5 if it is the median, and otherwise 0. */
function isOverfit(chosenOn: Float64Array, testedOn: Float64Array): number {
  const chosen = testedOn[argMax(chosenOn)];
  let balance = 0;
  for (let trial = 0; trial < testedOn.length; trial++)
    balance += +(testedOn[trial] > chosen) - +(testedOn[trial] < chosen);
  return (1 + Math.sign(balance)) / 2;
}

/**
 * The probability of backtest overfitting (Bailey, Borwein, López de Prado and Zhu, 2017): over every way to choose
 * half the blocks of time, how often the best trial on that half is below the median on the other. The median itself
 * counts half, so that luck gives 0.5 for any number of trials. Trials are matched from their last return back.
 */
export function overfittingChance(trials: readonly (Float32Array | Float64Array)[], blockCount = BLOCKS): number {
  const length = Math.floor(Math.min(...trials.map((returns) => returns.length)) / blockCount);
  if (trials.length < 2 || length < 1) return NaN;
  const blocks = Array.from({ length: blockCount }, (_, block) => {
    const parts = trials.map((returns) => {
      const end = returns.length - block * length;
      return new Float64Array(returns.subarray(end - length, end));
    });
    return { sums: Float64Array.from(parts, sum), squares: Float64Array.from(parts, (part) => dot(part, part)) };
  });
  // Any half is a subset of the late blocks and one of the early, so its totals take one addition.
  const split = blockCount >> 1;
  const [late, early] = [blocks.slice(0, split), blocks.slice(split)].map((some) => subsetTotals(some, trials.length));
  const ratiosOn = (ratios: Float64Array, bits: number) =>
    ratiosInto(ratios, late[bits & (late.length - 1)], early[(bits >> split) & (early.length - 1)], length * split);
  const [half, rest] = [new Float64Array(trials.length), new Float64Array(trials.length)];
  const verdicts: number[] = [];
  for (let bits = 0; bits < 2 ** (blockCount - 1); bits++) {
    if (bits.toString(2).replaceAll('0', '').length !== blockCount / 2) continue;
    ratiosOn(half, bits);
    ratiosOn(rest, ~bits);
    verdicts.push(isOverfit(half, rest), isOverfit(rest, half));
  }
  return mean(verdicts);
}
