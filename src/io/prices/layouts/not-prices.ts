import { quantiles } from '../../../core/numeric/statistics.ts';
import type { ReadOptions } from '../../../market/read-options.ts';
import { HeaderNames, isShortTicker, listHeaders, looksLikeTicker, names } from '../../tables/headers.ts';
import { placeOf } from '../../tables/sheet.ts';
import { type DatedRows, sampleColumns } from './dated-rows.ts';
import { type Layout, NoPricesError } from './layout.ts';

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
export function checkNotFigures({ sheet, headerIndex }: DatedRows, symbols: readonly string[]): void {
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
  return quantiles(moves, [0.5])[0] <= MAX_MEDIAN_MOVE;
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
