export * from './browser.ts';
export { audit } from './commands/audit.ts';
export {
  type BacktestFileOptions,
  backtestFile,
  backtestIdea,
  type FileBacktest,
  type IdeaOptions,
} from './commands/backtest.ts';
export { type CompareDetails, type CompareOptions, compare } from './commands/compare.ts';
export {
  type BacktestTables,
  type ConvertibleResult,
  type TablesOf,
  toCsv,
  toJson,
  toRecords,
  toReport,
} from './commands/convert.ts';
export type { DailyPriceOptions } from './commands/daily/prices.ts';
export { demo } from './commands/demo.ts';
export { exportOnnx, exportRules, type OnnxExport, type RunRules } from './commands/export.ts';
export { type FetchOptions, fetchPrices } from './commands/fetch.ts';
export { type LoadedMarket, type LoadOptions, loadMarket } from './commands/inputs/load-market.ts';
export { readIdea, readStudy } from './commands/inputs/study-config.ts';
export { type Inspection, inspectPrices } from './commands/inspect.ts';
export { type ReplicateOptions, type Replication, replicate } from './commands/replicate.ts';
export { type RiskOptions, risk } from './commands/risk.ts';
export { type Run, type RunOptions, run } from './commands/run.ts';
export type { SearchResult } from './commands/search/command.ts';
export { sweep } from './commands/search/sweep.ts';
export { type SelectDetails, type SelectOptions, select } from './commands/select.ts';
export { type SignalsOptions, signals } from './commands/signals.ts';
export { type TrackOptions, track } from './commands/track.ts';
export { type TuneDetails, type TuneOptions, tune } from './commands/tune.ts';
export type { SavedModel } from './forecast/saved-model.ts';
export type { Downloads } from './io/download/download.ts';
export { loadModel, saveModel } from './io/models/data-file.ts';
export * from './io/prices/public.ts';
export type {
  EquityRecord,
  FeatureRecord,
  FoldRecord,
  PredictionRecord,
  StockDate,
  TestedRecord,
} from './io/results/records.ts';
export { type RunRecord, readRunModel, readRunRecord } from './io/results/run-folder.ts';
export type { DailySignals } from './live/daily-view.ts';
export type { PaperAccount } from './live/paper-account.ts';
export type { Tracking } from './live/track-record.ts';
export type { SweepRecord } from './report/search/sweep-sections.ts';
export * from './runtime/queue/public.ts';
export type { WorkerOptions } from './runtime/threads.ts';

// These two load their servers' libraries only when called, which keeps importing the package quick.

/** Starts the web app, on this machine alone. */
export const serve: typeof import('./server/serve.ts').serve = async (options) =>
  (await import('./server/serve.ts')).serve(options);

/** Runs a queue's jobs on this machine's threads, until the signal. */
export const serveQueue: typeof import('./runtime/queue/worker.ts').serveQueue = async (url, options) =>
  (await import('./runtime/queue/worker.ts')).serveQueue(url, options);
