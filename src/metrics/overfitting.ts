import { argMax } from '../core/numeric/arrays.ts';
import { normalQuantile } from '../core/numeric/distributions.ts';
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

/** Each trial's Sharpe ratio on the blocks whose bits are set. An idle account's is 0. */
function ratiosOn(blocks: readonly { sums: number[]; squares: number[] }[], bits: number, count: number): Float64Array {
  const totals = new Float64Array(blocks[0].sums.length);
  const totalSquares = new Float64Array(totals.length);
  blocks.forEach(({ sums, squares }, block) => {
    if (((bits >> block) & 1) === 0) return;
    for (let trial = 0; trial < totals.length; trial++) {
      totals[trial] += sums[trial];
      totalSquares[trial] += squares[trial];
    }
  });
  return totals.map((total, trial) => sharpeOfTotals(count, total, totalSquares[trial]) || 0);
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
      return Array.from(returns.subarray(end - length, end));
    });
    return { sums: parts.map(sum), squares: parts.map((part) => sum(part.map((move) => move ** 2))) };
  });
  const isOverfit = (chosenOn: Float64Array, testedOn: Float64Array) => {
    const chosen = testedOn[argMax(chosenOn)];
    return (1 + Math.sign(testedOn.reduce((above, ratio) => above + Math.sign(ratio - chosen), 0))) / 2;
  };
  const verdicts: number[] = [];
  for (let bits = 0; bits < 2 ** (blockCount - 1); bits++) {
    if (bits.toString(2).replaceAll('0', '').length !== blockCount / 2) continue;
    const [half, rest] = [bits, ~bits].map((chosen) => ratiosOn(blocks, chosen, (length * blockCount) / 2));
    verdicts.push(isOverfit(half, rest), isOverfit(rest, half));
  }
  return mean(verdicts);
}
