import { parquetMetadata, parquetRead, parquetSchema, type SchemaElement } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { dateHeaders, HeaderNames, partitionsOf } from '../headers.ts';
import { checkLimit } from '../limits.ts';
import { type Cell, type Row, type Sheet, sheetOf, toCell } from '../sheet.ts';
import { isWrittenTime } from '../stamps.ts';
import { holdsInstants, localTimeReader, type TimeNotes, timeNotesOf } from './parquet-times.ts';

interface Column {
  store(row: number, cell: Cell): void;
  cell(row: number): Cell;
}

/** Keeps numbers and times off the heap. An instant becomes an epoch, and a local time stays a Date. */
function makeColumn(element: SchemaElement, notes: TimeNotes, rowCount: number): Column {
  const isInstant = holdsInstants(element, notes);
  const toLocalTime = localTimeReader(element, notes);
  const numbers = new Float64Array(rowCount).fill(NaN);
  let texts: string[] | undefined;
  let holdsDates = false;
  return {
    store(row, cell) {
      if (typeof cell === 'string') {
        texts ??= new Array(rowCount);
        texts[row] = cell;
      } else if (cell !== null) {
        numbers[row] = toLocalTime ? toLocalTime(Number(cell)) : Number(cell);
        holdsDates = toLocalTime !== undefined || (cell instanceof Date && !isInstant);
      }
    },
    cell(row) {
      if (texts) return texts[row];
      if (Number.isNaN(numbers[row])) return null;
      return holdsDates ? new Date(numbers[row]) : numbers[row];
    },
  };
}

const dateNames = new HeaderNames({ date: dateHeaders });

/** A table that was split by date keeps its dates in the names of its folders. */
function dateOfFolder(fileName: string, stored: readonly SchemaElement[]): [string, Column][] {
  const [key, date] =
    partitionsOf(fileName).find(([name, value]) => dateNames.match(name) && isWrittenTime(value)) ?? [];
  return key && !stored.some(({ name }) => dateNames.match(name)) ? [[key, { store() {}, cell: () => date }]] : [];
}

export async function parquetSheet(bytes: Uint8Array, fileName: string): Promise<Sheet> {
  const slice = (start: number, end?: number) => new Uint8Array(bytes.subarray(start, end)).buffer;
  const isWholeBuffer = bytes.byteLength === bytes.buffer.byteLength;
  const metadata = parquetMetadata(isWholeBuffer ? (bytes.buffer as ArrayBuffer) : slice(0));
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const rowCount = metadata.row_groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  const size = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  checkLimit('rows', rowCount, fileName);
  checkLimit('columns', elements.length, fileName);
  checkLimit('cells', rowCount * elements.length, fileName);
  checkLimit('unpackedParquet', size, fileName);

  const notes = timeNotesOf(metadata);
  const columns = new Map([
    ...dateOfFolder(fileName, elements),
    ...elements.map((element) => [element.name, makeColumn(element, notes, rowCount)] as const),
  ]);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    await parquetRead({
      file: { byteLength: bytes.length, slice },
      metadata,
      compressors,
      rowStart,
      rowEnd,
      onChunk({ columnName, columnData, rowStart: first }) {
        const column = columns.get(columnName);
        for (let i = 0; i < columnData.length; i++) column?.store(first + i, toCell(columnData[i]));
      },
    });
    rowStart = rowEnd;
  }

  const ordered = [...columns.values()];
  const rowAt = (index: number): Row =>
    index === 0 ? [...columns.keys()] : ordered.map((column) => column.cell(index - 1));
  return { ...sheetOf(fileName, rowCount + 1, rowAt), favoursPoint: true, timeZone: notes.timeZone };
}
