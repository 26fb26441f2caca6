import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { encodeChunks } from '../../core/codec.ts';
import { InputError } from '../../core/input-error.ts';
import { leak, notice } from '../../core/notice.ts';
import { version } from '../../core/version.ts';
import type { SavedModel } from '../../forecast/saved-model.ts';
import type { Market } from '../../market/market.ts';
import { signalsCsv } from '../../report/daily/daily-csv.ts';
import { isIdea } from '../../report/run-words.ts';
import { type Idea, parseIdea } from '../../study/idea.ts';
import type { StudyResult } from '../../study/run-study.ts';
import { parseStudy, type Study } from '../../study/schema.ts';
import type { StockSummary, Summary } from '../../study/summary.ts';
import { readConfig, toYaml } from '../config-file.ts';
import { type FileContent, jsonOrNothing, readText } from '../files.ts';
import { loadData, saveData } from '../models/data-file.ts';
import { settleFolder } from '../output-folder.ts';
import { kindsIn } from '../own-files.ts';
import { BACKTEST_FORMAT, type BacktestRecord, type Provenance } from './backtest-folder.ts';
import { equityCsv, predictionsCsv, tradesCsv, weightsCsv } from './row-files.ts';
import { checkSavedStudy } from './saved-study.ts';

export const RUN_FORMAT = 1;
/** A run's model holds learners' states, so raise its version whenever one of those changes shape. */
export const RUN_MODEL_FORMAT = { name: 'run model', version: 1 };

/** The first marks a folder as a run. */
export const RUN_FILES = [
  'result.json',
  'study.yaml',
  'model.treecast',
  'signals.csv',
  'predictions.csv',
  'trades.csv',
  'equity.csv',
  'weights.csv',
  'report.html',
  'charts.treecast',
] as const;

/** The content of result.json. */
export interface RunRecord extends Summary, Provenance {
  /** As study.yaml was written, its paths counting from the run's folder. The first release did not record it. */
  readonly study?: Study;
}

/** As this release writes it. */
export type NewRunRecord = RunRecord & { readonly study: Study };

const list = z.array(z.unknown());
const section = z.record(z.string(), z.unknown()).refine((fields) => Object.keys(fields).length > 0);
const finding = z.object({ status: z.string(), summary: z.string() });
const byQuestion = (answer: z.ZodType) => z.object({ size: answer, direction: answer, profit: answer });

/** Enough of a record to tell a whole one from a hollow one. */
const backtestRecordSchema = z.object({
  createdAt: z.string(),
  verdict: z.object({ profit: z.string() }),
  findings: z.object({ profit: finding }),
  stocks: z.array(z.object({ symbol: z.string(), bars: z.int(), first: z.string(), last: z.string() })).min(1),
  ...{ trials: z.int(), horizon: z.int(), study: section },
  ...{ backtest: section, trading: section, evidence: section },
  ...{ leaks: list, notices: list, warnings: list, signals: list },
});

const runRecordSchema = backtestRecordSchema.extend({
  verdict: byQuestion(z.string()),
  findings: byQuestion(finding),
  ...{ study: section.optional(), label: section, forecast: section, features: list, folds: list },
});

export type ResultRecord = RunRecord | BacktestRecord;

export function hashPrices({ stocks }: Market): string {
  const hash = createHash('sha256');
  for (const { symbol, time, open, high, low, close, volume } of stocks) {
    hash.update(JSON.stringify([symbol, time.length]));
    for (const column of [time, open, high, low, close, volume]) hash.update(column);
  }
  return hash.digest('hex');
}

export function runRecordOf(result: StudyResult, pricesHash = hashPrices(result.dataset.market)): NewRunRecord {
  const createdAt = new Date().toISOString();
  return { format: RUN_FORMAT, version, createdAt, pricesHash, ...result.summary, study: result.study };
}

export const runSignalsCsv = ({ signals, verdict }: Summary) =>
  signalsCsv(signals, { direction_verdict: () => verdict.direction });

/** Every file of a run folder but the report. */
export function runFiles(result: StudyResult, record: NewRunRecord): Record<string, FileContent | undefined> {
  return {
    'result.json': `${JSON.stringify(record, null, 1)}\n`,
    'study.yaml': toYaml(record.study),
    'model.treecast': encodeChunks(RUN_MODEL_FORMAT, result.model ?? null),
    'signals.csv': runSignalsCsv(record),
    'predictions.csv': predictionsCsv(result),
    'trades.csv': tradesCsv(result.backtest.trades),
    'equity.csv': equityCsv(result.backtest.curves),
    'weights.csv': weightsCsv(result.backtest.weights),
  };
}

function pathInRun(folder: string, name: (typeof RUN_FILES)[number]): string {
  settleFolder(folder);
  if (existsSync(join(folder, RUN_FILES[0]))) return join(folder, name);
  throw new InputError(
    `${folder} is not a run folder: it has no ${RUN_FILES[0]}. Give the folder that \`run()\` wrote.`,
  );
}

