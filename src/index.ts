import { threadExecutor } from './app/threads.ts';
import { provideThreads } from './compute/executor.ts';

provideThreads(threadExecutor);

export { audit } from './app/audit.ts';
export { type BacktestFileOptions, backtestFile, type FileBacktest } from './app/backtest.ts';
export { type CompareOptions, compare } from './app/compare.ts';
export { demo } from './app/demo.ts';
export { exportOnnx, exportRules } from './app/export.ts';
export { fetchPrices } from './app/fetch.ts';
export { type LoadedMarket, type LoadOptions, loadMarket } from './app/inputs/load-market.ts';
export { readStudy } from './app/inputs/study-config.ts';
export { inspectPrices } from './app/inspect.ts';
export * from './app/queue/public.ts';
export { type ReplicateOptions, type Replication, replicate } from './app/replicate.ts';
export { type Run, type RunOptions, run } from './app/run.ts';
export type { SearchResult } from './app/search/command.ts';
export { type SelectOptions, select } from './app/select.ts';
export { type SignalsOptions, signals } from './app/signals.ts';
export { track } from './app/track.ts';
export { type TuneOptions, tune } from './app/tune.ts';
export * from './browser.ts';
export * from './io/models/public.ts';
export * from './io/prices/public.ts';
export { type RunRecord, readRunModel, readRunRecord } from './io/run-folder.ts';
export type { Tracking } from './study/track-record.ts';
export type { DailySignals } from './ui/daily-view.ts';

// These two load their servers' libraries only when called, which keeps importing the package quick.

/** Starts the web app, on this machine alone. */
export const serve: typeof import('./server/serve.ts').serve = async (options) =>
  (await import('./server/serve.ts')).serve(options);

/** Runs a queue's jobs on this machine's threads, until the signal. */
export const serveQueue: typeof import('./app/queue/worker.ts').serveQueue = async (url, options) =>
  (await import('./app/queue/worker.ts')).serveQueue(url, options);
