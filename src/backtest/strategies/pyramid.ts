import * as z from 'zod';
import { shareCount } from '../../core/units.ts';
import { BUY, SELL } from '../../forecast/signals.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { limitsSchema } from '../portfolio/limits.ts';
import { LONG, SHORT, type Side } from '../types.ts';
import { defineStrategy } from './definition.ts';

const schema = z.strictObject({
  kind: z.literal('pyramid').describe('Add a unit on each repeated call, and reverse on the opposite one.'),
  unit: z
    .union([z.literal('slot'), shareCount().positive()])
    .default(100)
    .describe('The quoted shares that each call adds, or "slot" for one slot of money.'),
  short: z.boolean().default(true).describe('Sell builds a short position. Otherwise it only closes.'),
  ...limitsSchema.shape,
});

export const pyramid = defineStrategy(schema, ({ unit, short }, { stock, signal }) => {
  function addUnit(manager: OrderManager, row: number, side: Side): void {
    if (unit === 'slot') manager.spend(stock[row], side, manager.slot(stock[row], side, row));
    else manager.addShares(stock[row], side, unit);
  }
  return (manager) => {
    for (let row = manager.firstRow; row < manager.endRow; row++) {
      if (signal[row] === BUY) addUnit(manager, row, LONG);
      else if (signal[row] === SELL && short) addUnit(manager, row, SHORT);
      else if (signal[row] === SELL) manager.close(stock[row]);
    }
  };
});
