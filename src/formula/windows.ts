// Statistics of the last `period` values that no indicator offers: NaN until a window is full, and while it holds a NaN.
// All but the order statistics use the van Herk/Gil-Werman algorithm, which indicators/rolling.ts describes.

import { nextGap } from '../core/numeric/arrays.ts';
import { type Allocate, columnWithWarmUp } from '../indicators/columns.ts';

/** Blanks the windows that hold a gap, for statistics that compare values and so do not pass a NaN on. */
function blankGaps<Lines extends Record<string, Float64Array>>(lines: Lines, values: Float64Array, period: number) {
  const columns = Object.values(lines);
  let blanked = 0;
  for (let gap = nextGap(values, 0); gap < values.length; gap = nextGap(values, gap + 1)) {
    for (const column of columns) column.fill(NaN, Math.max(gap, blanked), gap + period);
    blanked = gap + period;
  }
  return lines;
}

/** The largest `value` (the smallest if `sign` is -1) and its `position`, from 1 for the oldest bar. Ties go to the oldest. */
export function rollingExtreme(values: Float64Array, period: number, sign: 1 | -1, allocate: Allocate) {
  const value = columnWithWarmUp(period - 1, values.length, allocate);
  const position = columnWithWarmUp(period - 1, values.length, allocate);
  const bestBefore = new Int32Array(period);
  // `best += (i - best) & -isBetter` moves to i without a branch, which prices would make unpredictable.
  for (let pivot = period - 1; pivot < values.length; pivot += period) {
    const end = Math.min(pivot + period, values.length);
    let best = pivot;
    for (let count = 0; count < period; count++) {
      const first = pivot - count;
      best += (first - best) & -(sign * (values[first] - values[best]) >= 0);
      bestBefore[count] = best;
    }
    best = pivot;
    for (let last = pivot, count = period - 1; last < end; last++, count--) {
      best += (last - best) & -(sign * (values[last] - values[best]) > 0);
      let winner = bestBefore[count];
      winner += (best - winner) & -(sign * (values[best] - values[winner]) > 0);
      value[last] = values[winner];
      position[last] = winner - last + period;
    }
  }
  return blankGaps({ value, position }, values, period);
}

/**
 * The quantiles at `tail` and `1 - tail`, interpolated linearly, and the newest value's `rank` over `period`, ties
 * sharing their mean rank. Keeping the window sorted is nearly all of the cost, so one pass gives all three.
 */
export function rollingOrder(values: Float64Array, period: number, tail: number, allocate: Allocate) {
  const lower = allocate(values.length);
  const upper = allocate(values.length);
  const rank = allocate(values.length);
  // The window stands at 1 to `period`, between two NaNs that stop every scan. Zeros stand in for what it lacks.
  const sorted = new Float64Array(period + 2).fill(NaN).fill(0, 1, period + 1);
  const index = Math.floor(tail * (period - 1));
  const weight = tail * (period - 1) - index;
  const next = weight > 0 ? 1 : 0;
  for (let i = 0; i < values.length; i++) {
    const leaving = i < period ? 0 : values[i - period] || 0;
    const entering = values[i] || 0;
    let at = 1;
    for (let size = period; size > 1; size -= size >> 1) at += (size >> 1) & -(sorted[at + (size >> 1)] <= leaving);
    for (let above = sorted[at + 1]; above <= entering; above = sorted[++at + 1]) sorted[at] = above;
    for (let below = sorted[at - 1]; below > entering; below = sorted[--at - 1]) sorted[at] = below;
    sorted[at] = entering;
    let firstTie = at;
    while (sorted[firstTie - 1] === entering) firstTie--;
    rank[i] = (firstTie + at) / (2 * period);
    lower[i] = sorted[1 + index] + weight * (sorted[1 + index + next] - sorted[1 + index]);
    upper[i] = sorted[period - index] + weight * (sorted[period - index - next] - sorted[period - index]);
  }
  for (const line of [lower, upper, rank]) line.fill(NaN, 0, period - 1);
  return blankGaps({ lower, upper, rank }, values, period);
}

