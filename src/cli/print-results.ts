// What each command prints: its warnings to stderr, then JSON or the blocks of src/report.

import type { FileBacktest } from '../commands/backtest.ts';
import type { Inspection } from '../commands/inspect.ts';
import type { Replication } from '../commands/replicate.ts';
import type { Run } from '../commands/run.ts';
import { messagesOf } from '../core/notice.ts';
import { formatTime } from '../core/time.ts';
import type { Downloads } from '../io/download/download.ts';
import type { RiskResult } from '../live/account-risk.ts';
import type { DailySignals } from '../live/daily-view.ts';
import type { Tracking } from '../live/track-record.ts';
import { dailySections, trackBlocks } from '../report/daily/daily-blocks.ts';
import { dailyCsv } from '../report/daily/daily-csv.ts';
import { paperAccountBlocks } from '../report/daily/paper-account-blocks.ts';
import { inspectedTable, stocksTable, warningsBlock } from '../report/price-blocks.ts';
import { riskDocument } from '../report/risk-blocks.ts';
import { ideaSections } from '../report/run/idea-blocks.ts';
import { runSections } from '../report/run/run-summary.ts';
import { printDataWarnings, printJson, warn } from './output.ts';
import { printBlocks, printDocument, printSections } from './print-blocks.ts';

const MAX_REPLICATION_ROWS = 25;

export function printRun({ record, folder }: Run, json?: boolean): void {
  printDataWarnings(record.warnings, record.folds.length > 0 ? record.trading : undefined);
  record.notices.forEach(warn);
  if (json) printJson({ ...record, folder });
  else printSections(runSections(record), { leaks: record.leaks, folder });
}

export function printDaily(result: DailySignals, { json, csv }: { json?: boolean; csv?: boolean }): void {
  const { log } = result;
  printDataWarnings(result.warnings);
  if (json) printJson(result);
  else if (csv) process.stdout.write(dailyCsv(result));
  else printSections(dailySections(result));
  for (const notice of result.notices) warn(notice);
  if (log.error) warn(`These signals were not logged, so "treecast track" will not score them. ${log.error}`);
  const areOnScreen = !json && !csv && process.stdout.isTTY && process.stderr.isTTY;
  if (!areOnScreen) for (const { message } of result.problems) warn(message);
}

export function printTracking(tracking: Tracking, json?: boolean): void {
  printDataWarnings(tracking.warnings);
  for (const notice of tracking.notices) warn(notice);
  if (json) printJson(tracking);
  else printBlocks([...trackBlocks(tracking), ...paperAccountBlocks(tracking.paperAccount)]);
}

export function printRisk(result: RiskResult, json?: boolean): void {
  printDataWarnings(result.warnings);
  if (json) printJson(result);
  else printDocument(riskDocument(result), undefined, Infinity);
  for (const notice of result.notices) warn(notice);
}

export function printReplication(replication: Replication, json?: boolean): void {
  const { document, forecasts, studyPrices, ...summary } = replication;
  printDataWarnings(summary.warnings);
  if (json) printJson(summary);
  else printDocument(document, summary.folder, MAX_REPLICATION_ROWS);
}

export function printBacktest({ summary, trades, folder }: FileBacktest, json?: boolean): void {
  const { backtest, trading, stocks, ...judged } = summary;
  printDataWarnings(summary.warnings, trading);
  summary.notices.forEach(warn);
  if (json) {
    for (const message of [...summary.leaks, ...messagesOf(trading.flags)]) warn(message);
    printJson({ ...backtest, ...judged, ...trading, trades, folder });
  } else printSections(ideaSections(summary, trades), { leaks: summary.leaks, folder });
}

export function printInspection(inspection: Inspection, json?: boolean): void {
  const { symbols, warnings } = inspection;
  if (json) printJson(inspection);
  else printBlocks([...(symbols.length > 0 ? [inspectedTable(inspection)] : []), warningsBlock(warnings)]);
}

export function printDownloads({ downloads, failures, warnings }: Downloads, json?: boolean): void {
  const symbols = downloads.map(({ history: { symbol, time }, status }) => {
    return { symbol, bars: time.length, first: formatTime(time[0]), last: formatTime(time[time.length - 1]), status };
  });
  if (json) printJson({ symbols, failures, warnings });
  else if (symbols.length > 0) printBlocks([stocksTable(symbols, { title: 'Status', cell: ({ status }) => status })]);
  if (symbols.length > 0) for (const { symbol, message } of warnings) warn(`${symbol}: ${message}`);
}
