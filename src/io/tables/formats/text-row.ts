import { joinInto } from '../../../core/numeric/arrays.ts';
import { checkLimit, limitOf } from '../limits.ts';
import type { DecimalMark, RowView } from '../sheet.ts';

const NEWLINE = 10;
const SPACE = 32;
const QUOTE = 34;
const ZERO = 48;
const NINE = 57;
const UNQUOTED = -1;
const EXACT_DIGITS = 15;
// By the length of a fraction with its mark.
const DIVISORS = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, length) => Number(`1e${Math.max(0, length - 1)}`));

/** Text that ends in a line feed, with a byte for each of its characters, as bytes are quicker to walk. */
export interface Lines {
  readonly fileName: string;
  readonly text: string;
  readonly codes: Uint8Array;
}

export function linesOf(text: string, fileName: string): Lines {
  return { fileName, text, codes: Buffer.from(text.replace(/[\u0100-\uffff]/g, '?'), 'latin1') };
}

/**
 * Steps through delimited text, and notes where the cells of each row lie. CSV libraries make
 * a string of every cell, which takes longer than all the rest of reading prices.
 */
export class TextRow implements RowView {
  readonly text: string;
  length = 0;
  starts = new Int32Array(64);
  ends = new Int32Array(64);
  numbers = new Float64Array(64);
  private readonly codes: Uint8Array;
  private readonly mark: number;
  private readonly delimiter: number;
  private readonly fileName: string;
  private position = 0;

  constructor({ text, codes, fileName }: Lines, delimiter: string, decimal?: DecimalMark) {
    this.codes = codes;
    this.text = text;
    const mark = decimal === 'comma' ? ',' : '.';
    this.mark = mark === delimiter ? -1 : mark.charCodeAt(0);
    this.delimiter = delimiter.charCodeAt(0);
    this.fileName = fileName;
  }

  at(column: number): string | undefined {
    if (column >= this.length) return undefined;
    const cell = this.text.slice(this.starts[column], this.ends[column]);
    return cell.includes('"') ? cell.replaceAll('""', '"') : cell;
  }

  /** Moves to the next row; false at the end. Most of reading is spent here, so bare cells take no call. */
  next(): boolean {
    const { codes, delimiter, mark } = this;
    let at = this.position;
    if (at >= codes.length) return false;
    let column = 0;
    do {
      if (column === this.starts.length) this.grow();
      const closing = codes[at] <= QUOTE ? this.closingQuote(at) : UNQUOTED;
      if (closing !== UNQUOTED) at = this.skipSpaces(at) + 1;

      const start = at;
      let digits = 0;
      let code = codes[at];
      for (; code >= ZERO && code <= NINE; code = codes[++at]) digits = digits * 10 + (code - ZERO);
      const wholeEnd = at;
      if (code === mark)
        for (code = codes[++at]; code >= ZERO && code <= NINE; code = codes[++at]) digits = digits * 10 + (code - ZERO);
      const digitsEnd = at;
      if (closing !== UNQUOTED) at = closing;
      else while (code !== delimiter && code !== NEWLINE) code = codes[++at];

      // Up to 15 digits are held exactly, so one division rounds as `Number` does.
      const isExact = at === digitsEnd && wholeEnd > start && at - start <= EXACT_DIGITS;
      this.numbers[column] = isExact ? digits / DIVISORS[at - wholeEnd] : NaN;
      this.starts[column] = start;
      this.ends[column++] = at;
      if (closing !== UNQUOTED) at = this.skipSpaces(closing + 1);
    } while (codes[at++] !== NEWLINE);
    this.length = column;
    this.position = at;
    return true;
  }

  opensWithDigit(): boolean {
    const code = this.codes[this.starts[0]];
    return code >= ZERO && code <= NINE;
  }

  private skipSpaces(from: number): number {
    let at = from;
    while (this.delimiter !== SPACE && this.codes[at] === SPACE) at++;
    return at;
  }

  /** Where the quotes end that enclose the whole cell at `start`, if any do. */
  private closingQuote(start: number): number {
    const { text, codes } = this;
    const opening = this.skipSpaces(start);
    if (codes[opening] !== QUOTE) return UNQUOTED;
    let closing = text.indexOf('"', opening + 1);
    while (closing >= 0 && codes[closing + 1] === QUOTE) closing = text.indexOf('"', closing + 2);
    if (closing < 0) return UNQUOTED;
    const after = codes[this.skipSpaces(closing + 1)];
    return after === this.delimiter || after === NEWLINE ? closing : UNQUOTED;
  }

  private grow(): void {
    checkLimit('columns', this.starts.length + 1, this.fileName);
    const size = Math.min(2 * this.starts.length, limitOf('columns'));
    this.starts = joinInto(new Int32Array(size), [this.starts]);
    this.ends = joinInto(new Int32Array(size), [this.ends]);
    this.numbers = joinInto(new Float64Array(size), [this.numbers]);
  }
}
