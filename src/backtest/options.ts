import * as z from 'zod';
import { brokerSchema } from './engine/options.ts';
import { strategySchema } from './strategies/registry.ts';

const { cash, ...rest } = brokerSchema.shape;

/** The `trading:` section of a study. */
export const tradingSchema = z.strictObject({
  cash,
  strategy: strategySchema.prefault({ kind: 'follow' }).describe('How signals become orders.'),
  ...rest,
});

export type TradingOptions = z.input<typeof tradingSchema>;
export type Trading = z.output<typeof tradingSchema>;
