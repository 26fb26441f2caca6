import * as z from 'zod';
import { proportion } from '../core/units.ts';

const rangeSchema = z.strictObject({ from: z.number(), to: z.number(), step: z.number().optional() });

export const sweepSchema = z
  .record(z.string(), z.union([z.array(z.number()), z.number(), z.string(), rangeSchema]))
  .describe('Values to try for names in the rule: a list, { from, to, step }, or text such as "5..50:5".');

export const finalShareSchema = proportion()
  .gt(0)
  .lt(1)
  .describe('The last share of days, kept from the search to test its winner. `testFrom` overrides it.');

export const DEFAULT_FINAL_SHARE = 0.25;

export type SweepConfig = z.input<typeof sweepSchema>;
export type SweepRange = z.output<typeof rangeSchema>;
