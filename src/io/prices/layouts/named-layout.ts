import { InputError } from '../../../core/input-error.ts';
import { groupBy } from '../../../core/numeric/arrays.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import { valueColumns } from '../../../market/rows.ts';
import { headerKey } from '../../tables/headers.ts';
import { isMissing, isNumberLike } from '../../tables/numbers.ts';
import { cellText, checkEncoding, isBlank, placeOf, quote, type Row, type Sheet } from '../../tables/sheet.ts';
import { isTimeLike, isWrittenTime } from '../../tables/stamps.ts';
import { type Heading, headingAt, withFullHeader } from './heading.ts';
import {
  adjustmentColumns,
  type Columns,
  type Field,
  type Layout,
  mappedColumns,
  type SymbolColumns,
  withMapped,
} from './layout.ts';
import { clockHeaders, namesDate, priceHeaders } from './price-headers.ts';

const ROWS_SAMPLED = 20;
/** No price is this large. */
const MIN_EPOCH = 1e8;
// TradingView follows these with the chart's indicators, which may be called anything.
const CHART_EXPORT = 'time,open,high,low,close';

/** Columns that say more about the prices. One that does not look the part is passed over, never refused. */
function auxiliaryColumns(
  members: readonly number[],
  fields: readonly string[],
  sample: readonly Row[],
  found: Columns,
  located: Partial<Record<Field, number[]>>,
): Columns {
  const columnOf = (field: Field) => members[located[field]?.[0] ?? -1];
  const holdsNumbers = (column: number) =>
    sample.filter((row) => isNumberLike(row[column]) || isMissing(row[column])).length > sample.length / 2;
  // Only CRSP's RET is known to be the past bar's return with its dividends.
  const isCrsp = fields.some((field) => /permno$/i.test(field));
  const adjustments = adjustmentColumns.filter(
    (field) =>
      located[field] &&
      found.adjClose === undefined &&
      holdsNumbers(columnOf(field)) &&
      (isCrsp || field !== 'totalReturn'),
  );
  const isin = members.find((column) => headerKey(fields[column]) === 'isin' && column !== found.symbol);
  const columns = {
    ...Object.fromEntries(adjustments.map((field) => [field, columnOf(field)])),
    ...(!isCrsp && { id: columnOf('id'), code: isin ?? columnOf('code'), series: columnOf('series') }),
  };
  return Object.fromEntries(Object.entries(columns).filter(([, column]) => column !== undefined));
}

/** The columns of each symbol that has a close. A field may stand twice only where that leaves no doubt. */
function findSeries(sheet: Sheet, heading: Heading, sample: readonly Row[], mapped: Columns): SymbolColumns[] {
  const { fields, symbols, start } = heading;
  const isHarmless = (field: Field, first: number, second: number) =>
    mapped[field] !== undefined ||
    fields.slice(0, 5).join() === CHART_EXPORT ||
    sample.every((row) => row[first] === row[second]) ||
    // Exchanges of coins give the volume in each of two units, the coin's first.
    (field === 'volume' && fields[first] !== fields[second]);
  return [...groupBy(fields.keys(), (column) => symbols[column] ?? '')].flatMap(([symbol, members]) => {
    const located = priceHeaders.locate(members.map((column) => fields[column]));
    const found: Columns = {};
    for (const field of [...valueColumns, 'symbol', 'currency'] as const) {
      const [first, ...others] = located[field]?.map((position) => members[position]) ?? [];
      if (!others.every((other) => isHarmless(field, first, other))) throw repeated(sheet, start, field, fields[first]);
      if (first !== undefined) found[field] = first;
    }
    const columns = withMapped({ ...found, ...auxiliaryColumns(members, fields, sample, found, located) }, mapped);
    const close = columns.close ?? columns.adjClose;
    return close === undefined ? [] : [{ symbol: symbol || undefined, columns: { ...columns, close } }];
  });
}

function repeated(sheet: Sheet, start: number, field: Field, name: string): InputError {
  return new InputError(
    `${placeOf(sheet, start - 1)}: two columns are called ${quote(name)}. ` +
      `Rename one, or choose by position from 1 with \`data.columns.${field}: NUMBER\`.`,
  );
}

const isClockLike = (text: string) => /^(\d\d?:\d\d|\d{1,6}$|0[.,]\d+$|1899-|190[04]-|1970-01-01T)/.test(text);

