import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import pLimit from 'p-limit';
import { encodeChunks } from '../../core/codec.ts';
import { whole } from '../../core/format.ts';
import { reword, rewording } from '../../core/notice.ts';
import type { Document } from '../../report/document.ts';
import { DOCUMENT_FORMAT, type DocumentRecord } from '../../report/document.ts';
import { type ChartedStock, chartedStocks, reportCharts, stockChart } from '../../report/run/run-charts.ts';
import type { ReportContent, RunDetail } from '../../report/run/run-detail.ts';
import { runDetail } from '../../report/run/run-detail.ts';
import { stocksInWords } from '../../report/run-words.ts';
import { allowingWords, answersOf, directionWarning } from '../../report/verdict-blocks.ts';
import { asLabel } from '../../report/wording.ts';
import type { StudyResult } from '../../study/run-study.ts';
import { toYaml } from '../config-file.ts';
import type { FileContent } from '../files.ts';
import { checkOutputFolder, DEFAULT_WORKSPACE, datedFolder, writeFolder } from '../output-folder.ts';
import type { BacktestRecord } from '../results/backtest-folder.ts';
import type { NewRunRecord, ResultRecord } from '../results/run-folder.ts';
import { reportPage } from './report-page.ts';

export const CHARTS_FILE = 'charts.treecast';
export const CHARTS_FORMAT = { name: 'charts', version: 1 };
const MAX_WARNINGS = 10_000;
/** The size of Node's thread pool, on which gzip runs. */
const GZIP_CONCURRENCY = 4;

/** What the web app draws a run from, beside its result.json. */
export interface RunCharts {
  readonly detail: RunDetail;
  /** Each a `StockChart` as gzipped JSON. */
  readonly stocks: readonly { readonly symbol: string; readonly chart: Uint8Array }[];
}

// Given bytes, gzip lets go of the text at once. Thousands of charts would otherwise pile up in V8's heap.
const zipped = (value: unknown) =>
  promisify(gzip)(Buffer.from(JSON.stringify(value)), { level: 1, chunkSize: 2 ** 17 });
const labelled = (content: ReportContent): unknown => JSON.parse(JSON.stringify(content, rewording(asLabel)));
const leakLines = (leaks: readonly string[]) => leaks.map((leak) => `Leaks the future: ${leak}`);

function gistOf({ leaks, findings, verdict, trials, notices }: ResultRecord): string[] {
  return [
    ...leakLines(leaks),
    `Verdict${allowingWords(trials)}`,
    ...answersOf(findings).map(({ title, answer, summary, interval }) => `${title}: ${answer}. ${summary} ${interval}`),
    ...directionWarning({ verdict, trials }).map(({ text }) => text),
    ...notices.map((text) => reword(text, asLabel)),
  ];
}

async function runHtml(
  record: ResultRecord,
  config: string,
  detail: RunDetail,
  stocks: readonly ChartedStock[],
): Promise<string> {
  const { symbols, charts, omissions } = reportCharts(stocks, record.signals);
  const warnings = record.warnings.slice(0, MAX_WARNINGS);
  if (warnings.length < record.warnings.length)
    omissions.push(
      `${whole(warnings.length)} of ${whole(record.warnings.length)} findings about the prices are listed. All are in result.json.`,
    );
  const content: ReportContent = {
    run: { ...detail, omissions: [...omissions, ...detail.omissions], record: { ...record, warnings }, config },
    charted: symbols,
  };
  const parts = await pLimit(GZIP_CONCURRENCY).map([labelled(content), ...charts], zipped);
  return reportPage({ title: stocksInWords(record.stocks), paragraphs: gistOf(record), parts });
}

/** A study's report.html alone. */
export const studyHtml = (result: StudyResult, record: NewRunRecord) =>
  runHtml(record, toYaml(record.study), runDetail(result), chartedStocks(result));

/** report.html, and the charts in full for the web app. */
export async function reportFiles(
  result: Pick<StudyResult, 'backtest' | 'study'>,
  charted: readonly ChartedStock[],
  record: NewRunRecord | BacktestRecord,
): Promise<Record<string, FileContent>> {
  const detail = runDetail(result);
  const stocks = await pLimit(GZIP_CONCURRENCY).map(charted, (stock) =>
    zipped(stockChart(stock)).then((bytes) => ({ symbol: stock.symbol, chart: new Uint8Array(bytes) })),
  );
  return {
    'report.html': await runHtml(record, toYaml(record.study), detail, charted),
    [CHARTS_FILE]: encodeChunks(CHARTS_FORMAT, { detail, stocks } satisfies RunCharts),
  };
}

/** A document as one page that works offline. */
export async function documentHtml(document: Document): Promise<string> {
  const parts = [await zipped(labelled({ document }))];
  return reportPage({ title: document.title, paragraphs: [...leakLines(document.leaks), document.lead], parts });
}

const DOCUMENT_FILES = ['document.json', 'report.html'];

/** Where a command will write: `out`, or a new folder under runs/. Call it before the work, so that a bad one fails early. */
export async function documentFolder(command: string, out?: string, otherFiles: readonly string[] = []) {
  const folder = out ?? datedFolder(DEFAULT_WORKSPACE, `${command}-`);
  await checkOutputFolder({ folder, kind: 'document' }, [...DOCUMENT_FILES, ...otherFiles]);
  return folder;
}

/** Writes document.json, report.html and any other `files`: all of them or none. */
export async function saveDocument(
  folder: string,
  command: string,
  document: Document,
  { files, signal }: { files?: Readonly<Record<string, FileContent>>; signal?: AbortSignal } = {},
): Promise<void> {
  const record: DocumentRecord = { format: DOCUMENT_FORMAT, command, createdAt: new Date().toISOString(), document };
  const pages = { 'document.json': `${JSON.stringify(record)}\n`, 'report.html': await documentHtml(document) };
  await writeFolder({ folder, kind: 'document' }, { ...pages, ...files }, signal);
}
