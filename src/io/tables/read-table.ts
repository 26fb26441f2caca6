import { InputError } from '../../core/input-error.ts';
import type { StyleOptions } from '../../market/read-options.ts';
import { type ColumnReader, NumberReader, TextReader } from './column-readers.ts';
import { jsonSheets } from './formats/json.ts';
import { openFile, readBytes } from './formats/open-file.ts';
import { dateHeaders, HeaderNames, listHeaders, namesRowIndex, symbolHeaders } from './headers.ts';
import { type Body, checkBodySize, readColumns } from './read-columns.ts';
import { separateRepeatedHour } from './repeated-hour.ts';
import { cellsOf, cellText, checkEncoding, isBlank, placeOf, quote, type Row, type Sheet } from './sheet.ts';
import { TimeReader } from './time-readers.ts';

interface WantedColumn {
  readonly type: 'text' | 'number' | 'time';
  /** Headers that it may have besides its own name, the likeliest first. Case, accents and spacing do not count. */
  readonly aliases?: readonly string[];
  readonly optional?: boolean;
}

export const dateColumn = { type: 'time', aliases: dateHeaders } as const;
export const optionalTime = (aliases: readonly string[]) => ({ type: 'time', aliases, optional: true }) as const;
export const symbolColumn = { type: 'text', aliases: symbolHeaders } as const;

type Wanted = Readonly<Record<string, WantedColumn>>;
type Values<Column extends WantedColumn> =
  (Column['type'] extends 'text' ? string[] : Float64Array) | (Column extends { optional: true } ? undefined : never);

export interface Table<Columns extends Wanted> {
  readonly rowCount: number;
  /** An empty cell is NaN, or '' in a column of text. Times are as written; an epoch is UTC. */
  readonly columns: { readonly [Name in keyof Columns]: Values<Columns[Name]> };
  /** With `otherNumbers`, every other named column that holds numbers, by its header. */
  readonly others: Readonly<Record<string, Float64Array>>;
  /** The file and line of a row, to open an error message. */
  place(row: number): string;
}

interface TableOptions extends StyleOptions {
  readonly otherNumbers?: boolean;
  /** Optional columns of which the table must have at least one. Messages name the first. */
  readonly needsOneOf?: readonly string[];
}

const READERS = { text: TextReader, number: NumberReader, time: TimeReader };

/** The row that names the most wanted columns, and all that are required. */
function findHeader(sheets: readonly Sheet[], wanted: Wanted, fileName: string, oneOf: readonly string[] = []) {
  const entries = Object.entries(wanted);
  const known = new HeaderNames(
    Object.fromEntries(entries.map(([name, { aliases = [] }]) => [name, [name, ...aliases]])),
  );
  const required = [...oneOf.slice(0, 1), ...entries.filter(([, { optional }]) => !optional).map(([name]) => name)];
  const candidates = sheets.flatMap((sheet) =>
    sheet.head.map((header, index) => {
      const found = known.locate(header);
      const missing = required.filter((name) => !(name === oneOf[0] ? oneOf : [name]).some((either) => found[either]));
      return { body: { sheet, header, start: index + 1 }, found, missing, count: Object.keys(found).length };
    }),
  );
  const [best] = candidates.sort((a, b) => a.missing.length - b.missing.length || b.count - a.count);
  if (!best) throw new InputError(`${fileName}: there is no table in it. It needs the columns ${required.join(', ')}.`);
  const { sheet, header, start } = best.body;
  checkEncoding(sheet, header, start - 1);
  if (best.missing.length === 0) return best;
  throw new InputError(
    `${placeOf(sheet, start - 1)}: no column is called ${best.missing.join(' or ')}, among ${listHeaders(header)}. ` +
      `Give the file a header row with ${required.join(', ')}.`,
  );
}

function checkRepeats({ sheet, header, start }: Body, columns: readonly number[]): void {
  if (columns.length < 2) return;
  throw new InputError(
    `${placeOf(sheet, start - 1)}: two columns are called ${quote(header[columns[0]])}. Rename one.`,
  );
}

