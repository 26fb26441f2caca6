import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import type { OrderManager } from '../engine/order-manager.ts';
import { limitsSchema } from '../portfolio/limits.ts';
import { LONG, SHORT, type Side } from '../types.ts';
import { defineStrategy } from './definition.ts';

const schema = z.strictObject({
  kind: z.literal('top-k').describe('Hold the stocks with the highest scores.'),
  k: z.int().min(1).default(10).describe('How many stocks to hold, on each side.'),
  maxSwaps: z.int().min(1).default(1).describe('The turnover limit: the most stocks replaced at a time, on each side.'),
  short: z.boolean().default(false).describe('Also short the k lowest, with half of the equity on each side.'),
  ...limitsSchema.shape,
});

interface SideLimits {
  /** Positions on a side. */
  readonly size: number;
  /** How many of today's rows are good enough for it. */
  readonly wanted: number;
  readonly maxSwaps: number;
}

/** Today's rows that have a score, highest first. Ties keep the order of the symbols. */
function rankRows({ firstRow, endRow, feed, signals }: OrderManager, score: Float64Array): number[] {
  const rows: number[] = [];
  for (let row = firstRow; row < endRow; row++) {
    if (feed.instruments[signals.stock[row]].isListed && !Number.isNaN(score[row])) rows.push(row);
  }
  return rows.sort((a, b) => score[b] - score[a]);
}

/** The rows to drop and to add on one side. A held stock with no score today stays. */
function planSide(
  manager: OrderManager,
  side: Side,
  bestFirst: readonly number[],
  { size, wanted, maxSwaps }: SideLimits,
) {
  const isHeld = (row: number) => manager.sideOf(manager.signals.stock[row]) === side;
  const heldCount = manager.account.positions.all().filter((position) => position.side === side).length;
  const newcomers = bestFirst.slice(0, wanted).filter((row) => !isHeld(row));
  const dropped = bestFirst.slice(wanted).filter(isHeld).slice(-maxSwaps);
  return { side, dropped, newcomers, vacancies: Math.max(0, size - heldCount + dropped.length) };
}

export const topK = defineStrategy(
  schema,
  ({ k, maxSwaps, short }, signals) => {
    const { stock, score = signals.expectedReturn } = signals;
    if (!score) throw new InputError('The top-k strategy ranks stocks by score. Add a score column to the signals.');
    return (manager) => {
      const ranked = rankRows(manager, score);
      if (ranked.length === 0) return;
      const sides = short ? 2 : 1;
      const size = Math.min(k, Math.floor(manager.feed.listedCount / sides));
      // With few scores, the two sides must not want the same stock.
      const wanted = Math.min(size, Math.floor(ranked.length / sides));
      const limits = { size, wanted, maxSwaps };
      const plans = [planSide(manager, LONG, ranked, limits)];
      if (short) plans.push(planSide(manager, SHORT, ranked.toReversed(), limits));
      const leaving = new Set(plans.flatMap(({ dropped }) => dropped));
      manager.cancelUnfilledEntries();
      for (const row of leaving) manager.close(stock[row]);
      for (const { side, newcomers, vacancies } of plans) {
        const free = newcomers.filter((row) => manager.sideOf(stock[row]) === 0 || leaving.has(row));
        for (const row of free.slice(0, vacancies)) manager.hold(stock[row], side, row, size * sides);
      }
    };
  },
  { staysInvested: true },
);
