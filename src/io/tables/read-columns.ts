import { InputError } from '../../core/input-error.ts';
import { once } from '../../core/lazy.ts';
import type { StyleOptions } from '../../market/read-options.ts';
import { type ColumnReader, NumberReader } from './column-readers.ts';
import { findDateOrder, findDecimalMark } from './file-style.ts';
import { TextRow } from './formats/text-row.ts';
import { checkLimit } from './limits.ts';
import { isMissing } from './numbers.ts';
import { cellsOf, cellText, type DecimalMark, isBlank, placeOf, type Row, type RowView, type Sheet } from './sheet.ts';
import { TimeReader } from './time-readers.ts';

/** The rows beneath a header. */
export interface Body {
  readonly sheet: Sheet;
  readonly header: Row;
  readonly start: number;
}

export function checkBodySize({ sheet }: Body, columnCount: number): void {
  checkLimit('cells', sheet.maxRows * columnCount, placeOf(sheet));
}

function settleStyle({ sheet, start }: Body, readers: readonly ColumnReader[], options: StyleOptions): DecimalMark {
  const columnsOf = (some: readonly ColumnReader[]) => some.map(({ column }) => column);
  const numbers = readers.filter((reader) => reader instanceof NumberReader);
  const decimal = options.decimal ?? findDecimalMark(sheet, start, columnsOf(numbers));
  for (const reader of numbers) reader.decimal = decimal;
  const times = readers.filter((reader) => reader instanceof TimeReader);
  const dateOrder = once(() => options.dateOrder ?? findDateOrder(sheet, start, columnsOf(times)));
  for (const reader of times) reader.findOrder = dateOrder;
  return decimal;
}

/** An empty row, a comment, a Markdown fence, or the header again, as where files were pasted together. */
function holdsNoData(row: RowView, header: Row): boolean {
  const first = row.at(0) ?? '';
  if (typeof first !== 'string') return false;
  if (first.startsWith('```') || (first.startsWith('#') && !isMissing(first))) return true;
  if (isBlank(first) && cellsOf(row).every(isBlank)) return true;
  return header.every((cell, column) => cellText(cell) === cellText(row.at(column)));
}

/** An unquoted 1,234 in a comma-separated file would push every later cell into the wrong column. */
function checkWidth({ sheet, header }: Body, row: RowView, index: number): void {
  if (!sheet.delimiter || cellsOf(row).slice(header.length).every(isBlank)) return;
  throw new InputError(
    `${placeOf(sheet, index)}: ${row.length} cells, where the header has ${header.length}. ` +
      `Put quotes around any cell that holds ${JSON.stringify(sheet.delimiter)}, or name the extra column.`,
  );
}

/**
 * Feeds each reader its column, with one decimal mark and one date order for the whole file. Gives the sheet's row for
 * each position in the columns, and whether the file stops in the middle of its last row.
 */
export function readColumns(body: Body, readers: readonly ColumnReader[], options: StyleOptions) {
  const { sheet, header, start } = body;
  const decimal = settleStyle(body, readers, options);
  // Apart, so that V8 sees one kind of reader in the busiest loop.
  const numbers = readers.filter((reader) => reader instanceof NumberReader);
  const others = readers.filter((reader) => !(reader instanceof NumberReader));
  const allIndexes = new Int32Array(sheet.maxRows);
  let count = 0;
  let width = 0;
  let isNarrower = false;
  const readRow = (row: RowView, index: number) => {
    const isSurelyData = row instanceof TextRow && row.opensWithDigit();
    if (!isSurelyData && holdsNoData(row, header)) return;
    if (row.length > header.length) checkWidth(body, row, index);
    for (let i = 0; i < numbers.length; i++) numbers[i].read(row, count, index);
    for (let i = 0; i < others.length; i++) others[i].read(row, count, index);
    allIndexes[count++] = index;
    isNarrower = row.length < Math.min(width, header.length);
    width = row.length;
  };
  sheet.scan(start, readRow, decimal);
  const indexes = allIndexes.subarray(0, count);
  for (const reader of readers) reader.finish(indexes);
  return { indexes, isCutShort: isNarrower && sheet.endsMidLine === true };
}
