import { InputError } from '../../core/input-error.ts';
import { currencyIn, isMissing, isNumberLike, parseNumber } from './numbers.ts';
import {
  type Cell,
  checkEncoding,
  type DecimalMark,
  nameIn,
  placeOf,
  quote,
  type RowView,
  type Sheet,
} from './sheet.ts';

/** The cells of a column that were neither empty nor readable. */
interface Unreadable {
  count: number;
  /** The first of them, and its row in the sheet. */
  readonly cell: Cell;
  readonly index: number;
}

/** Takes a column's cells one by one, and keeps each at position `at`. What is empty or unreadable is NaN. */
export abstract class ColumnReader {
  readonly sheet: Sheet;
  readonly column: number;
  unreadable?: Unreadable;

  constructor(sheet: Sheet, column: number) {
    this.sheet = sheet;
    this.column = column;
  }

  abstract read(row: RowView, at: number, index: number): void;

  /** Called after the last row, with the sheet's row for each position. */
  finish(_indexes: Int32Array): void {}

  /** The cell's value where a text file's row has already worked it out. Otherwise NaN. */
  protected digitsIn(row: RowView): number {
    return row.numbers !== undefined && this.column < row.length ? row.numbers[this.column] : NaN;
  }

  protected reject(cell: Cell, index: number): void {
    if (isMissing(cell)) return;
    if (this.sheet.delimiter && String(cell).includes('\n')) {
      throw new InputError(
        `${placeOf(this.sheet, index)}: a quotation mark opens a cell that runs over the next lines. Remove it.`,
      );
    }
    this.unreadable ??= { count: 0, cell, index };
    this.unreadable.count++;
  }
}

export class TextReader extends ColumnReader {
  readonly values: string[] = [];
  // One string for each distinct text, however many rows repeat it.
  private readonly known = new Map<Cell, string>();

  read(row: RowView, at: number, index: number): void {
    const cell = row.at(this.column);
    let text = this.known.get(cell);
    if (text === undefined) {
      checkEncoding(this.sheet, [cell], index);
      text = nameIn(cell);
      this.known.set(cell, text);
    }
    this.values[at] = text;
  }
}

/** The currency that is written beside each number. */
export class SignReader extends ColumnReader {
  readonly values: string[] = [];

  read(row: RowView, at: number): void {
    const cell = row.at(this.column);
    const sign = currencyIn(cell);
    // A note or an error such as #DIV/0! may hold three capitals too.
    this.values[at] = sign === this.values[at - 1] || isNumberLike(cell) ? sign : '';
  }
}

export class NumberReader extends ColumnReader {
  values = new Float64Array(this.sheet.maxRows);
  decimal: DecimalMark = 'point';

  read(row: RowView, at: number, index: number): void {
    const digits = this.digitsIn(row);
    this.values[at] = Number.isNaN(digits) ? this.parse(row.at(this.column), index) : digits;
  }

  override finish({ length }: Int32Array): void {
    this.values = this.values.subarray(0, length);
  }

  private parse(cell: Cell, index: number): number {
    const value = parseNumber(cell, this.decimal);
    if (!Number.isNaN(value) || !cell) return value;
    if (isNumberLike(cell)) {
      throw new InputError(
        `${placeOf(this.sheet, index)}: ${quote(cell)} does not fit the decimal ${this.decimal} that the file is read with. ` +
          'Write all its numbers one way, or check `data.decimal`.',
      );
    }
    this.reject(cell, index);
    return value;
  }
}
