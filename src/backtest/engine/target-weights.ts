import { LONG, SHORT } from '../types.ts';
import type { OrderManager } from './order-manager.ts';

/** A position within this fraction of its target is left alone. */
export const TOLERANCE = 0.005;

/** Replaces the strategy's waiting orders for a stock with those that bring it to this fraction of equity. */
export function moveToWeight(manager: OrderManager, stock: number, weight: number): void {
  const side = weight > 0 ? LONG : SHORT;
  const target = Math.abs(weight) * manager.account.equity;
  const held = manager.sideOf(stock) === side ? manager.marketValue(stock) : 0;
  const { lotSize, shareValue } = manager.feed.instruments[stock];
  manager.withdraw(stock);
  if (!(target > 0)) manager.close(stock);
  else if (target - held > TOLERANCE * target) manager.spend(stock, side, target - held);
  else if (held - target > Math.max(TOLERANCE * target, (lotSize * shareValue) / 2))
    manager.close(stock, 1 - target / held);
}

/**
 * Moves the account to a weight for each of the market's stocks; NaN leaves one as it is. The whole portfolio is
 * recorded, with a 0 for each position that is closed.
 */
export function moveToWeights(manager: OrderManager, targets: Float64Array): void {
  for (let stock = 0; stock < targets.length; stock++) {
    const isSet = !Number.isNaN(targets[stock]);
    const weight = isSet ? targets[stock] : manager.weightOf(stock);
    if (weight !== 0 || manager.sideOf(stock) !== 0) manager.weights.add(stock, weight);
    if (isSet) moveToWeight(manager, stock, weight);
  }
}
