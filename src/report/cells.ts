import {
  percent,
  price,
  signedPercent,
  significant,
  threePlaces,
  twoPlaces,
  whole,
  wholePercent,
} from '../core/format.ts';
import type { Block, Cell, Column, Estimate, Format, MaybeNumber, TableBlock, TextBlock } from './document.ts';

const FORMATS: Readonly<Record<Format, (value: MaybeNumber) => string>> = {
  whole,
  twoPlaces,
  threePlaces,
  significant,
  price,
  percent,
  wholePercent,
  signedPercent,
  money: whole,
};

export const exists = (value: unknown): value is number => Number.isFinite(value);
export const formatted = (value: MaybeNumber, format: Format = 'significant') => FORMATS[format](value);
export const isEstimate = (cell: Cell): cell is Estimate =>
  typeof cell === 'object' && cell !== null && 'estimate' in cell;

/** What a cell is sorted and searched by. */
export function plainValue(cell: Cell): string | MaybeNumber {
  if (typeof cell !== 'object' || cell === null) return cell;
  return isEstimate(cell) ? cell.estimate : cell.value;
}

/** A cell for a spreadsheet: text as it is, and a number rounded as the page shows it. */
export function savedValue(cell: Cell, format?: Format): string | MaybeNumber {
  const value = plainValue(cell);
  if (!exists(value)) return value;
  const own = typeof cell === 'object' && cell !== null && !isEstimate(cell) ? cell.format : undefined;
  return Number(
    formatted(value, own ?? format)
      .replaceAll(',', '')
      .replace('%', 'e-2'),
  );
}

/** A gain in green and a loss in red. */
export function gainOrLoss(value: MaybeNumber, format: Format = 'signedPercent'): Cell {
  if (!value) return { value, format };
  return { value, format, tone: value > 0 ? 'good' : 'bad' };
}

/** Such a column aligns right. */
export const holdsNumbers = ({ columns, rows }: Pick<TableBlock, 'columns' | 'rows'>, column: number) =>
  columns[column].format !== undefined || rows.some((row) => exists(plainValue(row[column] ?? null)));

/** A column that knows how to fill its cell from a record. */
export interface RecordColumn<Row> extends Column {
  readonly cell: (row: Row) => Cell;
}

export function tableOf<Row>(columns: readonly RecordColumn<Row>[], rows: readonly Row[]): TableBlock {
  return {
    kind: 'table',
    columns: columns.map(({ cell, ...column }) => column),
    rows: rows.map((row) => columns.map(({ cell }) => cell(row))),
  };
}

/** One block of text, or none if there is nothing to say. */
export function textBlocks(text: readonly string[], look: Pick<TextBlock, 'title' | 'tone'> = {}): Block[] {
  return text.length > 0 ? [{ kind: 'text', ...look, text }] : [];
}
