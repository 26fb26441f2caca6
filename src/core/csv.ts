export type Cell = string | number | null | undefined;

/** A spreadsheet would run text that starts with one of these as a formula. An apostrophe before it keeps it text. */
const FORMULA_START = /^[=+\-@\t\r]/;

/** One cell of a CSV file that is safe to open in a spreadsheet. A number that does not exist is empty. */
export function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return Number.isFinite(cell) ? String(cell) : '';
  const text = FORMULA_START.test(cell) ? `'${cell}` : cell;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The text that `csvCell` protected. */
export function unprotected(text: string): string {
  return text.startsWith("'") && FORMULA_START.test(text.slice(1)) ? text.slice(1) : text;
}

export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(csvCell).join()}\n`;
}

/** 55 for 55.00000000000001. A number whose last digits are not mere rounding error is left whole. */
function withoutNoise(cell: Cell): Cell {
  if (typeof cell !== 'number') return cell;
  const short = Number(cell.toPrecision(10));
  return Math.abs(cell - short) <= 4 * Number.EPSILON * Math.abs(cell) ? short : cell;
}

export type CsvColumns<Row> = Readonly<Record<string, (record: Row) => Cell>>;

/** Writes those fields of a record as a line. */
export function recordLine<Row>(columns: CsvColumns<Row>): (record: Row) => string {
  const readers = Object.values(columns);
  return (record) => csvLine(readers.map((read) => withoutNoise(read(record))));
}

/** A header line of `columns`, then those fields of each record. */
export function toCsv<Row>(records: readonly Row[], columns: CsvColumns<Row>): string {
  return csvLine(Object.keys(columns)) + records.map(recordLine(columns)).join('');
}
