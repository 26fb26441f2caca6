import { concatenated } from '../../core/numeric/arrays.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { BASIS_POINT, MIN_COST_BPS } from '../engine/options.ts';
import { allocate, type Budget } from './allocate.ts';

/** A change below this fraction of the total comes from arithmetic. */
const MIN_CHANGE = 1e-9;

/** The best no-trade band grows with the cube root of the cost (Janeček and Shreve, 2004). */
export const bandAtCost = (band: number, cost: number) => band * Math.cbrt(cost / (MIN_COST_BPS * BASIS_POINT));

/** The weights if each moved only to the edge of its band, all bands being scaled together until the total is right. */
function toEdges(aim: Float64Array, held: Float64Array, bands: Float64Array, budget: Budget): Float64Array {
  const count = aim.length;
  const typical = mean(aim.filter((weight) => weight > 0));
  // A small position matters less, so its band is wider for its size.
  const ratios = aim.map((weight, i) => 1 + (weight > 0 ? bands[i] * Math.sqrt(typical / weight) : 0));
  const kept = held.map((weight) => Math.min(weight, budget.maxWeight));
  // A weight is the sum of two ramps: what is kept under the upper edge, and what is bought to reach the lower.
  const ramps = {
    offset: concatenated([new Float64Array(count), kept.map((weight) => -weight)]),
    slope: concatenated([aim.map((weight, i) => weight * ratios[i]), aim.map((weight, i) => weight / ratios[i])]),
    cap: concatenated([kept, kept.map((weight) => budget.maxWeight - weight)]),
  };
  const sectors = budget.sectors.map((members) => Int32Array.of(...members, ...members.map((i) => i + count)));
  const parts = allocate(ramps, { ...budget, sectors });
  return aim.map((_, i) => parts[i] + parts[i + count]);
}

/**
 * Leaves each held weight that is within its band of the aim, as far as the caps and the total allow. The stocks that must
 * trade share the rest in proportion to their aims, which makes fewer orders than stopping at the edge would.
 */
export function outsideBands(aim: Float64Array, held: Float64Array, bands: Float64Array, budget: Budget): Float64Array {
  if (bands.every((band) => band === 0)) return aim;
  const edges = toEdges(aim, held, bands, budget);
  const stays = (i: number) => Math.abs(edges[i] - held[i]) <= MIN_CHANGE * budget.total;
  const ramps = {
    offset: held.map((weight, i) => (stays(i) ? Math.min(weight, edges[i]) : 0)),
    slope: aim.map((weight, i) => (stays(i) ? 0 : weight)),
    cap: aim.slice().fill(budget.maxWeight),
  };
  return allocate(ramps, budget);
}
