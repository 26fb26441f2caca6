import * as z from 'zod';
import { proportion } from '../../core/units.ts';
import { PERIOD_NAMES } from './schedule.ts';

const cap = () => proportion().positive().max(1).optional();

/** The options that every strategy has. */
export const limitsSchema = z.strictObject({
  rebalance: z
    .enum(PERIOD_NAMES)
    .optional()
    .describe('Trade only at the first close of each period. Default: every bar.'),
  maxWeight: cap().describe('The most of equity in one stock. A position that outgrows it is trimmed.'),
  maxSectorWeight: cap().describe('The most of equity in one sector, longs plus shorts. Needs `data.sectors`.'),
});

export type Limits = z.output<typeof limitsSchema>;
