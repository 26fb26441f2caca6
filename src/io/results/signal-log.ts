// One line of JSON for each batch of signals. Lines are only ever added.
import { existsSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { SIGNAL_NAMES } from '../../forecast/signals.ts';
import { explainFileError, jsonOrNothing } from '../files.ts';

const LOG_FORMAT = 1;
const LINE_START = '{"format":';
const NEWLINE = 10;

const figure = z.number().nullish();

const batchSchema = z.object({
  format: z.literal(LOG_FORMAT),
  loggedAt: z.iso.datetime(),
  /** The version of treecast that wrote it. */
  version: z.string(),
  /** `run` is when the run that the model belongs to was made. */
  model: z.object({ id: z.string(), run: z.string(), trainedThrough: z.string(), horizon: z.int() }),
  /** The kinds of problem that the signals were shown with. */
  problems: z.array(z.string()),
  signals: z.array(
    z.object({
      date: z.string(),
      symbol: z.string(),
      signal: z.enum(SIGNAL_NAMES),
      score: figure,
      pSell: figure,
      pHold: figure,
      pBuy: figure,
      sellBelow: figure,
      buyAbove: figure,
      expectedReturn: figure,
      close: figure,
      ...{ volatility: figure, q05: figure, q25: figure, q50: figure, q75: figure, q95: figure },
    }),
  ),
});

export type LoggedBatch = z.output<typeof batchSchema>;
type LoggedSignal = LoggedBatch['signals'][number];

export const signalLogPath = (folder: string) => join(folder, 'signal-log.jsonl');

function parseLine(line: string, path: string): LoggedBatch | undefined {
  // A batch may follow, on the same line, the remains of one that another process was killed writing.
  const batch = jsonOrNothing<{ format?: number } | null>(line.slice(Math.max(0, line.lastIndexOf(LINE_START))));
  if (Number(batch?.format) > LOG_FORMAT)
    throw new InputError(`${path} was written by a newer treecast. Upgrade treecast to open it.`);
  return batchSchema.safeParse(batch).data;
}

/**
 * The batches in the order they were written, and how many lines were cut short by a kill or a full disk, or damaged
 * since. `mayMatter` spares parsing the lines that are of no interest.
 */
export async function readSignalLog(folder: string, mayMatter = (_line: string) => true) {
  const path = signalLogPath(folder);
  const log = { batches: [] as LoggedBatch[], damagedLines: 0 };
  if (!existsSync(path)) return log;
  const file = await open(path).catch(explainFileError(path));
  try {
    for await (const line of file.readLines()) {
      if (line.trim() === '' || !mayMatter(line)) continue;
      const batch = parseLine(line, path);
      if (batch) log.batches.push(batch);
      else log.damagedLines++;
    }
  } finally {
    await file.close();
  }
  return log;
}

async function endsMidLine(file: FileHandle): Promise<boolean> {
  const { size } = await file.stat();
  return size > 0 && (await file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer[0] !== NEWLINE;
}

/** A single write in append mode, so that two processes' lines never mix. */
async function appendLine(path: string, line: string): Promise<void> {
  const file = await open(path, 'a+');
  try {
    const bytes = Buffer.from(`${(await endsMidLine(file)) ? '\n' : ''}${line}\n`);
    const { bytesWritten } = await file.write(bytes);
    if (bytesWritten < bytes.length) throw Object.assign(new Error('A short write'), { code: 'ENOSPC' });
    await file.sync();
  } finally {
    await file.close();
  }
}

const keyOf = ({ date, symbol }: LoggedSignal) => `${date} ${symbol}`;

/** Adds the signals that differ from what this model last said of that stock and bar, and returns how many. */
export async function logSignals(folder: string, batch: Omit<LoggedBatch, 'format' | 'loggedAt'>): Promise<number> {
  const path = signalLogPath(folder);
  const dates = [...new Set(batch.signals.map(({ date }) => `"date":"${date}"`))];
  const { batches } = await readSignalLog(folder, (line) => dates.some((date) => line.includes(date)));
  const wordOf = ({ id }: LoggedBatch['model'], { signal, score }: LoggedSignal) => JSON.stringify([id, signal, score]);
  const lastWords = new Map(
    batches.flatMap(({ model, signals }) => signals.map((signal) => [keyOf(signal), wordOf(model, signal)])),
  );
  const signals = batch.signals.filter((signal) => lastWords.get(keyOf(signal)) !== wordOf(batch.model, signal));
  if (signals.length === 0) return 0;
  const line = JSON.stringify({ format: LOG_FORMAT, loggedAt: new Date().toISOString(), ...batch, signals });
  await appendLine(path, line).catch(explainFileError(path));
  return signals.length;
}
