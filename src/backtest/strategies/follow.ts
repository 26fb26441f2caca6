import * as z from 'zod';
import { BUY, SELL } from '../../forecast/signals.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { LONG, SHORT } from '../types.ts';
import { defineStrategy } from './definition.ts';

const schema = z.strictObject({
  kind: z.literal('follow').describe('Buy opens a slot, sell closes it, and hold changes nothing.'),
  short: z.boolean().default(false).describe('Sell also opens a short slot, which buy reverses.'),
  startInvested: z.boolean().default(false).describe('On the first day, buy every stock that has no sell signal.'),
});

function buyTheUncalled(desk: OrderManager): void {
  const { signal, stock } = desk.signals;
  const called = new Set(stock.subarray(desk.firstRow, desk.endRow).filter((_, i) => signal[desk.firstRow + i] !== 0));
  for (const { stock: other, isListed } of desk.tape.tickers) {
    if (isListed && !called.has(other)) desk.hold(other, LONG, -1);
  }
}

export const follow = defineStrategy(schema, ({ short, startInvested }, { day, stock, signal }) => (desk) => {
  if (startInvested && desk.tape.day === day[0] && desk.account.positions.size === 0) buyTheUncalled(desk);
  const { firstRow, endRow } = desk;
  for (let row = firstRow; row < endRow; row++) {
    const call = signal[row];
    if (call === BUY) desk.hold(stock[row], LONG, row);
    else if (call === SELL && short) desk.hold(stock[row], SHORT, row);
    else if (call === SELL) desk.close(stock[row]);
  }
});