/** Tables side by side each have their own dates, on their left. */
function timeColumns(fields: readonly string[], sample: readonly Row[], close: number, mayBeUnnamed: boolean): Columns {
  const holdsTimes = (column: number) => sample.some((row) => isTimeLike(row[column]));
  const holdsClocks = (column: number) => sample.some((row) => isClockLike(cellText(row[column])));
  const nearest = (columns: number[] = []) => columns.findLast((column) => column < close) ?? columns[0];
  // What is named like a date but holds none, such as "Day" or "Index", is passed over.
  const dated = fields.map((field, column) => (namesDate(field) && holdsTimes(column) ? field : ''));
  const isValue = priceHeaders.match(fields[0]) !== undefined && sample.every((row) => isNumberLike(row[0]));
  const unnamed = mayBeUnnamed && !isValue && holdsTimes(0) ? 0 : undefined;
  const date = nearest(priceHeaders.locate(dated).date) ?? unnamed;
  const time = nearest(clockHeaders.locate(fields.map((field, column) => (column === date ? '' : field))).time);
  if (date === undefined || time === undefined) return { date };
  if (holdsClocks(time)) return { date, time };
  const distinct = (column: number) => new Set(sample.map((row) => cellText(row[column]))).size;
  return { date: holdsTimes(time) && distinct(time) > distinct(date) ? time : date };
}

function layoutAt(sheet: Sheet, index: number, options: ReadOptions, mayBeUnnamed: boolean): Layout | undefined {
  const header = sheet.head[index];
  if (isTimeLike(header[0]) || header.some(isWrittenTime)) return undefined;
  const mapped = mappedColumns(header, options);
  const heading = mapped && headingAt(sheet, index, !isBlank(header[mapped.close ?? mapped.adjClose ?? -1]));
  if (!heading) return undefined;
  // pandas gives the name of its index a row of its own.
  const next = sheet.head[heading.start] ?? [];
  const indexColumn = next.filter((cell) => !isBlank(cell)).length === 1 ? next.findIndex(namesDate) : -1;
  const start = heading.start + Number(indexColumn >= 0);
  const sample = sheet.head
    .slice(start)
    .filter((row) => !row.every(isBlank))
    .slice(0, ROWS_SAMPLED);
  if (!sample.some((row) => row.some(isTimeLike))) return undefined;
  const fields = heading.fields.map((field, column) => {
    const namesIndices = /^index$/i.test(field) && sample.every((row) => /^\W?\d*[A-Z.]/.test(cellText(row[column])));
    if (namesIndices && !isTimeLike(sample[0][column])) return 'index name';
    // A candle's start is its time, while on German sites it is the opening price.
    const holdsStamps = (row: Row) =>
      isWrittenTime(row[column]) || (isTimeLike(row[column]) && Number(row[column]) > MIN_EPOCH);
    if (/^(start|from|ts|t)$/i.test(field) && sample.every(holdsStamps)) return 'start time';
    return column === indexColumn ? 'date' : field;
  });
  const groups = findSeries(sheet, { ...heading, fields }, sample, mapped);
  const hasOwnDates = (priceHeaders.locate(fields).date?.length ?? 0) > 1;
  let times: Columns | undefined;
  const series = groups.map(({ symbol, columns }) => {
    if (!times || hasOwnDates) times = timeColumns(fields, sample, columns.close ?? 0, mayBeUnnamed);
    return { symbol, columns: withMapped({ ...times, ...columns }, mapped) };
  });
  const isDated = ({ columns }: SymbolColumns) =>
    columns.date !== undefined && sample.some((row) => isTimeLike(row[columns.date ?? 0]));
  if (series.length === 0 || !series.every(isDated)) return undefined;
  checkEncoding(sheet, header, index);
  return { sheet, header, start, series };
}

/** A header that names a close. One that also names its dates is preferred, as a preamble may hold small tables. */
export function findNamedLayout(sheet: Sheet, options: ReadOptions): Layout | undefined {
  for (const mayBeUnnamed of [false, true]) {
    for (const index of sheet.head.keys()) {
      const layout = layoutAt(withFullHeader(sheet, index), index, options, mayBeUnnamed);
      if (layout) return layout;
    }
  }
  return undefined;
}
