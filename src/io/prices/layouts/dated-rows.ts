import type { ReadOptions } from '../../../market/read-options.ts';
import { findDecimalMark } from '../../tables/file-style.ts';
import { isNumberLike, parseNumber } from '../../tables/numbers.ts';
import { isBlank, type Row, type Sheet } from '../../tables/sheet.ts';
import { isTimeLike } from '../../tables/stamps.ts';
import { namesDate, priceHeaders } from './price-headers.ts';

/** A table known by its cells rather than its header. */
export interface DatedRows {
  readonly sheet: Sheet;
  readonly start: number;
  /** The column of dates. */
  readonly date: number;
  /** The first of its rows. */
  readonly rows: readonly Row[];
  /** The other columns that hold numbers in those rows. */
  readonly numeric: readonly number[];
  /** The row above them that names most of those columns, or -1. */
  readonly headerIndex: number;
}

/** Dates stand under a header that says so, or first, or after a row number or a symbol. */
function findStart({ head }: Sheet): { start: number; date: number } | undefined {
  const filled = [...head.keys()].filter((index) => !head[index].every(isBlank));
  const isDated = (index: number | undefined, date: number) => index === undefined || isTimeLike(head[index][date]);
  let named: number[] = [];
  for (const [i, start] of filled.entries()) {
    const [row, next] = [head[start], head[filled[i + 1]]];
    // Asking the next row too passes over a title that opens with a date.
    const date = [...named, 0, 1].find((column) => isDated(start, column) && isDated(filled[i + 1], column));
    const holdsNumber = row.some((cell, column) => column !== date && isNumberLike(cell));
    if (date !== undefined && (holdsNumber || (row.length > 1 && row.length === next?.length && i > 0)))
      return { start, date };
    named = priceHeaders.locate(row).date ?? named;
  }
  return undefined;
}

export function findDatedRows(sheet: Sheet): DatedRows | undefined {
  const { start, date } = findStart(sheet) ?? {};
  if (start === undefined || date === undefined) return undefined;
  const rows = sheet.head.slice(start).filter((row) => isTimeLike(row[date]));
  const widest = rows.reduce((a, b) => (b.length > a.length ? b : a));
  // A column just before the dates is a row number.
  const mayHoldPrices = (column: number) => column !== date && !(column === 0 && date === 1 && isRowNumber(rows));
  const numeric = [...widest.keys()].filter(
    (column) => mayHoldPrices(column) && rows.some((row) => isNumberLike(row[column])),
  );
  if (numeric.length === 0) return undefined;
  const namesNumbers = (row: Row) =>
    !isTimeLike(row[date]) &&
    priceHeaders.match(row[date])?.field !== 'currency' &&
    numeric.filter((column) => /[\p{L}\d]/u.test(String(row[column] ?? ''))).length > numeric.length / 2;
  const above = sheet.head.slice(0, start);
  const namingDates = above.findLastIndex((row) => namesNumbers(row) && namesDate(row[date]));
  const headerIndex = namingDates < 0 ? above.findLastIndex(namesNumbers) : namingDates;
  return { sheet, start, date, rows, numeric, headerIndex };
}

const isRowNumber = (rows: readonly Row[]) => rows.every(([first]) => /^\d+$/.test(String(first)));

export function sampleColumns(
  { sheet, start, rows }: DatedRows,
  columns: readonly number[],
  options: ReadOptions,
): number[][] {
  const decimal = options.decimal ?? findDecimalMark(sheet, start, columns);
  return columns.map((column) => rows.map((row) => parseNumber(row[column], decimal)));
}

/** On nearly every row that has them, `middle` lies between `low` and `high`. */
export function liesBetween(low: readonly number[], middle: readonly number[], high: readonly number[]): boolean {
  const inside = middle.filter((value, i) => low[i] <= value && value <= high[i]).length;
  return inside > 0 && inside >= 0.9 * middle.filter((value) => !Number.isNaN(value)).length;
}
