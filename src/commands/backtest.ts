import { type Backtest, backtest } from '../backtest/backtest.ts';
import type { TradingOptions } from '../backtest/options.ts';
import type { Strategy } from '../backtest/strategies/custom.ts';
import { messagesOf, type Notice } from '../core/notice.ts';
import type { ProgressOptions } from '../core/progress.ts';
import { version } from '../core/version.ts';
import type { Signals } from '../forecast/signals.ts';
import { checkOutputFolder, writeFolder } from '../io/output-folder.ts';
import type { Output } from '../io/own-files.ts';
import { reportFiles } from '../io/reports/report-files.ts';
import { BACKTEST_FILES, BACKTEST_FORMAT, type BacktestRecord, backtestFiles } from '../io/results/backtest-folder.ts';
import { hashPrices } from '../io/results/run-folder.ts';
import { latestIdeaSignals } from '../live/idea-signals.ts';
import type { DataWarning, Market } from '../market/market.ts';
import { excessReturns } from '../metrics/sharpe.ts';
import { latestRanges } from '../report/run/chart-ranges.ts';
import { chartedSignals } from '../report/run/run-charts.ts';
import type { SweepRecord } from '../report/search/sweep-sections.ts';
import type { WorkerOptions } from '../runtime/threads.ts';
import { type Idea, type IdeaConfig, ideaInWords, isFromFile, parseIdea, savedIdea } from '../study/idea.ts';
import { type IdeaSummary, judgeBacktest } from '../study/judge-signals.ts';
import { checkPlugins, type Plugins } from '../study/plugins.ts';
import { customStrategyOf, setsWeights } from '../study/run-study.ts';
import { checkHasSomethingToTrade, signalsOfIdea, withPluginStrategy } from './inputs/idea-signals.ts';
import { type LoadOptions, loadIndex, loadMarket } from './inputs/load-market.ts';
import { readIdea, rerunnableOutput } from './inputs/study-config.ts';
import { withAbsolutePaths, withRelativePaths } from './inputs/study-paths.ts';
import { storeBeside } from './search/counted-study.ts';
import { gridOfIdea, sweepIdea } from './search/sweep.ts';

export interface IdeaOptions extends WorkerOptions, ProgressOptions {
  /** Its strategy is traded: the one that `customStrategy` names, or its only one. */
  readonly plugins?: Plugins;
  /** A folder for the results. The backtest then counts as a trial in the folder that holds it. */
  readonly out?: string;
  /** How many ideas were tried on these prices, this one included, if more than were counted. */
  readonly trials?: number;
}

export interface FileBacktest extends Backtest {
  /** The verdict and its evidence. After a sweep, they and the backtest are of the winner's final test. */
  readonly summary: IdeaSummary & Partial<SweepRecord>;
  readonly folder?: string;
  readonly priceWarnings: readonly DataWarning[];
  /** The signals that were left out or moved. */
  readonly signalWarnings: readonly string[];
  /** The same in full. */
  readonly noticeDetails: readonly Notice[];
}

function candidateOf(idea: Idea): object {
  const { format, prices, data, ...candidate } = savedIdea(idea);
  return candidate;
}

/** Stores the backtest as a trial, and counts all of those on these prices. A file or a plugin counts by what it gave. */
async function countTrial(
  folder: string,
  market: Market,
  idea: Idea,
  { curves }: Backtest,
  swept?: readonly Idea[],
): Promise<number> {
  const store = storeBeside(folder, market, hashPrices(market));
  if (swept) await store.addSweep('backtest', swept.map(candidateOf));
  const returns = Float32Array.from(excessReturns(curves.equity, curves.riskFree));
  const isOutsideConfig = isFromFile(idea) || idea.customStrategy !== undefined;
  await store.log('backtest').remember(candidateOf(idea), 'backtest', async () => ({ returns }), isOutsideConfig);
  return store.count();
}

interface JudgedIdea {
  readonly market: Market;
  readonly signals: Signals;
  readonly study: Idea;
  readonly backtest: Backtest;
  readonly summary: IdeaSummary;
}

