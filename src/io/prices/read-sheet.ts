import { InputError } from '../../core/input-error.ts';
import { dataWarning } from '../../core/notice.ts';
import { range } from '../../core/numeric/arrays.ts';
import { startOfDay } from '../../core/time.ts';
import { counted } from '../../core/words.ts';
import type { ReadOptions } from '../../market/read-options.ts';
import { type ColumnReader, NumberReader, SignReader, TextReader } from '../tables/column-readers.ts';
import { headerKey, namesUtc } from '../tables/headers.ts';
import { currencyIn } from '../tables/numbers.ts';
import { readColumns } from '../tables/read-columns.ts';
import { checkEncoding, placeOf, quote, type Sheet } from '../tables/sheet.ts';
import { ClockReader, TimeReader } from '../tables/time-readers.ts';
import { buildHistory, joinReadings, type RawSeries } from './build-history.ts';
import type { Layout, SymbolColumns } from './layouts/layout.ts';
import { numberColumns, type PriceReading, type ReadHistory } from './layouts/layout.ts';
import { rowsById, rowsBySymbol, shareRows } from './securities.ts';
import { currencyInHeader, currencyOfRows } from './stated-currency.ts';
import { symbolInTitles } from './symbol-names.ts';

const ROWS_TO_SHOW_SIGNS = 20;

/** SymbolColumns that share a column, as they do their dates, share its reader. */
function makeReaders({ sheet, header, start, series }: Layout) {
  const all = new Map<string, ColumnReader>();
  function readerOf<Reader extends ColumnReader>(Kind: new (sheet: Sheet, column: number) => Reader, column?: number) {
    if (column === undefined) return undefined;
    const key = `${Kind.name} ${column}`;
    if (!all.has(key)) all.set(key, new Kind(sheet, column));
    return all.get(key) as Reader;
  }
  const opening = sheet.head.slice(start, start + ROWS_TO_SHOW_SIGNS);
  const ifSigned = (column = -1) => (opening.some((row) => currencyIn(row[column])) ? column : undefined);
  const readersOf = ({ symbol, columns }: SymbolColumns) => ({
    name: symbol,
    date: readerOf(TimeReader, columns.date) as TimeReader,
    clock: readerOf(ClockReader, columns.time),
    symbols: readerOf(TextReader, columns.symbol),
    ids: readerOf(TextReader, columns.id ?? columns.code),
    hasPermanentIds: columns.id !== undefined,
    seriesCodes: readerOf(TextReader, columns.series),
    // CRSP marks with a minus sign a close that is the midpoint of bid and ask, on a day without trades.
    isSigned: /^(dly|mth)?prc$/.test(headerKey(header[columns.close ?? -1])),
    currency: sheet.currency ?? currencyInHeader(header[columns.close ?? -1]),
    currencies: readerOf(TextReader, columns.currency) ?? readerOf(SignReader, ifSigned(columns.close)),
    numbers: numberColumns.flatMap((field) => {
      const reader = readerOf(NumberReader, columns[field]);
      return reader ? [{ field, reader }] : [];
    }),
  });
  return { bySeries: series.map(readersOf), all: [...all.values()] };
}

type SeriesReaders = ReturnType<typeof makeReaders>['bySeries'][number];

/** A few stray cells are reported. A column that is mostly unreadable is not what we took it for. */
function reportUnreadable({ sheet, header }: Layout, reader: ColumnReader, rowCount: number): string[] {
  if (!reader.unreadable) return [];
  const { count, cell, index } = reader.unreadable;
  const isTime = !(reader instanceof NumberReader);
  const example = `${placeOf(sheet, index)}: ${quote(cell)} under ${quote(header[reader.column])} is not a ${isTime ? 'date or time' : 'number'}`;
  if (count <= rowCount / 2) {
    return [
      `${example}. ${isTime ? `Dropped ${counted(count, 'such row')}` : `Read ${counted(count, 'such cell')} as empty`}.`,
    ];
  }
  checkEncoding(sheet, [cell], index);
  const cure = isTime ? '2024-01-31 09:30' : '1234.5';
  throw new InputError(
    `${example}, nor are most beneath it. Write them like ${cure}, or choose another with \`data.columns.FIELD: HEADER\`.`,
  );
}

