import { ROUNDING } from '../types.ts';

/** Weights that rise with one level: each is offset + level × slope, kept between 0 and its cap. No slope is negative. */
export interface Ramps {
  readonly offset: Float64Array;
  readonly slope: Float64Array;
  readonly cap: Float64Array;
}

/** What the weights of one side of a portfolio must keep to. */
export interface Budget {
  readonly total: number;
  readonly maxWeight: number;
  readonly maxSectorWeight: number;
  /** The positions of each sector's weights. */
  readonly sectors: readonly Int32Array[];
}

export const UNCAPPED: Budget = { total: 1, maxWeight: Infinity, maxSectorWeight: Infinity, sectors: [] };

/** Kept between calls, since allocating it took longer than filling it. */
let scratch = new Int32Array();

/**
 * Sets the members' weights, or all of them, at the level where they sum to `total`, or as near as they can. This is Bitran and Hax's
 * method: solve without bounds, fix those on the side that is passed by more, and repeat. It takes a few passes.
 */
function fill(weights: Float64Array, { offset, slope, cap }: Ramps, total: number, members?: Int32Array): void {
  const { length } = members ?? weights;
  if (scratch.length < length) scratch = new Int32Array(length);
  const free = scratch;
  let count = 0;
  let left = total;
  for (let m = 0; m < length; m++) {
    const i = members ? members[m] : m;
    weights[i] = Math.min(cap[i], Math.max(0, offset[i]));
    if (slope[i] > 0) free[count++] = i;
    else left -= weights[i];
  }
  for (let before = 0; count > 0 && count !== before; ) {
    let offsets = 0;
    let slopes = 0;
    let excess = 0;
    for (let m = 0; m < count; m++) {
      offsets += offset[free[m]];
      slopes += slope[free[m]];
    }
    const level = (left - offsets) / slopes;
    for (let m = 0; m < count; m++) {
      const i = free[m];
      const unbounded = offset[i] + level * slope[i];
      weights[i] = Math.max(0, Math.min(cap[i], unbounded));
      excess += weights[i] - unbounded;
    }
    before = count;
    count = 0;
    for (let m = 0; m < before; m++) {
      const i = free[m];
      if (weights[i] === (excess > 0 ? 0 : cap[i])) left -= weights[i];
      else free[count++] = i;
    }
  }
}

/** The weights at the level where they sum to the total. A sector stops rising at its cap. What fits nowhere is left out. */
export function allocate(ramps: Ramps, { total, maxSectorWeight, sectors }: Budget): Float64Array {
  const weights = new Float64Array(ramps.cap.length);
  const isBinding = maxSectorWeight < total;
  if (isBinding) for (const members of sectors) fill(weights, ramps, maxSectorWeight * (1 - ROUNDING), members);
  fill(weights, isBinding ? { ...ramps, cap: weights.slice() } : ramps, total);
  return weights;
}

/** Weights in proportion to `shares`. What a cap cuts goes to the other stocks. */
export function inProportion(shares: Float64Array, budget: Budget): Float64Array {
  const offset = new Float64Array(shares.length);
  return allocate({ offset, slope: shares, cap: offset.slice().fill(budget.maxWeight) }, budget);
}
