import { studentTCdf } from '../core/numeric/distributions.ts';
import { Random } from '../core/numeric/random.ts';
import { standardDeviation, sum } from '../core/numeric/statistics.ts';

const RESAMPLES = 1000;
const MIN_BLOCKS = 8;
const MIN_DAYS = 100;
/** Outcomes overlap for one horizon, and spells of luck last longer: a quarter, for 10 daily bars. */
const HORIZONS_PER_BLOCK = 6.3;

/** A figure and the range that chance alone could move it over. The bounds are NaN with too few days. */
export interface Interval {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

export const NO_INTERVAL: Interval = { estimate: NaN, low: NaN, high: NaN };

export interface BootstrapOptions {
  /** How many days each outcome spans, and so overlaps its neighbours. */
  readonly horizon: number;
  /** The probability that the interval misses the truth. Default: 0.05. */
  readonly alpha?: number;
}

function studentQuantile(probability: number, degrees: number): number {
  let [low, high] = [0, 1000];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (studentTCdf(middle, degrees) < probability) low = middle;
    else high = middle;
  }
  return low;
}

/** Totals from the start, twice round, so that a block may wrap past the last day. */
function runningTotals(daily: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(2 * daily.length + 1);
  for (let i = 1; i < totals.length; i++) totals[i] = totals[i - 1] + daily[(i - 1) % daily.length];
  return totals;
}

/**
 * A circular block bootstrap over days, of a statistic of the totals of some daily columns. Drawing whole days keeps
 * stocks that move together together, and drawing runs of days does the same for labels that overlap.
 */
export function blockBootstrap(
  daily: readonly ArrayLike<number>[],
  statistic: (totals: number[]) => number,
  { horizon, alpha = 0.05 }: BootstrapOptions,
): Interval {
  const days = daily[0].length;
  const estimate = statistic(daily.map(sum));
  const overlap = Math.max(1, horizon);
  const length = Math.min(Math.round(HORIZONS_PER_BLOCK * Math.max(3, overlap)), Math.floor(days / MIN_BLOCKS));
  if (days < MIN_DAYS || length < 2 * overlap) return { estimate, low: NaN, high: NaN };

  const blocks = Math.round(days / length);
  const running = daily.map(runningTotals);
  const random = new Random(days);
  const resampled = Float64Array.from({ length: Math.min(RESAMPLES, Math.ceil(5e6 / blocks) + 100) }, () => {
    const totals = daily.map(() => 0);
    for (let block = 0; block < blocks; block++) {
      const start = random.below(days);
      for (let k = 0; k < totals.length; k++) totals[k] += running[k][start + length] - running[k][start];
    }
    return statistic(totals);
  });
  // With few blocks the resamples vary too little, just as a small sample's own standard deviation does.
  const fewBlocks = (blocks - 1) / blocks;
  // Cutting outcomes that overlap for h days into blocks of L loses (h² − 1) / 3hL of their variance.
  const cutOverlaps = 1 - (overlap ** 2 - 1) / (3 * overlap * length);
  const error = standardDeviation(resampled.filter(Number.isFinite)) / Math.sqrt(fewBlocks * cutOverlaps);
  const margin = error * studentQuantile(1 - alpha / 2, blocks - 1);
  return { estimate, low: estimate - margin, high: estimate + margin };
}

/** The totals of `count` figures for each day of an ascending column. `add` adds one row's figures to `totals`. */
export function dailyTotals(
  day: Int32Array,
  count: number,
  add: (row: number, totals: Float64Array) => void,
): number[][] {
  const daily = Array.from({ length: count }, (): number[] => []);
  const totals = new Float64Array(count);
  for (let row = 0; row < day.length; row++) {
    add(row, totals);
    if (row + 1 < day.length && day[row + 1] === day[row]) continue;
    for (let k = 0; k < count; k++) daily[k].push(totals[k]);
    totals.fill(0);
  }
  return daily;
}