function splitSeries(
  layout: Layout,
  readers: SeriesReaders,
  rowCount: number,
  fallback: string,
  options: ReadOptions,
  isShare?: readonly boolean[],
): RawSeries[] {
  const { sheet, header } = layout;
  const { date, clock, ids, currencies, numbers } = readers;
  // Without tickers, several ids are the symbols. One alone leaves the file its name.
  const symbols = readers.symbols ?? (readers.hasPermanentIds && new Set(ids?.values).size > 1 ? ids : undefined);
  const place = placeOf(sheet);
  const name = readers.name ?? fallback;
  const groups = symbols
    ? rowsBySymbol(symbols.values, rowCount, name, place)
    : [{ symbol: name, rows: range(0, rowCount) }];
  const shared = {
    place,
    time: clock ? date.values.map((day, row) => startOfDay(day) + clock.values[row]) : date.values,
    isUtc: (date.isUtc && !clock) || namesUtc(header[(clock ?? date).column]),
    offsets: clock ? undefined : date.offsets,
    isWide: layout.series.length > 1,
    timeZone: options.timeZone ?? sheet.timeZone,
    values: Object.fromEntries(numbers.map(({ field, reader }) => [field, reader.values])) as RawSeries['values'],
  };
  if (readers.isSigned) shared.values = { ...shared.values, close: shared.values.close.map(Math.abs) };
  return groups.flatMap(({ symbol, rows: all }) =>
    rowsById(isShare ? all.filter((row) => isShare[row]) : all, ids?.values).map(({ id, rows }) => ({
      ...shared,
      symbol,
      rows,
      securityId: id ? { value: id, isPermanent: readers.hasPermanentIds } : undefined,
      currency: readers.currency ?? (currencies && currencyOfRows(symbol, rows, currencies.values, place)),
    })),
  );
}

const isBar = ({ time, values }: RawSeries, row: number) => !Number.isNaN(time[row] + values.close[row]);

/** The histories in one sheet. `fallback` is the symbol where the sheet names none. */
export function readSheet(layout: Layout, fallback: string, options: ReadOptions): PriceReading<ReadHistory> {
  const { sheet } = layout;
  const name = sheet.symbol ?? symbolInTitles(sheet.head.slice(0, Math.max(0, layout.start - 1))) ?? fallback;
  const { all, bySeries } = makeReaders(layout);
  const { indexes, isCutShort } = readColumns(layout, all, options);
  const rowCount = indexes.length - Number(isCutShort);
  const { isShare, note } = shareRows(bySeries[0].seriesCodes?.values);
  const messages = {
    'layout-doubt': [layout.doubt],
    'unreadable-cells': all.flatMap((reader) => reportUnreadable(layout, reader, indexes.length)),
    'file-cut-short': [
      isCutShort && `${placeOf(sheet, indexes[rowCount])}: the file breaks off in this row, which was dropped.`,
    ],
    'other-series': [note && `${placeOf(sheet)}: ${note}`],
  };

  const readings = bySeries.flatMap((readers) =>
    splitSeries(layout, readers, rowCount, name, options, isShare).flatMap((raw) => {
      if (raw.symbol !== '') return [buildHistory(raw)];
      // A symbol written only on the first of its rows, as from merged cells, is refused rather than guessed.
      const orphan = raw.rows.find((row) => isBar(raw, row));
      if (orphan === undefined) return [];
      throw new InputError(
        `${placeOf(sheet, indexes[orphan])}: this row has prices but no symbol. Fill in every row's symbol.`,
      );
    }),
  );
  const { histories, warnings } = joinReadings(readings);
  if (histories.length === 0) {
    throw new InputError(`${placeOf(sheet)}: no row has both a date and a close. Check that the file holds prices.`);
  }
  const symbol = histories.length === 1 ? histories[0].symbol : name;
  const notes = Object.entries(messages).flatMap(([code, texts]) =>
    texts.flatMap((text) => (text ? dataWarning(code, 'medium', text, symbol) : [])),
  );
  return { histories, warnings: [...notes, ...warnings] };
}
