import { InputError } from '../../../core/input-error.ts';
import { median } from '../../../core/numeric/statistics.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import {
  HeaderNames,
  isShortTicker,
  listHeaders,
  looksLikeTicker,
  names,
  namesRowIndex,
} from '../../tables/headers.ts';
import { isMissing } from '../../tables/numbers.ts';
import { checkEncoding, isBlank, nameIn, placeOf, quote } from '../../tables/sheet.ts';
import { type DatedRows, liesBetween, sampleColumns } from './dated-rows.ts';
import { type Layout, mappedColumns, NoPricesError } from './layout.ts';
import { namesDate, priceHeaders } from './price-headers.ts';

const MAX_COLUMNS_JUDGED = 20;
const MIN_VALUES_JUDGED = 10;
/** A stock's usual move, even from month to month, is smaller. */
const MAX_MEDIAN_MOVE = 0.2;

const figureHeaders = new HeaderNames({
  figure: names(`
    revenue, revenues, total revenue, sales, net sales, turnover, eps, diluted eps, basic eps, eps estimate, reported eps,
    earnings, earnings per share, net income, operating income, profit, net profit, gross profit, ebit, ebitda, margin,
    assets, total assets, liabilities, total liabilities, debt, total debt, book value, cash flow, free cash flow,
    market cap, shares outstanding, p/e, pe ratio, p/b, roe, roa, dividend yield, return, returns, daily return, signal,
    score, sentiment, umsatz, gewinn, chiffre d'affaires, ingresos, receita, przychody, 营业收入, 净利润`),
  record: names(`
    amount, balance, running balance, closing balance, available balance, running bal, debit, credit, debit amount, credit amount,
    withdrawal, withdrawals, deposit, deposits, withdrawal amt, deposit amt, paid in, paid out, money in, money out, fee, fees,
    quantity, betrag, saldo, soll, haben, montant, solde, importe, kwota, 金额, 余额,
    temperature, temp, max temp, min temp, mean temp, temp max, temp min, max temperature, min temperature, mean temperature,
    tmax, tmin, tavg, prcp, precipitation, precip, rain, rainfall, snowfall, humidity, pressure, wind speed, dew point,
    temperatur, niederschlag, temperatura, visitors, page views, steps, calories`),
});

/** EPS, ROE and RAIN are tickers too, but only as a few among others. */
function checkNotFigures({ sheet, headerIndex }: DatedRows, symbols: readonly string[]): void {
  const figures = symbols.filter(
    (symbol) => figureHeaders.match(symbol) || /^(temperature|precipitation|humidity|amount)/i.test(symbol),
  );
  const isFew =
    figures.length <= symbols.length / 2 &&
    figures.filter((name) => figureHeaders.match(name)?.field === 'record').length < 2;
  if (figures.every(isShortTicker) && isFew) return;
  throw new NoPricesError(
    `${placeOf(sheet, headerIndex)}: ${listHeaders(figures)} reads as figures, not as a stock's prices. ` +
      'Give such a table with `data.ownColumns` or, if a column holds closes, name it with `data.columns.close: HEADER`.',
  );
}

function movesLikePrices(column: readonly number[]): boolean {
  const values = column.filter((value) => !Number.isNaN(value));
  if (values.length < MIN_VALUES_JUDGED) return true;
  if (values.filter((value) => value <= 0).length > values.length / 5) return false;
  const moves = values.slice(1).map((value, i) => Math.abs(Math.log(value / values[i])));
  return median(moves) <= MAX_MEDIAN_MOVE;
}

/** For a table that has no column called close: what speaks against taking its numbers for prices. */
export function doubtAbout(data: DatedRows, { header, series }: Layout, options: ReadOptions): string | undefined {
  const judged = series.slice(0, MAX_COLUMNS_JUDGED);
  const closes = judged.map(({ columns }) => columns.close as number);
  const samples = sampleColumns(data, closes, options);
  const erratic = closes.filter((_, i) => !movesLikePrices(samples[i]));
  const mostlyWords =
    judged.filter(({ symbol }) => symbol && !looksLikeTicker(symbol.split(' ')[0])).length > judged.length / 2;
  const isErratic = erratic.length >= closes.length / 4;
  if (!isErratic && !mostlyWords) return undefined;
  const named = listHeaders((isErratic ? erratic : closes).map((column) => header[column]));
  const reason = isErratic ? 'the numbers do not move like prices' : 'the headers are not tickers';
  return `${placeOf(data.sheet)}: no column is called close, so closing prices were taken from ${named}, although ${reason}. Check that this is a price file.`;
}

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
