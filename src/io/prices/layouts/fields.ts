import type { DataWarning, PriceHistory } from '../../../market/market.ts';
import type { PriceField } from '../../../market/read-options.ts';
import { valueColumns } from '../../../market/rows.ts';

/** What an adjusted close can be worked out from. A bare `factor` may be anything, so it is kept apart. */
export const adjustmentColumns = ['adjFactor', 'dividendFactor', 'factor', 'totalReturn'] as const;
export const numberColumns = [...valueColumns, ...adjustmentColumns] as const;

export type AdjustmentColumn = (typeof adjustmentColumns)[number];
export type NumberColumn = (typeof numberColumns)[number];

/** An `id` lasts for a security's life, while a `code` such as an ISIN may be replaced at a split. */
export type Field = PriceField | AdjustmentColumn | 'code' | 'series';

export interface SecurityId {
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