/** Pearson's correlation, Sxy / sqrt(Sxx Syy), NaN where either is flat; or the sample covariance, Sxy / (period - 1). */
export function rollingCovariance(
  xs: Float64Array,
  ys: Float64Array,
  period: number,
  asCorrelation: boolean,
  allocate: Allocate,
) {
  const results = columnWithWarmUp(period - 1, xs.length, allocate);
  const weight = 1 / period;
  const before = new Float64Array(5 * period);
  for (let pivot = period - 1; pivot < xs.length; pivot += period) {
    const end = Math.min(pivot + period, xs.length);
    const originX = xs[pivot];
    const originY = ys[pivot];
    let sumX = 0;
    let sumY = 0;
    let sumXX = 0;
    let sumYY = 0;
    let sumXY = 0;
    for (let first = pivot - 1, at = 5; first > pivot - period; first--, at += 5) {
      const x = xs[first] - originX;
      const y = ys[first] - originY;
      before[at] = sumX += x;
      before[at + 1] = sumY += y;
      before[at + 2] = sumXX += x * x;
      before[at + 3] = sumYY += y * y;
      before[at + 4] = sumXY += x * y;
    }
    sumX = sumY = sumXX = sumYY = sumXY = 0;
    for (let last = pivot, at = 5 * (period - 1); last < end; last++, at -= 5) {
      const x = xs[last] - originX;
      const y = ys[last] - originY;
      sumX += x;
      sumY += y;
      sumXX += x * x;
      sumYY += y * y;
      sumXY += x * y;
      const totalX = before[at] + sumX;
      const totalY = before[at + 1] + sumY;
      const sxx = before[at + 2] + sumXX - totalX * totalX * weight;
      const syy = before[at + 3] + sumYY - totalY * totalY * weight;
      const sxy = before[at + 4] + sumXY - totalX * totalY * weight;
      results[last] = sxy / (asCorrelation ? Math.sqrt(sxx * syy) : period - 1);
    }
  }
  return results;
}

/** The least-squares line against the bar's number: its `slope` Sxy / Sxx, its `rSquared`, and the newest `residual`. */
export function rollingRegression(values: Float64Array, period: number, allocate: Allocate) {
  const slope = columnWithWarmUp(period - 1, values.length, allocate);
  const rSquared = columnWithWarmUp(period - 1, values.length, allocate);
  const residual = columnWithWarmUp(period - 1, values.length, allocate);
  const weight = 1 / period;
  const halfSpan = (period - 1) / 2;
  const inverseSxx = 12 / (period * (period * period - 1));
  const before = new Float64Array(3 * period);
  for (let pivot = period - 1; pivot < values.length; pivot += period) {
    const end = Math.min(pivot + period, values.length);
    const origin = values[pivot];
    let sumY = 0;
    let sumYY = 0;
    let sumXY = 0;
    for (let count = 1; count < period; count++) {
      const y = values[pivot - count] - origin;
      before[3 * count] = sumY += y;
      before[3 * count + 1] = sumYY += y * y;
      before[3 * count + 2] = sumXY -= count * y;
    }
    sumY = sumYY = sumXY = 0;
    for (let last = pivot, at = 3 * (period - 1); last < end; last++, at -= 3) {
      const x = last - pivot;
      const y = values[last] - origin;
      sumY += y;
      sumYY += y * y;
      sumXY += x * y;
      const totalY = before[at] + sumY;
      const sxy = before[at + 2] + sumXY - (x - halfSpan) * totalY;
      const rise = sxy * inverseSxx;
      slope[last] = rise;
      rSquared[last] = (rise * sxy) / (before[at + 1] + sumYY - totalY * totalY * weight);
      residual[last] = y - totalY * weight - rise * halfSpan;
    }
  }
  return { slope, rSquared, residual };
}

/** Bars since the condition last held: 0 where it holds. Unknown until then, and again from a bar where it is unknown. */
export function barsSince(condition: Float64Array): Float64Array {
  const counts = new Float64Array(condition.length);
  for (let i = 0, count = NaN; i < counts.length; i++) {
    count = condition[i] === 1 ? 0 : count + 1 + condition[i];
    counts[i] = count;
  }
  return counts;
}
