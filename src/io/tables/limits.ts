import { InputError } from '../../core/input-error.ts';

const MEGABYTE = 1_000_000;

/** Sizes are counted unpacked. Text, JSON and workbooks stop short of what one string or the heap can hold. */
const LIMITS = {
  text: { most: 500 * MEGABYTE, unit: 'bytes' },
  json: { most: 200 * MEGABYTE, unit: 'bytes of JSON' },
  workbook: { most: 300 * MEGABYTE, unit: 'bytes of workbook' },
  heldCells: { most: 50_000_000, unit: 'cells in a workbook or JSON' },
  parquet: { most: 2000 * MEGABYTE, unit: 'bytes of Parquet' },
  unpackedParquet: { most: 4000 * MEGABYTE, unit: 'bytes of unpacked Parquet' },
  rows: { most: 60_000_000, unit: 'rows' },
  columns: { most: 100_000, unit: 'columns' },
  cells: { most: 500_000_000, unit: 'cells' },
  symbols: { most: 50_000, unit: 'symbols' },
  files: { most: 50_000, unit: 'files' },
  bars: { most: 200_000_000, unit: 'bars' },
} as const;

export type Limit = keyof typeof LIMITS;

export const limitOf = (limit: Limit): number => LIMITS[limit].most;

export function checkLimit(limit: Limit, count: number, source: string): void {
  const { most, unit } = LIMITS[limit];
  if (count <= most) return;
  throw new InputError(
    `${source}: past the limit of ${most.toLocaleString('en')} ${unit}. Split it into smaller parts, or leave some out.`,
  );
}

export const sizeLimitFor = (fileName: string): Limit => (/\.(parquet|pq)$/i.test(fileName) ? 'parquet' : 'text');
