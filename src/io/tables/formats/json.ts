import { InputError } from '../../../core/input-error.ts';
import { looksLikeTicker } from '../headers.ts';
import { checkLimit } from '../limits.ts';
import { type Row, type Sheet, sheetOfRows, toCell } from '../sheet.ts';
import { isTimeLike } from '../stamps.ts';

type JsonObject = Record<string, unknown>;

const MAX_DEPTH = 4;
const HEADER_KEYS = ['columns', 'column_names', 'fields'];
const PRICE_KEYS = ['mid', 'ohlc', 'bid', 'ask'];
const FACT_KEYS = {
  symbol: /^(\d\. )?(symbol|ticker|instrument|dataset_code|digital currency code)$/i,
  currency: /^currency$/i,
};

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isScalar = (value: unknown) => typeof value !== 'object' || value === null;
const isKeyedByTime = (value: unknown): value is JsonObject => isObject(value) && isTimeLike(Object.keys(value)[0]);

export const looksLikeJson = (text: string): boolean => /^\s*(\{\s*["}]|\[\s*[[{\]])/.test(text);

/** One document, or one on each line. */
export function parseJson(text: string, fileName: string): unknown {
  checkLimit('json', text.length, fileName);
  const isLines = /^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text);
  // Python writes a missing number as a bare NaN.
  const valid = text.replace(/(?<=[:,[] ?)NaN(?=\s*[,}\]])/g, 'null');
  try {
    return JSON.parse(isLines ? `[${valid.trim().replace(/[\r\n]\s*/g, ',')}]` : valid);
  } catch (cause) {
    throw new InputError(`${fileName}: the JSON is broken or cut short. Save or download it again.`, { cause });
  }
}

function recordRows(records: readonly JsonObject[], fileName: string): Row[] {
  const keys = new Set<string>();
  for (const record of records) for (const key in record) keys.add(key);
  checkLimit('columns', keys.size, fileName);
  checkLimit('cellsInMemory', keys.size * records.length, fileName);
  const header = [...keys];
  return [header, ...records.map((record) => header.map((key) => toCell(record[key])))];
}

/** A candle may keep its prices one level down, for each side of the market. One marked incomplete is still trading. */
function flatCandles(records: readonly JsonObject[]): JsonObject[] {
  return records
    .filter((record) => record.complete !== false)
    .map((record) => {
      const prices = PRICE_KEYS.find((key) => isObject(record[key]));
      return prices ? { ...record, ...(record[prices] as JsonObject) } : record;
    });
}

/** A record that only wraps others, such as a ticker with its bars, lends them its own values. */
function unwrapped(record: JsonObject): JsonObject[] {
  const inner = Object.values(record).find((value) => Array.isArray(value) && isObject(value[0]));
  if (!Array.isArray(inner) || Object.values(record).some((value) => isTimeLike(toCell(value)))) return [record];
  return inner.filter(isObject).map((bar) => ({ ...record, ...bar }));
}

/** Columns that are lists, or maps from time to value as pandas writes them. */
function columnRecords(value: JsonObject): JsonObject[] | undefined {
  const isColumn = (column: unknown) => !isScalar(column) && Object.values(column as object).every(isScalar);
  const columns = Object.entries(value).filter(([, column]) => !isScalar(column)) as [string, JsonObject][];
  if (columns.length === 0 || !columns.every(([, column]) => isColumn(column))) return undefined;
  const [[, first]] = columns;
  const index = isKeyedByTime(first) ? (key: string) => ({ index: key }) : () => ({});
  const keys = new Set(columns.flatMap(([, column]) => Object.keys(column)));
  return [...keys].map((key) => ({
    ...index(key),
    ...Object.fromEntries(columns.map(([name, column]) => [name, column[key]])),
  }));
}

/** A list of names beside a list of rows. */
function namedRows(value: JsonObject): Row[] | undefined {
  const header = HEADER_KEYS.map((key) => value[key]).find(Array.isArray);
  const rows = value.data ?? value.items;
  if (!header || !Array.isArray(rows) || !rows.every(Array.isArray)) return undefined;
  const index = Array.isArray(value.index) ? value.index : [];
  const headerCells = header.map((column) => (isObject(column) ? column.name : column));
  return [['index', ...headerCells], ...rows.map((row, i) => [index[i], ...row])].map((row) => row.map(toCell));
}

function ownRows(value: unknown, fileName: string): Row[] | undefined {
  if (Array.isArray(value)) {
    if (value.length > 0 && value.every(Array.isArray)) return value.map((row) => row.map(toCell));
    return value.some(isObject)
      ? recordRows(flatCandles(value.filter(isObject).flatMap(unwrapped)), fileName)
      : undefined;
  }
  if (!isObject(value)) return undefined;
  const records = isKeyedByTime(value)
    ? Object.entries(value).map(([date, record]) => ({ date, ...(isObject(record) ? record : { value: record }) }))
    : columnRecords(value);
  return namedRows(value) ?? (records && recordRows(records, fileName));
}

/** A fact such as the symbol, stated beside the table or in a block of notes next to it. */
function findFact(value: JsonObject, key: RegExp): string | undefined {
  const entries = [value, ...Object.values(value).filter(isObject)].flatMap(Object.entries);
  return entries.find(([name, fact]) => key.test(name) && typeof fact === 'string')?.[1];
}

/** Every table in a document, however it is wrapped. Each takes the key above it as its tab. */
export function jsonSheets(value: unknown, fileName: string, depth = 0): Sheet[] {
  const rows = ownRows(value, fileName);
  if (rows) return [{ ...sheetOfRows(fileName, rows), favoursPoint: true }];
  if (!isObject(value) || depth === MAX_DEPTH) return [];
  const symbol = findFact(value, FACT_KEYS.symbol);
  const currency = findFact(value, FACT_KEYS.currency);
  return Object.entries(value).flatMap(([tab, inner]) =>
    jsonSheets(inner, fileName, depth + 1).map((sheet) => ({
      tab,
      ...sheet,
      symbol: sheet.symbol ?? (looksLikeTicker(tab) && /[A-Z]/.test(tab) ? tab : symbol),
      currency: sheet.currency ?? currency,
    })),
  );
}
