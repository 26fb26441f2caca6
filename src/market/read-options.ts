import * as z from 'zod';
import { valueColumns } from './rows.ts';
import { isTimeZone } from './zones.ts';

export const priceFields = ['date', 'time', 'symbol', ...valueColumns, 'currency'] as const;

export type PriceField = (typeof priceFields)[number];

/** What settles a file that could be read in more than one way. Left out, each is worked out from the file. */
export const readOptionsSchema = z.strictObject({
  dateOrder: z
    .enum(['dmy', 'mdy', 'ymd'])
    .optional()
    .describe('The order of day, month and year in dates such as 01/02/03. Default: from the file'),
  decimal: z
    .enum(['point', 'comma'])
    .optional()
    .describe('The decimal mark: point for 1,234.5 or comma for 1.234,5. Default: from the file'),
  columns: z
    .partialRecord(z.enum(priceFields), z.string().min(1))
    .optional()
    .describe('The header of each column that is not recognised, such as { close: "Settle" }'),
  sheet: z.string().min(1).optional().describe('The one sheet of a workbook to read. Default: all that hold prices'),
  timeZone: z
    .string()
    .refine(isTimeZone, 'not a time zone. Use a name such as America/New_York.')
    .optional()
    .describe("The exchange's time zone, for files stamped with epochs or UTC. Default: from the file"),
});

export type ReadOptions = z.input<typeof readOptionsSchema>;
