// Searching, sorting and saving a table's rows.

import { type Cell, csvLine } from '../../core/csv.ts';
import { exists } from '../../report/cells.ts';
import type { MaybeNumber } from '../../report/document.ts';

export interface ValueColumn<Row> {
  readonly title: string;
  /** What it sorts and searches by. */
  readonly value: (row: Row) => string | MaybeNumber;
  /** Its columns in a saved file, by the ending of their titles. Default: one, of `value`. */
  readonly saved?: Readonly<Record<string, (row: Row) => Cell>>;
}

export interface Order {
  readonly column: number;
  readonly sign: number;
}

const collator = new Intl.Collator('en', { numeric: true });

/** What is missing comes last either way. */
function compare(a: string | MaybeNumber, b: string | MaybeNumber, sign: number): number {
  if (typeof a === 'string' && typeof b === 'string') return sign * collator.compare(a, b);
  return exists(a) && exists(b) ? sign * (a - b) : Number(exists(b)) - Number(exists(a));
}

/** The rows of the stocks that are named or, failing that, the rows that hold every word. */
function search<Row>(columns: readonly ValueColumn<Row>[], rows: readonly Row[], typed: string): readonly Row[] {
  const words = typed.toLowerCase().match(/[^\s,]+/g);
  if (!words) return rows;
  const stock = columns.find(({ title }) => title === 'Stock');
  const symbolOf = (row: Row) => String(stock?.value(row) ?? '').toLowerCase();
  const symbols = new Set(rows.map(symbolOf));
  const [named, others] = [true, false].map((isName) => words.filter((word) => symbols.has(word) === isName));
  // A letter or two are the start of a ticker, and would be found in nearly any sentence.
  const holds = (row: Row, word: string) =>
    stock && /^[a-z]{1,2}$/.test(word) && words.length === 1
      ? symbolOf(row).startsWith(word)
      : columns.some(({ value }) => typeof value(row) === 'string' && String(value(row)).toLowerCase().includes(word));
  return rows.filter(
    (row) => (named.length === 0 || named.includes(symbolOf(row))) && others.every((word) => holds(row, word)),
  );
}

export function arrange<Row>(columns: readonly ValueColumn<Row>[], rows: readonly Row[], typed: string, order?: Order) {
  const found = search(columns, rows, typed);
  if (!order) return found;
  const { value } = columns[order.column];
  return found.toSorted((a, b) => compare(value(a), value(b), order.sign));
}

export function tableCsv<Row>(columns: readonly ValueColumn<Row>[], rows: readonly Row[]): string {
  const written = columns.flatMap(({ title, value, saved = { '': value } }) =>
    Object.entries(saved).map(([ending, cell]) => ({ title: title + ending, cell })),
  );
  const lines = [written.map(({ title }) => title), ...rows.map((row) => written.map(({ cell }) => cell(row)))];
  return lines.map(csvLine).join('');
}
