import { InputError } from '../../core/input-error.ts';
import { series } from '../../core/numeric/arrays.ts';
import type { Market } from '../../market/market.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { moveToWeight, moveToWeights, TOLERANCE } from '../engine/target-weights.ts';
import { ROUNDING } from '../types.ts';
import type { Limits } from './limits.ts';

/** Fractions of equity, with longs and shorts both counted as positive. Infinity where there is none. */
export interface Caps {
  readonly maxWeight: number;
  readonly maxSectorWeight: number;
  /** Each stock's sector, numbered from 0. */
  readonly sector: Int32Array;
}

/** Stocks with no sector count as one more sector, so that a gap in the table lifts no cap. */
export function capsOf({ stocks }: Market, { maxWeight = Infinity, maxSectorWeight = Infinity }: Limits): Caps {
  const names = [...new Set(stocks.map(({ sector }) => sector))];
  if (maxSectorWeight < Infinity && !names.some(Boolean)) {
    throw new InputError(
      'A cap on sectors needs to know the sector of each stock. Give a table of symbols and sectors as `data.sectors`.',
    );
  }
  return { maxWeight, maxSectorWeight, sector: Int32Array.from(stocks, ({ sector }) => names.indexOf(sector)) };
}

export const hasCaps = ({ maxWeight, maxSectorWeight }: Caps) => Math.min(maxWeight, maxSectorWeight) < Infinity;

/** Cuts each weight to its cap, then all of a sector's by one factor. What is cut goes to no other stock. */
export function clipped(weights: Float64Array, { maxWeight, maxSectorWeight, sector }: Caps): Float64Array {
  const capped = weights.map((weight) => Math.max(-maxWeight, Math.min(maxWeight, weight)));
  const totals: number[] = [];
  for (let i = 0; i < capped.length; i++) totals[sector[i]] = (totals[sector[i]] ?? 0) + Math.abs(capped[i]);
  return capped.map((weight, i) => {
    const total = totals[sector[i]];
    return total > maxSectorWeight ? weight * (1 - ROUNDING) * (maxSectorWeight / total) : weight;
  });
}

/** Moves to the targets, of which NaN leaves a stock as it is, after cutting them and the other positions to the caps. */
export function moveWithinCaps(manager: OrderManager, targets: Float64Array, caps: Caps): void {
  const planned = targets.map((target, stock) => (Number.isNaN(target) ? manager.plannedWeight(stock) : target));
  const cut = clipped(planned, caps).map((weight, stock) => (weight === planned[stock] ? targets[stock] : weight));
  if (!cut.every(Number.isNaN)) moveToWeights(manager, cut);
}

/** For a strategy that places orders, not weights: cuts those orders, and trims the positions that have outgrown a cap. */
export function trimToCaps(manager: OrderManager, caps: Caps): void {
  const planned = series(caps.sector.length, (stock) => manager.plannedWeight(stock));
  clipped(planned, caps).forEach((weight, stock) => {
    const slack = manager.sideOf(stock) === Math.sign(weight) ? TOLERANCE : ROUNDING;
    if (Math.abs(planned[stock]) > Math.abs(weight) * (1 + slack)) moveToWeight(manager, stock, weight);
  });
}

export const unplacedMessage = (fraction: number) =>
  `The caps leave no room for up to ${Math.ceil(100 * fraction - 1e-6)}% of equity, which stays in cash. Raise them, or add stocks.`;
