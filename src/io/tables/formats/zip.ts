import CRC32 from 'crc-32';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { checkLimit, type Limit } from '../limits.ts';
import { type Sheet, sheetOfRows, toCell } from '../sheet.ts';

type Entries = Record<string, Uint8Array>;

const isWorkbookPart = (name: string) => name.startsWith('xl/');

/** Each entry's CRC-32, which fflate does not read. The offsets are those of PKWARE's APPNOTE, 4.3.12 to 4.3.16. */
function checksumsOf(bytes: Uint8Array, count: number): number[] {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = zip.readUInt32LE(zip.lastIndexOf('PK\x05\x06', -22) + 16);
  if (at === 0xffffffff) at = zip.readUInt32LE(zip.lastIndexOf('PK\x06\x06') + 48);
  return Array.from({ length: count }, () => {
    const checksum = zip.readInt32LE(at + 16);
    at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
    return checksum;
  });
}

/** An entry never unpacks to more than it declares, so the limits are checked before any work. */
export function unzip(bytes: Uint8Array, fileName: string): { entries: Entries; isWorkbook: boolean } {
  const names: string[] = [];
  let size = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      checkLimit('files', names.push(name), fileName);
      size += originalSize;
      return false;
    },
  });
  const isWorkbook = names.some(isWorkbookPart);
  const limit: Limit = isWorkbook ? 'workbook' : 'text';
  checkLimit(limit, size, fileName);
  const entries = unzipSync(bytes);
  // Of two entries with one name, the later is the one that was unpacked.
  for (const [name, checksum] of new Map(checksumsOf(bytes, names.length).map((checksum, i) => [names[i], checksum]))) {
    if (CRC32.buf(entries[name]) !== checksum) throw new Error(`${name} does not match its checksum`);
  }
  return { entries, isWorkbook };
}

/** The cells up to the furthest one, all of which the workbook reader would allocate. */
function spannedCells(xml: Uint8Array): number {
  let rows = 0;
  let columns = 1;
  for (const [, letters, row] of new TextDecoder().decode(xml).matchAll(/\sr=["']([A-Z]*)(\d+)/g)) {
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
  }
  return rows * columns;
}

/** The workbook reader fails on a tab that has no cells, such as a chart or a dialog, so the list of tabs loses those. */
function withoutChartTabs(entries: Entries): Entries {
  const relations = strFromU8(entries['xl/_rels/workbook.xml.rels']).match(/<(\w+:)?Relationship\s[^<>]*>/g) ?? [];
  const others = relations.filter((relation) => !/\/worksheet["']/.test(relation));
  const ids = new Set(others.map((relation) => /\sId=["']([^"']*)/.exec(relation)?.[1]));
  const workbook = strFromU8(entries['xl/workbook.xml']).replace(
    /<(?:\w+:)?sheet\s[^<>]*(?:\/>|><\/(?:\w+:)?sheet>)/g,
    (tab) => (ids.has(/:id=["']([^"']*)/.exec(tab)?.[1]) ? '' : tab),
  );
  return { ...entries, 'xl/workbook.xml': strToU8(workbook) };
}

export async function workbookSheets(entries: Entries, fileName: string): Promise<Sheet[]> {
  const tabs = Object.keys(entries).filter((name) => name.startsWith('xl/worksheets/'));
  const cells = tabs.reduce((sum, name) => sum + spannedCells(entries[name]), 0);
  checkLimit('cellsInMemory', cells, fileName);
  const { default: readWorkbook } = await import('read-excel-file/node');
  // Packed again, so that the reader sees only what was measured.
  const sheets = await readWorkbook(Buffer.from(zipSync(withoutChartTabs(entries), { level: 0 })));
  return sheets.map(({ sheet, data }) => {
    const rows = data.map((row) => row.map(toCell));
    return { ...sheetOfRows(fileName, rows), tab: sheet };
  });
}
