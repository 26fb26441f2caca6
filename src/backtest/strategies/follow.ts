import * as z from 'zod';
import { BUY, SELL } from '../../forecast/signals.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { limitsSchema } from '../portfolio/limits.ts';
import { LONG, SHORT } from '../types.ts';
import { defineStrategy } from './definition.ts';

const schema = z.strictObject({
  kind: z.literal('follow').describe('Buy opens a slot, sell closes it, and hold changes nothing.'),
  short: z.boolean().default(false).describe('Sell also opens a short slot, which buy reverses.'),
  startInvested: z.boolean().default(false).describe('On the first day, buy every stock that has no sell signal.'),
  ...limitsSchema.shape,
});

function buyUnsignalled(manager: OrderManager): void {
  const { signal, stock } = manager.signals;
  const signalled = new Set(
    stock.subarray(manager.firstRow, manager.endRow).filter((_, i) => signal[manager.firstRow + i] !== 0),
  );
  for (const { stock: other, isListed } of manager.feed.instruments) {
    if (isListed && !signalled.has(other)) manager.hold(other, LONG, -1);
  }
}

export const follow = defineStrategy(schema, ({ short, startInvested }, { day, stock, signal }) => (manager) => {
  if (startInvested && manager.feed.day === day[0] && manager.account.positions.size === 0) buyUnsignalled(manager);
  const { firstRow, endRow, hasWaitingOrders } = manager;
  const { sides } = manager.account;
  const lift = short ? 0 : 1;
  for (let row = firstRow; row < endRow; row++) {
    // Most signals ask for what is already so. Arithmetic finds those, since a branch on a signal cannot be predicted.
    const wanted = (signal[row] + lift) >> lift;
    const isMet = ((wanted ^ sides[stock[row]]) & -(signal[row] & 1)) === 0;
    if (isMet && !(hasWaitingOrders && manager.hasWaitingOrder(stock[row]))) continue;
    if (signal[row] === BUY) manager.hold(stock[row], LONG, row);
    else if (signal[row] === SELL && short) manager.hold(stock[row], SHORT, row);
    else if (signal[row] === SELL) manager.close(stock[row]);
  }
});
