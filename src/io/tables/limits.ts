import { InputError } from '../../core/input-error.ts';

const MEGABYTE = 1_000_000;

/** Sizes are counted unpacked. Text, JSON and workbooks stop short of what one string or the heap can hold. */
const LIMITS = {
  text: { max: 500 * MEGABYTE, unit: 'bytes' },
  json: { max: 200 * MEGABYTE, unit: 'bytes of JSON' },
  workbook: { max: 300 * MEGABYTE, unit: 'bytes of workbook' },
  cellsInMemory: { max: 50_000_000, unit: 'cells in a workbook or JSON' },
  parquet: { max: 2000 * MEGABYTE, unit: 'bytes of Parquet' },
  unpackedParquet: { max: 4000 * MEGABYTE, unit: 'bytes of unpacked Parquet' },
  rows: { max: 60_000_000, unit: 'rows' },
  columns: { max: 100_000, unit: 'columns' },
  cells: { max: 500_000_000, unit: 'cells' },
  symbols: { max: 50_000, unit: 'symbols' },
  files: { max: 50_000, unit: 'files' },
  bars: { max: 200_000_000, unit: 'bars' },
} as const;

export type Limit = keyof typeof LIMITS;

export const limitOf = (limit: Limit): number => LIMITS[limit].max;

export function checkLimit(limit: Limit, count: number, source: string): void {
  const { max, unit } = LIMITS[limit];
  if (count <= max) return;
  throw new InputError(
    `${source}: past the limit of ${max.toLocaleString('en')} ${unit}. Split it into smaller parts, or leave some out.`,
  );
}

export const sizeLimitFor = (fileName: string): Limit => (/\.(parquet|pq)$/i.test(fileName) ? 'parquet' : 'text');
