import * as z from 'zod';
import { valueColumns } from './rows.ts';
import { isTimeZone } from './zones.ts';

const priceFields = ['date', 'time', 'symbol', 'id', ...valueColumns, 'adjFactor', 'currency'] as const;

export type PriceField = (typeof priceFields)[number];

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** What settles a file that could be read in more than one way. Left out, each is worked out from the file. */
const fileOptionsSchema = z.strictObject({
  dateOrder: z
    .enum(['dmy', 'mdy', 'ymd'])
    .optional()
    .describe('The order of day, month and year in dates such as 01/02/03. Default: from the file'),
  decimal: z
    .enum(['point', 'comma'])
    .optional()
    .describe('The decimal mark: point for 1,234.5 or comma for 1.234,5. Default: from the file'),
  encoding: z
    .string()
    .refine(isEncoding, 'not an encoding. Use a name such as windows-1252, gbk, big5, shift_jis or euc-kr.')
    .optional()
    .describe('The encoding of text files that have no byte-order mark, such as gbk or windows-1252. Default: UTF-8'),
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

export const readOptionsSchema = fileOptionsSchema.extend({
  files: z
    .record(z.string(), fileOptionsSchema)
    .optional()
    .describe(
      'The options above for single files, by name or by the end of the path: { "SAP.csv": { decimal: comma } }',
    ),
});

export type ReadOptions = z.input<typeof readOptionsSchema>;

/** The options that hold for any table, whatever it lists. */
export type StyleOptions = Pick<ReadOptions, 'dateOrder' | 'decimal' | 'encoding'>;

export const styleOf = ({ dateOrder, decimal, encoding }: StyleOptions): StyleOptions => ({
  dateOrder,
  decimal,
  encoding,
});

/** Those of a study's options that say how its price files are read. */
export function readOptionsIn(options: ReadOptions): ReadOptions {
  const { columns, sheet, timeZone, files } = options;
  return { ...styleOf(options), columns, sheet, timeZone, files };
}

/** How one file is read: its own options, over those for all. Of several that match, the longest path wins. */
export function optionsForFile(path: string, { files = {}, ...forAll }: ReadOptions): ReadOptions {
  const own = Object.keys(files)
    .filter((ending) => `/${path.replaceAll('\\', '/')}`.endsWith(`/${ending}`))
    .sort((a, b) => a.length - b.length);
  return Object.assign(forAll, ...own.map((ending) => files[ending]));
}
