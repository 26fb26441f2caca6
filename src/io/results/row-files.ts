// CSV with a line for each stock and day. There can be millions, so the text is made a piece at a time.

import { type Cell, csvCell, csvLine } from '../../core/csv.ts';
import { formatTimes } from '../../core/time.ts';
import { areDefaultThresholds, thresholdsOf } from '../../dataset/labels.ts';
import { RANGE_NAMES } from '../../forecast/range/predict.ts';
import { SIGNAL_NAMES } from '../../forecast/signals.ts';
import type { Market, PriceHistory } from '../../market/market.ts';
import { valueColumns } from '../../market/rows.ts';
import type { FeatureTable } from '../../study/feature-table.ts';
import type { StudyResult } from '../../study/run-study.ts';

const LINES_A_PIECE = 2000;

export function* linesInPieces(
  header: readonly string[],
  count: number,
  lineOf: (row: number) => string,
): Generator<string> {
  yield csvLine(header);
  for (let start = 0; start < count; start += LINES_A_PIECE) {
    let piece = '';
    for (let row = start; row < Math.min(count, start + LINES_A_PIECE); row++) piece += lineOf(row);
    yield piece;
  }
}

function rowsCsv(
  market: Market,
  { day, stock }: { day: Int32Array; stock: Int32Array },
  names: readonly string[],
  cellsOf: (row: number) => string,
): Iterable<string> {
  const dates = formatTimes(market.calendar);
  const symbols = market.stocks.map(({ symbol }) => csvCell(symbol));
  return linesInPieces(
    ['date', 'symbol', ...names],
    day.length,
    (row) => `${dates[day[row]]},${symbols[stock[row]]},${cellsOf(row)}\n`,
  );
}

/** JSON writes numbers faster than anything else does, and writes NaN as null. */
function numberCells(values: Float64Array, row: number, width: number): string {
  const cells = [];
  for (let i = row * width; i < (row + 1) * width; i++) cells.push(values[i]);
  return JSON.stringify(cells).slice(1, -1).replaceAll('null', '');
}

export function featuresCsv(table: FeatureTable): Iterable<string> {
  return rowsCsv(table.market, table, table.names, (row) => numberCells(table.values, row, table.names.length));
}

/** Where the classes are not the default ones, each line ends with the thresholds that its probabilities refer to. */
export function predictionsCsv({ study, dataset, predictions }: StudyResult): Iterable<string> {
  const { probabilities, expectedReturn, score, signal, fold, folds, ranges } = predictions;
  const classes = folds.flatMap(({ thresholds }) => thresholds ?? thresholdsOf(study.label) ?? []);
  const endings = classes.every(areDefaultThresholds) ? [] : classes.map((one) => `,${one.sellBelow},${one.buyAbove}`);
  const names = [
    ...['p_sell', 'p_hold', 'p_buy', 'score', 'signal', ...RANGE_NAMES],
    ...(expectedReturn ? ['expected_return'] : []),
    ...(endings.length > 0 ? ['sell_below', 'buy_above'] : []),
  ];
  const columns = RANGE_NAMES.map((name) => ranges?.[name]);
  return rowsCsv(dataset.market, predictions, names, (row) => {
    const chances = probabilities ? numberCells(probabilities, row, 3) : ',,';
    const range = JSON.stringify(columns.map((column) => column?.[row])).slice(1, -1);
    const ending = expectedReturn ? `,${csvCell(expectedReturn[row])}` : (endings[fold[row]] ?? '');
    return `${chances},${csvCell(score[row])},${SIGNAL_NAMES[signal[row] + 1]},${range}${ending}`;
  });
}

/** Prices as they were read, with the columns that any of them has. A ticker alone cannot tell pence from pounds. */
export function* pricesCsv(histories: readonly PriceHistory[], { withSymbols = false } = {}): Generator<string> {
  const names = valueColumns.filter((name) => histories.some((history) => history[name]));
  const line = (date: string, symbol: string, cells: readonly Cell[]) =>
    csvLine([date, ...(withSymbols ? [symbol] : []), ...cells]);
  const withCurrency = histories.some(({ currency }) => currency);
  yield line('date', 'symbol', withCurrency ? [...names, 'currency'] : names);
  for (const history of histories) {
    const currency = withCurrency ? [history.currency] : [];
    const cellsAt = (row: number) => [...names.map((name) => history[name]?.[row]), ...currency];
    yield formatTimes(history.time)
      .map((date, row) => line(date, history.symbol, cellsAt(row)))
      .join('');
  }
}
