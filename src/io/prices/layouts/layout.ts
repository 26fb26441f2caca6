import { InputError } from '../../../core/input-error.ts';
import type { DataWarning, PriceHistory } from '../../../market/market.ts';
import type { PriceField, ReadOptions } from '../../../market/read-options.ts';
import { valueColumns } from '../../../market/rows.ts';
import { headerKey } from '../../tables/headers.ts';
import type { Body } from '../../tables/read-columns.ts';
import { isBlank, type Row } from '../../tables/sheet.ts';

/** What an adjusted close can be worked out from. A bare `factor` may be anything, so it is kept apart. */
export const adjustmentColumns = ['adjFactor', 'dividendFactor', 'factor', 'totalReturn'] as const;
export const numberColumns = [...valueColumns, ...adjustmentColumns] as const;

type AdjustmentColumn = (typeof adjustmentColumns)[number];
export type NumberColumn = (typeof numberColumns)[number];

/** An `id` lasts for a security's life, while a `code` such as an ISIN may be replaced at a split. */
export type Field = PriceField | AdjustmentColumn | 'code' | 'series';

interface SecurityId {
  readonly value: string;
  readonly isPermanent: boolean;
}

/** A history with the columns that can be used only once all its files are joined. */
export interface ReadHistory extends PriceHistory, Readonly<Partial<Record<AdjustmentColumn, Float64Array>>> {
  readonly securityId?: SecurityId;
}

export interface PriceReading<History extends PriceHistory = PriceHistory> {
  readonly histories: History[];
  readonly warnings: DataWarning[];
}

export type Columns = Partial<Record<Field, number>>;

/** The columns of one symbol or, with a column of symbols, of many. */
export interface SymbolColumns {
  readonly symbol?: string;
  readonly columns: Columns;
}

/** Where the prices stand in a sheet. */
export interface Layout extends Body {
  readonly series: readonly SymbolColumns[];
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
