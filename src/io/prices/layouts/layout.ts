import { InputError } from '../../../core/input-error.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import { headerKey } from '../../tables/headers.ts';
import type { Body } from '../../tables/read-columns.ts';
import { isBlank, type Row } from '../../tables/sheet.ts';
import type { Field } from './fields.ts';

export type Columns = Partial<Record<Field, number>>;

/** The columns of one symbol or, with a column of symbols, of many. */
export interface Series {
  readonly symbol?: string;
  readonly columns: Columns;
}

/** Where the prices stand in a sheet. */
export interface Layout extends Body {
  readonly series: readonly Series[];
  /** Why it may not be a table of prices after all. */
  readonly doubt?: string;
}

/** The sheet is no table of prices, which is forgiven where another in its workbook is. */
export class NoPricesError extends InputError {}

/** A price header with nothing under it, as vendors give for dates before a listing. Forgiven among other files. */
export class NoRowsError extends NoPricesError {}

/** The columns that the user named, by header or by position from 1. Undefined if this header lacks one. */
export function mappedColumns(header: Row, { columns = {} }: ReadOptions): Columns | undefined {
  const entries = Object.entries(columns).map(([field, name]) => {
    const named = header.findIndex((cell) => !isBlank(cell) && headerKey(cell) === headerKey(name));
    return [field, named < 0 && /^\d+$/.test(name) ? Number(name) - 1 : named] as const;
  });
  return entries.every(([, column]) => column >= 0 && column < header.length) ? Object.fromEntries(entries) : undefined;
}

/** The user's choices over ours, so that no column has two meanings. */
export function withMapped(found: Columns, mapped: Columns): Columns {
  const taken = Object.values(mapped);
  return { ...Object.fromEntries(Object.entries(found).filter(([, column]) => !taken.includes(column))), ...mapped };
}
