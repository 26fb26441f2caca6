import { type Backtest, backtest } from '../backtest/backtest.ts';
import { type TradingOptions, tradingSchema } from '../backtest/options.ts';
import type { Strategy } from '../backtest/strategies/custom.ts';
import type { Notice } from '../core/notice.ts';
import { parseOptions } from '../core/parse-options.ts';
import { checkOutputFolder, writeFolder } from '../io/output-folder.ts';
import { equityCsv, tradesCsv, weightsCsv } from '../io/results/row-files.ts';
import { readSignals } from '../io/signals-file.ts';
import type { DataWarning } from '../market/market.ts';
import { styleOf } from '../market/read-options.ts';
import { type LoadOptions, loadIndex, loadMarket } from './inputs/load-market.ts';

const BACKTEST_FILES = ['equity.csv', 'trades.csv'];

export interface BacktestFileOptions {
  readonly trading?: TradingOptions;
  readonly data?: LoadOptions;
  /** Your own strategy, in place of the one in `trading`. */
  readonly strategy?: Strategy;
  /** A folder for trades.csv and equity.csv. */
  readonly out?: string;
}

export interface FileBacktest extends Backtest {
  readonly priceWarnings: readonly DataWarning[];
  /** The signals that were left out or moved. */
  readonly signalWarnings: readonly string[];
  /** The same in full. */
  readonly noticeDetails: readonly Notice[];
}

/** Trades the signals in a file on any mix of price files, folders and tickers. */
export async function backtestFile(
  prices: string | readonly string[],
  signalsPath: string,
  { data = {}, strategy, out, ...options }: BacktestFileOptions = {},
): Promise<FileBacktest> {
  const trading = parseOptions(tradingSchema, options.trading ?? {}, 'trading');
  const output = out === undefined ? undefined : ({ folder: out, kind: 'backtest' } as const);
  if (output) await checkOutputFolder(output, BACKTEST_FILES);
  const market = await loadMarket(prices, data);
  const needsCalls = !strategy && ['follow', 'pyramid'].includes(trading.strategy.kind);
  const { signals, warnings, noticeDetails } = await readSignals(signalsPath, market, { needsCalls, ...styleOf(data) });
  const index = trading.benchmark ? await loadIndex(trading.benchmark, market, data) : undefined;
  const result = backtest(market, signals, trading, { strategy, index });
  if (output)
    await writeFolder(output, {
      'equity.csv': equityCsv(result.curves),
      'trades.csv': tradesCsv(result.trades),
      'weights.csv': weightsCsv(result.weights),
    });
  return Object.assign(result, { priceWarnings: market.warnings, signalWarnings: warnings, noticeDetails });
}