async function saveBacktest(output: Output, result: JudgedIdea, signal?: AbortSignal): Promise<void> {
  const { market, signals, study, backtest: traded, summary } = result;
  const record: BacktestRecord = {
    format: BACKTEST_FORMAT,
    command: 'backtest',
    version,
    createdAt: new Date().toISOString(),
    pricesHash: hashPrices(market),
    ...summary,
    signals: isFromFile(study) ? [] : latestIdeaSignals(market, signals, study.horizon),
    study: savedIdea(withRelativePaths(study, output.folder)),
  };
  const ranges = record.signals.length > 0 ? latestRanges(market, record.signals, study.horizon) : [];
  const pages = await reportFiles(
    result,
    chartedSignals(market, signals, traded.trades, (stock) => ranges[stock]),
    record,
  );
  await writeFolder(output, { ...backtestFiles(traded, record), ...pages }, signal);
}

/**
 * Trades and judges a rule, a file of signals, scores or weights, or a strategy, on price files, folders or tickers.
 *
 * @example
 * const { summary } = await backtestIdea({ prices: 'prices/', rule: 'close > sma(close, 50)' });
 * console.log(summary.verdict);
 */
export async function backtestIdea(config: IdeaConfig, options: IdeaOptions = {}): Promise<FileBacktest> {
  const { out: folder, plugins = {}, threads, executor, onProgress, signal } = options;
  const given = withAbsolutePaths(parseIdea(withPluginStrategy(parseIdea(config), checkPlugins(plugins))));
  const strategy = customStrategyOf(given, plugins);
  checkHasSomethingToTrade(given);
  const grid = gridOfIdea(given, options);
  const output =
    folder === undefined ? undefined : await rerunnableOutput({ folder, kind: 'backtest' }, given, readIdea);
  if (output) await checkOutputFolder(output, [...BACKTEST_FILES, ...(setsWeights(given) ? ['weights.csv'] : [])]);
  const { trading, horizon } = given;
  const data = { ...given.data, threads, executor, onProgress, signal };
  const market = await loadMarket(given.prices, data);
  const index = trading.benchmark ? await loadIndex(trading.benchmark, market, data) : undefined;
  const swept = grid && (await sweepIdea(market, given, grid, options));
  const idea = swept?.winner ?? given;
  const { signals, notices, isCausal, firstDay } = await signalsOfIdea(market, idea);
  const traded = backtest(market, signals, trading, { strategy, index, firstDay });
  const stored = output ? await countTrial(output.folder, market, idea, traded, swept?.tried) : 1;
  const trials = Math.max(options.trials ?? 1, stored, swept?.tried.length ?? 1);
  // Of a sweep's candidates only the winner meets the final test, so the others do not widen its intervals.
  const tested = trials - (swept ? swept.tried.length - 1 : 0);
  const judging = { trading, horizon, strategy, trials: tested, isCausal, notices };
  const judged = judgeBacktest(market, signals, traded, judging);
  const summary = {
    idea: ideaInWords(idea) + (swept ? `, the sweep's winner, from ${idea.testFrom} on` : ''),
    ...judged,
    ...swept?.recordFor(trials),
  };
  if (output) await saveBacktest(output, { market, signals, study: idea, backtest: traded, summary }, signal);
  const said = { priceWarnings: market.warnings, signalWarnings: messagesOf(notices), noticeDetails: notices };
  return Object.assign(traded, { summary, folder, ...said });
}

export interface BacktestFileOptions extends Pick<IdeaOptions, 'out'> {
  readonly trading?: TradingOptions;
  readonly data?: LoadOptions;
  /** Your own strategy, in place of the one in `trading`. */
  readonly strategy?: Strategy;
}

/** `backtestIdea` for a file of signals. */
export function backtestFile(
  prices: string | readonly string[],
  signalsPath: string,
  { data: { threads, executor, onProgress, signal, ...data } = {}, trading, strategy, out }: BacktestFileOptions = {},
): Promise<FileBacktest> {
  const config = { prices: [prices].flat(), signals: signalsPath, data, trading, customStrategy: strategy && 'own' };
  return backtestIdea(config, {
    out,
    threads,
    executor,
    onProgress,
    signal,
    plugins: strategy && { strategies: { own: strategy } },
  });
}
