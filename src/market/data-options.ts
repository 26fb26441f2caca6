import * as z from 'zod';
import { exchangeTimeZones } from './exchanges.ts';
import { readOptionsSchema } from './read-options.ts';

const date = z.iso.date('not a date. Write it as year-month-day, like 2012-01-31.');
const path = z.string().min(1);

/** How prices that have been read become a market. */
export const marketSchema = z.strictObject({
  adjust: z
    .boolean()
    .default(true)
    .describe('Use adjusted closes, where the prices have them, so that dividends count'),
  // Left out unless given, so that the stored trials of a study that never names it are still found.
  inferSplits: z
    .boolean()
    .optional()
    .describe('Mend jumps that look like an unlisted split or a change of unit. Default: true'),
  from: date.optional().describe('The first date to use. Default: the first there is'),
  to: date.optional().describe('The last date to use. Default: the last there is'),
  exchanges: z
    .record(z.string(), z.enum(exchangeTimeZones))
    .default({})
    .describe('The time zone of each stock or series whose ticker does not tell it, such as { NIKKEI: "Asia/Tokyo" }'),
});

export const downloadSchema = z.strictObject({
  source: z.enum(['yahoo', 'tiingo']).default('yahoo').describe('The service that tickers are downloaded from'),
  offline: z.boolean().default(false).describe('Take tickers from the cache, and download nothing'),
});

/** The `data` section of a study. */
export const dataSchema = z.strictObject({
  ...readOptionsSchema.shape,
  ...marketSchema.shape,
  series: z.array(path).default([]).describe('Files, folders or tickers of other markets, as inputs to every stock'),
  sectors: path.optional().describe('A table of symbols and their sectors'),
  ownColumns: z.array(path).default([]).describe('Tables of your own figures, by date of publication and symbol'),
  membership: path.optional().describe('A table of when each stock joined and left the universe'),
  ...downloadSchema.shape,
});

export type DataOptions = z.input<typeof dataSchema>;
