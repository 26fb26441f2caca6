import { InputError } from '../../../core/input-error.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import { isShortTicker, looksLikeTicker, namesRowIndex } from '../../tables/headers.ts';
import { isMissing } from '../../tables/numbers.ts';
import { checkEncoding, isBlank, nameIn, placeOf, quote } from '../../tables/sheet.ts';
import { type DatedRows, liesBetween, sampleColumns } from './dated-rows.ts';
import { type Layout, mappedColumns } from './layout.ts';
import { checkNotFigures } from './not-prices.ts';
import { namesDate, priceHeaders } from './price-headers.ts';

const MAX_BAR_COLUMNS = 14;
const NOT_A_SYMBOL = /^(values?|level|rate|wert|valeur|valor|wartość|0|x|y)$/i;

/** A high and a low around a third column, no further apart than a few of its moves: one stock's bars, not three stocks. */
function looksLikeBars(columns: readonly number[][]): boolean {
  const total = (sizes: number[]) => sizes.reduce((sum, size) => sum + (Math.abs(size) || 0), 0);
  const isBar = (low: number[], middle: number[], high: number[]) =>
    new Set([low, middle, high]).size === 3 &&
    liesBetween(low, middle, high) &&
    total(high.map((value, i) => value - low[i])) <= 4 * total(middle.map((value, i) => value - middle[i - 1]));
  return columns.some((low) => columns.some((high) => columns.some((middle) => isBar(low, middle, high))));
}

/** LOW and OPEN are tickers too, but only among many others. */
function namesFields(symbols: readonly string[]): boolean {
  const fields = symbols.filter((name) => priceHeaders.match(name) && !namesDate(name));
  const isFew = fields.length === 1 || fields.length <= symbols.length / 4;
  return fields.length > 0 && !(isFew && (fields.every(looksLikeTicker) || symbols.length > MAX_BAR_COLUMNS));
}

/** A column of closes for each symbol. One that is empty at first may belong to a later listing. */
export function findWideLayout(data: DatedRows, options: ReadOptions): Layout | undefined {
  const { sheet, start, date, rows, numeric, headerIndex } = data;
  const header = sheet.head[headerIndex];
  const mapped = mappedColumns(header, options);
  if (!mapped || Object.entries(mapped).some(([field, column]) => field !== 'date' || column !== date))
    return undefined;
  const countsRows = (column: number) =>
    namesRowIndex(header[column]) ||
    (rows.length > 2 &&
      /^(index|id|row|no\.?|#)$/i.test(nameIn(header[column])) &&
      rows.every((row, i) => Number(row[column]) === Number(rows[0][column]) + i));
  const named = [...header.keys()].filter(
    (column) => column !== date && !isBlank(header[column]) && !countsRows(column),
  );
  const holdsNumbers = new Set(numeric);
  const columns = named.filter((column) => holdsNumbers.has(column) || rows.every((row) => isMissing(row[column])));
  const symbols = columns.map((column) => nameIn(header[column]));
  const areTickers = symbols.every(isShortTicker);
  const holdsSymbols = named.some(
    (column) => !holdsNumbers.has(column) && priceHeaders.match(header[column])?.field === 'symbol',
  );
  if (columns.length === 0 || holdsSymbols || namesFields(symbols)) return undefined;
  if (!areTickers && numeric.length <= MAX_BAR_COLUMNS && looksLikeBars(sampleColumns(data, numeric, options)))
    return undefined;
  checkEncoding(sheet, header, headerIndex);
  checkNotFigures(data, symbols);
  const twice = symbols.toSorted().find((name, i, sorted) => name === sorted[i - 1]);
  if (twice)
    throw new InputError(`${placeOf(sheet, headerIndex)}: two columns are called ${quote(twice)}. Remove one.`);
  const series = columns.map((close, i) => ({
    symbol: symbols.length === 1 && NOT_A_SYMBOL.test(symbols[i]) ? undefined : symbols[i],
    columns: { date, close },
  }));
  return { sheet, header, start, series };
}
