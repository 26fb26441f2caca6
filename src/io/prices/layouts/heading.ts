import { looksLikeTicker } from '../../tables/headers.ts';
import { isMissing } from '../../tables/numbers.ts';
import { cellText, isBlank, nameIn, type Row, type Sheet } from '../../tables/sheet.ts';
import { isTimeLike, isWrittenTime } from '../../tables/stamps.ts';
import { letterHeaders, namesDate, priceHeaders, splitHeader } from './price-headers.ts';

const MAX_LETTER_COLUMNS = 12;
const TICKER_ROW = /^(ticker|symbol)s?$/i;
// Sierra Chart follows these with its studies, which have opens and closes of their own.
const SIERRA_FIELDS = ['Date', 'Time', 'Open', 'High', 'Low', 'Last', 'Volume'];

/** For each column, the name of its field and the symbol that it belongs to, if any. */
export interface Heading {
  readonly fields: readonly string[];
  readonly symbols: readonly string[];
  /** The row beneath it. */
  readonly start: number;
}

/** A merged cell has its text in the first of its columns, and a cell of the `other` row beside each of the rest. */
function fillMerged(row: Row, other: Row): string[] {
  let last = '';
  return Array.from({ length: Math.max(row.length, other.length) }, (_, column) => {
    last = nameIn(row[column]) || (isBlank(other[column]) ? '' : last);
    return last;
  });
}

/** Among many tickers, one that spells PRICE or LAST is still a ticker. */
function isRowOfTickers(texts: readonly string[]): boolean {
  const fields = texts.filter((text) => priceHeaders.match(text));
  const isMostlyUnknown = texts.length > MAX_LETTER_COLUMNS && fields.length < texts.length / 4;
  return isMostlyUnknown && !fields.includes('CLOSE') && texts.slice(1).every(looksLikeTicker);
}

const holdsClose = (row: Row) => ['close', 'adjClose'].some((field) => field in priceHeaders.locate(row));

/** Bloomberg names each field twice, `Last Price` above `PX_LAST`. */
function isHeaderAgain(row: Row | undefined, header: Row): boolean {
  const { close = [] } = priceHeaders.locate(header);
  return close.length > 0 && close.every((column) => priceHeaders.match(row?.[column])?.field === 'close');
}

/** The row of tickers above or beneath the fields, as in yfinance's downloads. Merged cells are filled in. */
function withTickerRow({ head }: Sheet, index: number): Heading | undefined {
  const header = head[index];
  const { close, adjClose, volume = [] } = priceHeaders.locate(['', ...header.slice(1)]);
  const closes = close ?? adjClose ?? [];
  // A row of units would not give the close and the volume the same one.
  const namesBoth = (row: Row) =>
    row[closes[0]] === row[volume[0]] && /\p{Lu}/u.test(cellText(row[closes[0]])) && !isMissing(row[closes[0]]);
  const isTickerRow = (row: Row | undefined) =>
    row !== undefined &&
    !isTimeLike(row[0]) &&
    row.slice(1).some((cell) => !isBlank(cell)) &&
    (TICKER_ROW.test(cellText(row[0])) || closes.length > 1 || namesBoth(row));
  const below = head[index + 1];
  const isBelow = isTickerRow(below) && !below.some(isWrittenTime) && !isTimeLike(below[1]);
  // Above the fields, "Symbol, AAPL" may also be a note; it names the one series just the same.
  const above = head[isHeaderAgain(head[index - 1], header) ? index - 2 : index - 1];
  if (!isBelow && !isTickerRow(above)) return undefined;
  const tickers = isBelow ? below : above;

  const fields = isBelow ? fillMerged(header, tickers) : header.map(cellText);
  if (!namesDate(fields[0]) && TICKER_ROW.test(cellText(tickers[0]))) fields[0] = '';
  const dateAmongTickers = tickers.findIndex((cell, column) => namesDate(cell) && isBlank(header[column]));
  if (dateAmongTickers >= 0) fields[dateAmongTickers] = 'date';
  return { fields, symbols: fillMerged(tickers, header), start: index + (isBelow ? 2 : 1) };
}

/** The heading whose fields stand on that row, if they include a close. */
export function headingAt(sheet: Sheet, index: number, isMapped: boolean): Heading | undefined {
  const texts = sheet.head[index].map(cellText);
  const plain = { fields: texts, symbols: [], start: index + 1 };
  if (isMapped) return plain;
  if (SIERRA_FIELDS.every((field, column) => texts[column] === field)) return { ...plain, fields: SIERRA_FIELDS };
  if (isRowOfTickers(texts) || isHeaderAgain(sheet.head[index + 1], texts)) return undefined;
  if (holdsClose(texts.slice(1))) return withTickerRow(sheet, index) ?? plain;
  // Some services name fields by one letter. At Polygon, T is the ticker and t the time.
  const letters = texts.map((text) => text.toLowerCase());
  if (texts.length <= MAX_LETTER_COLUMNS && [...'ohlc'].every((letter) => letters.includes(letter))) {
    const fieldOf = (text: string) =>
      text === 'T' && texts.includes('t') ? 'ticker' : (letterHeaders.get(text.toLowerCase()) ?? text);
    return { ...plain, fields: texts.map(fieldOf) };
  }
  const parts = texts.map(splitHeader);
  const fields = texts.map((text, column) => parts[column]?.field ?? text);
  return holdsClose(fields) ? { ...plain, fields, symbols: parts.map((part) => part?.symbol ?? '') } : undefined;
}

/** Mends a header that is one cell short of every row. R leaves out the first name, and some brokers the last. */
export function withFullHeader(sheet: Sheet, index: number): Sheet {
  const { head, delimiter } = sheet;
  const header = head[index];
  const rows = head.slice(index + 1).filter((row) => row.length > 1);
  const isShort = rows.every((row) => row.length === header.length + 1) && rows.some((row) => !isBlank(row.at(-1)));
  if (!delimiter || !isShort) return sheet;
  const date = priceHeaders.locate(header).date?.[0] ?? -1;
  const [first] = rows;
  if (isTimeLike(first[date + 1]) && !isTimeLike(first[date]))
    return { ...sheet, head: head.with(index, ['', ...header]) };
  // A comma or a space may have cut a number in two, or a clock from its date.
  const mayBeCut = delimiter === ',' || delimiter === ' ' || /^\d\d?:/.test(String(first[date + 1]));
  return mayBeCut ? sheet : { ...sheet, head: head.with(index, [...header, '']) };
}