/** The first release stored notices without codes. */
function withCodes(record: RunRecord): RunRecord {
  if (record.noticeDetails) return record;
  const leaks = record.leaks.map((text) => leak('uncoded', text));
  const notices = record.notices.map((text) => notice('uncoded', 'medium', text));
  const warnings = record.warnings.map((one) =>
    notice('uncoded', one.severity ?? (one.date ? 'low' : 'medium'), one.message, one),
  );
  return { ...record, warnings, noticeDetails: [...leaks, ...notices] };
}

/** A run's record, or a backtest's. A figure that does not exist is null in what this returns. */
export async function readResultRecord(folder: string): Promise<ResultRecord> {
  const path = pathInRun(folder, 'result.json');
  const record = jsonOrNothing<Partial<Provenance & { command: string }> | null>(await readText(path));
  const isBacktest = record?.command === 'backtest';
  if (Number(record?.format) > (isBacktest ? BACKTEST_FORMAT : RUN_FORMAT))
    throw new InputError(`${path} was written by treecast ${record?.version}. Upgrade treecast to open it.`);
  const { error } = (isBacktest ? backtestRecordSchema : runRecordSchema).safeParse(record);
  if (!error) return isBacktest ? (record as BacktestRecord) : withCodes(record as RunRecord);
  const field = error.issues[0].path.join('.');
  throw new InputError(
    `${path} is damaged, or is not from a run${field && `: it has no usable "${field}"`}. Restore the file, or run the study again into a new folder.`,
  );
}

const hasNoModel = (folder: string) =>
  new InputError(`${folder} holds a backtest, which has no model. Give the folder that \`run()\` wrote.`);

/** A figure that does not exist is null in what this returns. */
export async function readRunRecord(folder: string): Promise<RunRecord> {
  const record = await readResultRecord(folder);
  if (isIdea(record)) throw hasNoModel(folder);
  return record;
}

/** A run's files are read one by one, so a reader of several calls this last, to be sure that all were of one run. */
export async function checkSameRun(folder: string, { createdAt }: Provenance): Promise<void> {
  if ((await readResultRecord(folder)).createdAt !== createdAt)
    throw new Error(`${folder} was replaced by a new run while it was being read. Try again.`);
}

/** The study, its paths as written, and the options in it that were edited after the run. */
export async function readRunStudy(
  folder: string,
  record: ResultRecord,
): Promise<{ study: Study | Idea; edited: string[] }> {
  const path = pathInRun(folder, 'study.yaml');
  const saved = await readConfig(path);
  await checkSameRun(folder, record);
  const edited = checkSavedStudy(path, saved, record.study);
  return { study: (isIdea(record) ? parseIdea : parseStudy)(saved, path), edited };
}

export async function readRunModel(folder: string): Promise<SavedModel> {
  if (kindsIn(folder)(RUN_FILES[0]) === 'backtest') throw hasNoModel(folder);
  const model = await loadData<SavedModel | null>(pathInRun(folder, 'model.treecast'), RUN_MODEL_FORMAT);
  if (model) return model;
  throw new InputError(`${folder} has no model, because its history was too short to fit one. Run it on more prices.`);
}

const REFIT_FORMAT = { ...RUN_MODEL_FORMAT, name: 'refitted model' };
/** Fixed, so that the ids in a log stay the same when the files' version rises. */
const ID_FORMAT = { name: 'run model', version: 1 };

/** A model, and the prices that it was fitted among. */
export interface ModelInUse {
  readonly model: SavedModel;
  readonly stocks: readonly StockSummary[];
}

export const refitPath = (folder: string) => join(folder, 'refit.treecast');

/** The latest refit of this run. One that an earlier run in the same folder left behind does not count. */
export async function readRefit(folder: string, record: Provenance): Promise<ModelInUse | undefined> {
  await checkSameRun(folder, record);
  if (!existsSync(refitPath(folder))) return undefined;
  const { run, ...refit } = await loadData<ModelInUse & { run: string }>(refitPath(folder), REFIT_FORMAT).catch(
    (error: Error) => {
      error.message += ' Or delete it, and `refit` makes another.';
      throw error;
    },
  );
  return run === record.createdAt ? refit : undefined;
}

export function saveRefit(folder: string, { createdAt }: Provenance, refit: ModelInUse): Promise<void> {
  return saveData(refitPath(folder), REFIT_FORMAT, { run: createdAt, ...refit });
}

/** The start of the SHA-256 of what the model learnt. */
export function modelId({ forecaster }: SavedModel): string {
  const hash = createHash('sha256');
  for (const chunk of encodeChunks(ID_FORMAT, forecaster)) hash.update(chunk);
  return hash.digest('hex').slice(0, 12);
}
