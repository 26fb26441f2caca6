import type { Curves, Trade } from '../../backtest/types.ts';
import { csvLine, toCsv } from '../../core/csv.ts';
import { formatTimes } from '../../core/time.ts';
import { linesInPieces } from './row-files.ts';

/** The text of trades.csv. */
export function tradesCsv(trades: readonly Trade[]): string {
  return toCsv(trades, {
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
