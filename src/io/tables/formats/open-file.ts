import { readFileSync, statSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { InputError } from '../../../core/input-error.ts';
import { fileError } from '../../files.ts';
import { checkLimit, limitOf, sizeLimitFor } from '../limits.ts';
import type { Sheet } from '../sheet.ts';
import { delimitedSheet } from './delimited.ts';
import { looksLikeJson, parseJson } from './json.ts';

/** A file's tables, or its JSON, in which the caller may know a vendor's own shape. */
export type Content = { readonly fileName: string } & ({ readonly sheets: Sheet[] } | { readonly json: unknown });

interface OpenOptions {
  readonly encoding?: string;
  /** The file came out of an archive. */
  readonly isPacked?: boolean;
}

/** Notes, hidden files and the lock files of spreadsheets, which lie beside the data in folders and archives. */
export const isClutter = (name: string): boolean =>
  /^(\.|~\$|__MACOSX$|(readme|licen[cs]e|changelog)(\.(md|txt|rst))?$|thumbs\.db$|desktop\.ini$)|\.(md|lock)$/i.test(
    name,
  );

async function openZip(bytes: Uint8Array, fileName: string, { encoding }: OpenOptions): Promise<Content[]> {
  const { unzip, workbookSheets } = await import('./zip.ts');
  const { entries, isWorkbook } = unzip(bytes, fileName);
  if (isWorkbook) return [{ fileName, sheets: await workbookSheets(entries, fileName) }];
  if ('mimetype' in entries) throw new InputError(`${fileName}: OpenDocument is not read. Save it as .xlsx or CSV.`);
  const contents: Content[] = [];
  for (const [name, entry] of Object.entries(entries)) {
    if (entry.length === 0 || name.split('/').some(isClutter)) continue;
    contents.push(...(await openFile(entry, `${fileName}/${name}`, { encoding, isPacked: true })));
  }
  return contents;
}

async function openGzip(bytes: Uint8Array, fileName: string, { encoding }: OpenOptions): Promise<Content[]> {
  try {
    const unpacked = gunzipSync(bytes, { maxOutputLength: limitOf('text') });
    return await openFile(unpacked, fileName, { encoding, isPacked: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') checkLimit('text', Infinity, fileName);
    throw error;
  }
}

async function openParquet(bytes: Uint8Array, fileName: string): Promise<Content[]> {
  checkLimit('parquet', bytes.length, fileName);
  const { parquetSheet } = await import('./parquet.ts');
  return [{ fileName, sheets: [await parquetSheet(bytes, fileName)] }];
}

async function refuseOldWorkbook(_bytes: Uint8Array, fileName: string): Promise<never> {
  throw new InputError(`${fileName}: .xls and password-protected workbooks are not read. Save it as .xlsx or CSV.`);
}

const FORMATS = [
  { name: 'workbook or zip archive', signature: 'PK\x03\x04', open: openZip, isArchive: true },
  { name: 'gzip archive', signature: '\x1f\x8b', open: openGzip, isArchive: true },
  { name: 'Parquet file', signature: 'PAR1', open: openParquet },
  { name: 'workbook', signature: '\xd0\xcf\x11\xe0', open: refuseOldWorkbook },
];

/** UTF-8, unless a byte-order mark or `encoding` says otherwise. */
export const decodeText = (bytes: Uint8Array, encoding?: string): string =>
  legacyHookDecode(bytes as Uint8Array<ArrayBuffer>, encoding);

function openText(bytes: Uint8Array, fileName: string, encoding?: string): Content {
  checkLimit('text', bytes.length, fileName);
  const text = decodeText(bytes, encoding);
  if (!/\S/.test(text)) throw new InputError(`${fileName}: the file is empty. Save or download it again.`);
  if (/^\s*<(!doctype|html|\?xml|table)/i.test(text)) {
    throw new InputError(`${fileName}: this is a web page, not a table. Download it again, or save it as CSV.`);
  }
  if (looksLikeJson(text)) return { json: parseJson(text, fileName), fileName };
  return { fileName, sheets: [delimitedSheet(text, fileName)] };
}

/** Goes by the content, as a name's extension often lies. An archive gives one item for each file in it. */
export async function openFile(bytes: Uint8Array, fileName: string, options: OpenOptions = {}): Promise<Content[]> {
  const opening = String.fromCharCode(...bytes.subarray(0, 4));
  const format = FORMATS.find(({ signature }) => opening.startsWith(signature));
  if (!format) return [openText(bytes, fileName, options.encoding)];
  if (format.isArchive && options.isPacked)
    throw new InputError(`${fileName}: an archive inside an archive is not read. Unpack it first.`);
  return format.open(bytes, fileName, options).catch((cause) => {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${fileName}: this ${format.name} is damaged. Save or download it again.`, { cause });
  });
}

/** Blocks for far less time than parsing will, and spares four trips through the event loop. */
export function readBytes(path: string): Uint8Array {
  try {
    checkLimit(sizeLimitFor(path), statSync(path).size, path);
    return readFileSync(path);
  } catch (error) {
    throw fileError(path, error as NodeJS.ErrnoException);
  }
}
