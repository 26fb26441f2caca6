import { InputError } from '../../core/input-error.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { checkLimit } from './limits.ts';

export type DecimalMark = NonNullable<ReadOptions['decimal']>;

/** A Date stands for the time as written, read as if it were UTC. */
export type Cell = string | number | Date | null | undefined;
export type Row = readonly Cell[];
/** A row that lasts only as long as the visit to it. */
export interface RowView extends Pick<Row, 'at' | 'length'> {
  /** In a text file, the value of each cell that is bare digits with a decimal mark. NaN for any other. */
  readonly numbers?: Float64Array;
}

/** Rows of cells from any kind of file, before anything is known of their meaning. */
export interface Sheet {
  readonly fileName: string;
  /** The tab's name, in a workbook. */
  readonly tab?: string;
  /** The first rows, among which the header must stand. */
  readonly head: readonly Row[];
  /** No fewer than the rows that `scan` visits. */
  readonly maxRows: number;
  /** What divides the cells, in a text file. */
  readonly delimiter?: string;
  /** The format leaves no room for a decimal comma, so 1.234 needs no further proof. */
  readonly favoursPoint?: boolean;
  /** The text stops without a line end, as it does when a download breaks off. */
  readonly endsMidLine?: boolean;
  readonly symbol?: string;
  readonly timeZone?: string;
  readonly currency?: string;
  /** Visits the rows from `start` until `visit` returns true. Text is parsed afresh, so its cells never pile up. */
  scan(start: number, visit: (row: RowView, index: number) => unknown, decimal?: DecimalMark): void;
}

export const HEAD_ROWS = 200;

export function cellsOf(row: RowView): Row {
  const cells: Cell[] = [];
  for (let column = 0; column < row.length; column++) cells.push(row.at(column));
  return cells;
}

/** A sheet whose rows are made as they are asked for. */
export function sheetOf(fileName: string, rowCount: number, rowAt: (index: number) => Row): Sheet {
  return {
    fileName,
    head: Array.from({ length: Math.min(HEAD_ROWS, rowCount) }, (_, index) => rowAt(index)),
    maxRows: rowCount,
    scan(start, visit) {
      for (let i = start; i < rowCount; i++) if (visit(rowAt(i), i)) return;
    },
  };
}

export function sheetOfRows(fileName: string, rows: readonly Row[]): Sheet {
  checkLimit('rows', rows.length, fileName);
  return sheetOf(fileName, rows.length, (index) => rows[index]);
}

/** A value from JSON, Parquet or a workbook. */
export function toCell(value: unknown): Cell {
  if (typeof value === 'string' || typeof value === 'number' || value instanceof Date) return value;
  if (typeof value === 'bigint') return Number(value);
  return typeof value === 'boolean' ? String(value) : null;
}

export function cellText(cell: Cell): string {
  return cell instanceof Date ? (cell.toJSON() ?? '') : String(cell ?? '').trim();
}

/** A name as it was meant: without a spreadsheet's guards, full-width letters or characters that cannot be seen. */
export function nameIn(cell: Cell): string {
  const text = cellText(cell).replace(/^="(.*)"$|^'(?=\d)/, '$1');
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Cc}/gu, ' ')
    .trim();
}

export const isBlank = (cell: Cell): boolean => cellText(cell) === '';

/** A cell as a message shows it: short, and with nothing that a terminal would act on. */
export function quote(cell: Cell): string {
  const text = cellText(cell).replace(/\p{Cc}/gu, ' ');
  return `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;
}

export function placeOf({ fileName, tab }: Pick<Sheet, 'fileName' | 'tab'>, rowIndex?: number): string {
  const line = rowIndex === undefined ? '' : `, line ${rowIndex + 1}`;
  return `${fileName}${tab ? `, sheet ${quote(tab)}` : ''}${line}`;
}

/** Bytes of another encoding decode to U+FFFD, which would hide a column or change a name. */
export function checkEncoding(sheet: Sheet, cells: Row, rowIndex: number): void {
  const garbled = cells.find((cell) => typeof cell === 'string' && /[\uFFFD\0]/.test(cell));
  if (garbled === undefined) return;
  throw new InputError(
    `${placeOf(sheet, rowIndex)}: ${quote(garbled)} is not UTF-8 text, or not in the encoding that was set. ` +
      'Name the right one, such as `data.encoding: windows-1252` or `data.encoding: gbk`, or save the file as CSV UTF-8.',
  );
}
