import * as z from 'zod';
import { sizingSchema } from './sizing.ts';
import { stopsSchema } from './stops.ts';
import { strategySchema } from './strategies/registry.ts';

/** The `trading:` section of a study. */
export const tradingSchema = z.strictObject({
  cash: z.number().positive().max(1e15).default(100_000).describe('Cash at the start.'),
  strategy: strategySchema.prefault({ kind: 'follow' }).describe('How signals become orders.'),
  sizing: sizingSchema.prefault({}).describe('How much a new position gets.'),
  stops: stopsSchema.prefault({}).describe('Exits that wait for no signal.'),
  fill: z
    .enum(['next-open', 'next-close', 'same-close'])
    .default('next-open')
    .describe('When orders fill. Prices without opens use the next close. No trader can get same-close fills.'),
  wholeShares: z.boolean().default(false).describe('Order whole shares, counted at quoted prices.'),
  costBps: z.number().min(0).max(5000).default(10).describe('Cost of each side, in basis points of its value.'),
  spreadBps: z.number().min(0).max(5000).default(0).describe('A bid-ask spread on top. Each side pays half.'),
  commission: z.number().min(0).default(0).describe('A fixed fee on top, for each fill.'),
  borrowRate: z.number().min(0).max(10).default(0.01).describe('Yearly fee on the value of short positions.'),
  marginRate: z.number().min(0).max(10).default(0.06).describe('Yearly interest on borrowed cash.'),
  maxLeverage: z
    .number()
    .positive()
    .default(1)
    .describe('New positions never take longs plus shorts past this multiple of equity.'),
  maintenanceMargin: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('All is closed when equity falls below this share of positions. Default: min(0.25, 0.5 / maxLeverage).'),
  maxVolumeShare: z
    .number()
    .positive()
    .max(1)
    .optional()
    .describe("The most of a bar's volume to trade; the rest of the order waits. Default: no cap."),
  delistAfter: z
    .int()
    .min(1)
    .default(10)
    .describe('A stock that misses this many bars in a row, and a week, is sold at its last close.'),
  delistingPrices: z
    .record(z.string(), z.number().positive())
    .default({})
    .describe("By symbol, the quoted price that holders were paid at the stock's last bar."),
  benchmark: z.string().min(1).optional().describe('An index to compare with: a symbol, or a price file.'),
  riskFreeRate: z
    .number()
    .min(-1)
    .max(1)
    .default(0)
    .describe('Yearly rate that idle cash earns. Sharpe, Sortino and alpha count only what is earned beyond it.'),
});

export type TradingOptions = z.input<typeof tradingSchema>;
export type Trading = z.output<typeof tradingSchema>;

export const BASIS_POINT = 1e-4;

/** The share of a fill's value that it costs, the fixed commission aside. */
export function costRate({ costBps, spreadBps }: Trading): number {
  return (costBps + spreadBps / 2) * BASIS_POINT;
}
