// The CSV files of results. One can have millions of lines, so the text is made a piece at a time.

import type { Curves, TargetWeight, Trade } from '../../backtest/types.ts';
import { type Cell, type CsvColumns, csvCell, csvLine, recordLine } from '../../core/csv.ts';
import { range } from '../../core/numeric/arrays.ts';
import { formatTimes } from '../../core/time.ts';
import { areDefaultThresholds, thresholdsOf } from '../../dataset/labels.ts';
import { rangesAmong } from '../../forecast/fold-runner.ts';
import { RANGE_NAMES } from '../../forecast/range/predict.ts';
import { SIGNAL_NAMES } from '../../forecast/signals.ts';
import type { Market, PriceHistory } from '../../market/market.ts';
import { valueColumns } from '../../market/rows.ts';
import type { FeatureTable } from '../../study/feature-table.ts';
import type { StudyResult } from '../../study/run-study.ts';

/** V8 frees a text of over 128 KB much later, which raises the peak memory of a large run. */
const LINES_A_PIECE = 600;

function* linesInPieces(header: readonly string[], count: number, lineOf: (row: number) => string): Generator<string> {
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
  const { probabilities, expectedReturn, score, signal, fold, folds } = predictions;
  const classes = folds.flatMap(({ thresholds }) => thresholds ?? thresholdsOf(study.label) ?? []);
  const endings = classes.every(areDefaultThresholds) ? [] : classes.map((one) => `,${one.sellBelow},${one.buyAbove}`);
  const names = [
    ...['p_sell', 'p_hold', 'p_buy', 'score', 'signal', ...RANGE_NAMES],
    ...(expectedReturn ? ['expected_return'] : []),
    ...(endings.length > 0 ? ['sell_below', 'buy_above'] : []),
  ];
  let columns: (Float64Array | undefined)[] = [];
  return rowsCsv(dataset.market, predictions, names, (row) => {
    const inPiece = row % LINES_A_PIECE;
    if (inPiece === 0) {
      const ranges = rangesAmong(predictions, range(row, Math.min(score.length, row + LINES_A_PIECE)));
      columns = RANGE_NAMES.map((name) => ranges?.[name]);
    }
    const probabilityCells = probabilities ? numberCells(probabilities, row, 3) : ',,';
    const rangeCells = JSON.stringify(columns.map((column) => column?.[inPiece])).slice(1, -1);
    const ending = expectedReturn ? `,${numberCells(expectedReturn, row, 1)}` : (endings[fold[row]] ?? '');
    return `${probabilityCells},${numberCells(score, row, 1)},${SIGNAL_NAMES[signal[row] + 1]},${rangeCells}${ending}`;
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

function recordsCsv<Row>(records: readonly Row[], columns: CsvColumns<Row>): Iterable<string> {
  const lineOf = recordLine(columns);
  return linesInPieces(Object.keys(columns), records.length, (row) => lineOf(records[row]));
}

/** The text of trades.csv. */
export function tradesCsv(trades: readonly Trade[]): Iterable<string> {
  return recordsCsv(trades, {
    symbol: (trade) => trade.symbol,
    side: (trade) => trade.side,
    entry_date: (trade) => trade.entryDate,
    entry_price: (trade) => trade.entryPrice,
    exit_date: (trade) => trade.exitDate,
    exit_price: (trade) => trade.exitPrice,
    shares: (trade) => trade.shares,
    quoted_shares: (trade) => trade.quotedShares,
    pnl: (trade) => trade.pnl,
    return: (trade) => trade.return,
    costs: (trade) => trade.costs,
    bars: (trade) => trade.bars,
    exit_reason: (trade) => trade.exitReason,
    quoted_entry_price: (trade) => trade.quotedEntryPrice,
    quoted_exit_price: (trade) => trade.quotedExitPrice,
  });
}

/** The text of equity.csv. */
export function equityCsv(curves: Curves): Iterable<string> {
  const columns = {
    equity: curves.equity,
    cash: curves.cash,
    exposure: curves.exposure,
    drawdown: curves.drawdown,
    benchmark: curves.benchmark,
    benchmark_at_exposure: curves.benchmarkAtExposure,
    last_move: curves.lastMove,
    ...(curves.index && { index: curves.index }),
    rebalanced: curves.rebalanced,
  };
  const values = Object.values(columns);
  const dates = formatTimes(curves.time);
  return linesInPieces(['date', ...Object.keys(columns)], dates.length, (i) =>
    csvLine([dates[i], ...values.map((column) => column[i])]),
  );
}

/** The text of weights.csv, or nothing for a strategy that set no weights. */
export function weightsCsv(weights: readonly TargetWeight[]): Iterable<string> | undefined {
  if (weights.length === 0) return undefined;
  return linesInPieces(['date', 'symbol', 'weight'], weights.length, (i) =>
    csvLine([weights[i].date, weights[i].symbol, weights[i].weight]),
  );
}