function checkReadable({ sheet, header }: Body, reader: ColumnReader): void {
  if (!reader.unreadable) return;
  const { cell, index } = reader.unreadable;
  const kind = reader instanceof TimeReader ? 'date. Write it like 2024-01-31' : 'number. Write it like 1234.5';
  throw new InputError(
    `${placeOf(sheet, index)}: ${quote(cell)} under ${quote(header[reader.column])} is not a ${kind}, or leave it empty.`,
  );
}

/** Blanks a sentence that stands alone on its row beneath a table of several columns, such as "Source: my broker". */
function withoutNotes(sheet: Sheet, header: Row): Sheet {
  const filled = (row: Row) => row.filter((cell) => !isBlank(cell)).length;
  if (filled(header) < 2) return sheet;
  const isNote = (row: Row) =>
    filled(row) === 1 && /\p{L}{2}:? .*\p{L}{4}|\p{L}{4}:? /u.test(cellText(row[0]).slice(0, 200));
  return {
    ...sheet,
    scan: (start, visit, decimal) =>
      sheet.scan(start, (row, index) => visit(isNote(cellsOf(row)) ? [] : row, index), decimal),
  };
}

function valuesOf(reader: TextReader | NumberReader | TimeReader) {
  return reader instanceof TimeReader && reader.offsets
    ? separateRepeatedHour(reader.values, reader.offsets)
    : reader.values;
}

function otherReaders(body: Body, taken: readonly ColumnReader[]): Map<string, NumberReader> {
  const readers = new Map<string, NumberReader>();
  body.header.forEach((cell, column) => {
    if (isBlank(cell) || namesRowIndex(cell) || taken.some((reader) => reader.column === column)) return;
    const twin = readers.get(cellText(cell));
    if (twin) checkRepeats(body, [twin.column, column]);
    readers.set(cellText(cell), new NumberReader(body.sheet, column));
  });
  return readers;
}

/** As `readTable`, for a file's content. */
export async function parseTable<const Columns extends Wanted>(
  bytes: Uint8Array,
  fileName: string,
  wanted: Columns,
  options: TableOptions = {},
): Promise<Table<Columns>> {
  const contents = await openFile(bytes, fileName, { encoding: options.encoding });
  const sheets = contents.flatMap((content) =>
    'json' in content ? jsonSheets(content.json, fileName) : content.sheets,
  );
  const { body: located, found } = findHeader(sheets, wanted, fileName, options.needsOneOf);
  const body = { ...located, sheet: withoutNotes(located.sheet, located.header) };
  checkBodySize(body, body.header.length);
  const named = Object.entries(found).map(([name, columns = []]) => {
    checkRepeats(body, columns);
    return [name, new READERS[wanted[name].type](body.sheet, columns[0])] as const;
  });
  const readers = named.map(([, reader]) => reader);
  const others = options.otherNumbers ? [...otherReaders(body, readers)] : [];
  const { indexes } = readColumns(body, [...readers, ...others.map(([, reader]) => reader)], options);

  // A column with more words than numbers is one of names or notes.
  const numeric = others.filter(
    ([, { values, unreadable }]) => values.filter((value) => !Number.isNaN(value)).length >= (unreadable?.count ?? 1),
  );
  for (const [, reader] of [...named, ...numeric]) checkReadable(body, reader);
  return {
    rowCount: indexes.length,
    columns: Object.fromEntries(named.map(([name, reader]) => [name, valuesOf(reader)])) as Table<Columns>['columns'],
    others: Object.fromEntries(numeric.map(([name, { values }]) => [name, values])),
    place: (row) => placeOf(body.sheet, indexes[row]),
  };
}

/** Reads named columns from text, a workbook, Parquet or JSON. A cell that cannot be read is an error. */
export async function readTable<const Columns extends Wanted>(
  path: string,
  wanted: Columns,
  options?: TableOptions,
): Promise<Table<Columns>> {
  return parseTable(readBytes(path), path, wanted, options);
}
