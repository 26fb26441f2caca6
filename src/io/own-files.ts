// How treecast tells its own files from a user's. Whatever writes to a path that a user chose asks here first.
import { closeSync, lstatSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { fileError, jsonOrNothing } from './files.ts';

export const MANIFEST_FILE = '.treecast-files.json';
const MANIFEST_FORMAT = 1;
const HEAD_BYTES = 2 ** 13;
const CHUNK_BYTES = 2 ** 20;
/** A result's files are written, or copied, within this of each other. */
const MAX_WRITING_MS = 60_000;

const KIND_WORDS = {
  run: 'a run',
  backtest: 'a backtest',
  document: 'a search, an audit or a recipe',
  prices: 'a download',
};

/** What a file is part of. One kind never replaces a file of another. */
type OutputKind = keyof typeof KIND_WORDS;

const entrySchema = z.object({ kind: z.string(), bytes: z.int(), crc32: z.int() });
const manifestSchema = z.object({ folder: z.string(), files: z.record(z.string(), entrySchema) });

export type ManifestEntry = z.output<typeof entrySchema>;
/** The files that treecast wrote in a folder, and where the folder then was. */
type Manifest = z.output<typeof manifestSchema>;

const DATA_FILE = /^TREECAST/;
const REPORT = /^<!doctype html>.* · treecast<\/title>/s;
/** Treecast writes no comments, so one is the user's. */
const STUDY = /^format: \d+\nprices:(?!.*\s#)/s;
const DOWNLOAD = /^date,(open,)?(high,)?(low,)?close,adjClose\b/;
const LEDGER = {
  'equity.csv': /^date,equity,cash,exposure,drawdown,benchmark,benchmark_at_exposure,/,
  'trades.csv': /^symbol,side,entry_date,entry_price,exit_date,exit_price,shares,/,
  'weights.csv': /^date,symbol,weight\n/,
};

/**
 * How each file starts, for folders with no manifest: those of the first release, and copies made without hidden files.
 * A kind's first file marks the folder, and the others count only beside it.
 */
const SIGNATURES: Readonly<Record<string, Readonly<Record<string, RegExp>>>> = {
  run: {
    'result.json': /^\{\s*"format": \d+,\s*"version": ".*",\s*"createdAt": ".*",\s*"pricesHash": /,
    'study.yaml': STUDY,
    'model.treecast': DATA_FILE,
    'charts.treecast': DATA_FILE,
    'signals.csv': /^date,symbol,signal,.*direction_verdict/,
    'predictions.csv': /^date,symbol,p_sell,p_hold,p_buy,score,signal/,
    'report.html': REPORT,
    ...LEDGER,
  },
  backtest: {
    ...LEDGER,
    'result.json': /^\{\s*"format": \d+,\s*"command": "backtest",/,
    'study.yaml': STUDY,
    'charts.treecast': DATA_FILE,
    'report.html': REPORT,
  },
  document: {
    'document.json': /^\{"format":\d+,"command":"\w+","createdAt":/,
    'search.json': /^\{\s*"format": \d+,\s*"version": /,
    'study.yaml': STUDY,
    'report.html': REPORT,
    'forecasts.csv': /^date,symbol,forecast\n/,
    'prices.csv': /^date,symbol,(open|high|low|close)\b/,
    'series.csv': /^date,symbol,(open|high|low|close)\b/,
  },
};

function* chunksOf(path: string, size: number): Generator<Buffer> {
  const [file, chunk] = [openSync(path, 'r'), Buffer.allocUnsafe(size)];
  try {
    for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk))
      yield chunk.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

function startsWith(path: string, signature: RegExp): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const [head = ''] = chunksOf(path, HEAD_BYTES);
  return signature.test(String(head));
}

function isUnchanged(path: string, entry: ManifestEntry): boolean {
  if (lstatSync(path).size !== entry.bytes) return false;
  let checksum = 0;
  for (const chunk of chunksOf(path, CHUNK_BYTES)) checksum = crc32(chunk, checksum);
  return checksum === entry.crc32;
}

/** With no checksum to go by, an edit shows as a file much newer than the one that marks the folder. */
function isAsOldAsMark(folder: string, name: string, kind: OutputKind): boolean {
  const [mark = name] = Object.keys(SIGNATURES[kind] ?? {});
  const savedAt = (file: string) => statSync(join(folder, file)).mtimeMs;
  return savedAt(name) - savedAt(mark) < MAX_WRITING_MS;
}

/** A manifest that is missing or damaged vouches for nothing. */
export function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST_FILE);
  const found = startsWith(path, /^\{/) ? jsonOrNothing<{ format?: number }>(readFileSync(path, 'utf8')) : undefined;
  if (Number(found?.format) > MANIFEST_FORMAT)
    throw new InputError(`${folder} was written by a newer treecast. Upgrade treecast to use it.`);
  return manifestSchema.safeParse(found).data ?? { folder: resolve(folder), files: {} };
}

/** The folder's manifest once these files have joined it. */
export function manifestWith(folder: string, written: Manifest['files']): string {
  const files = { ...readManifest(folder).files, ...written };
  return `${JSON.stringify({ format: MANIFEST_FORMAT, folder: resolve(folder), files }, null, 1)}\n`;
}

/** Gives the kind of result that a file in the folder was written as, edited since or not. */
export function kindsIn(folder: string, { files } = readManifest(folder)): (name: string) => string | undefined {
  const [kind, signatures] =
    Object.entries(SIGNATURES).find(([, signatures]) => {
      const [[mark, signature]] = Object.entries(signatures);
      return startsWith(join(folder, mark), signature);
    }) ?? [];
  return (name) => {
    if (Object.hasOwn(files, name)) return files[name].kind;
    return signatures && Object.hasOwn(signatures, name) && startsWith(join(folder, name), signatures[name])
      ? kind
      : undefined;
  };
}

export interface Output {
  readonly folder: string;
  readonly kind: OutputKind;
  /** Whether the new files keep all that the user has changed in this one. Default: they do not. */
  readonly keepsEdits?: (name: string) => boolean;
}

const overwritten = (path: string, reason: string, cure: string) =>
  new InputError(`${path} ${reason}, and would be overwritten. Move or delete it, or choose ${cure}.`);

/** The error for the first of `names` that may not be replaced, if any may not. */
export function findClash({ folder, kind, keepsEdits }: Output, names: readonly string[]): InputError | undefined {
  const manifest = readManifest(folder);
  const kindOf = kindsIn(folder, manifest);
  function objection(name: string): string | undefined {
    const path = join(folder, name);
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!found) return undefined;
    if (!found.isFile()) return 'is a link or a folder';
    const owner = kindOf(name) ?? (kind === 'prices' && startsWith(path, DOWNLOAD) ? kind : undefined);
    if (owner === undefined) return 'is not a file that treecast can tell is its own';
    if (owner !== kind) return `is part of ${KIND_WORDS[owner as OutputKind] ?? 'another result'}`;
    const entry = manifest.files[name];
    const isIntact = entry ? isUnchanged(path, entry) : isAsOldAsMark(folder, name, kind);
    return isIntact || keepsEdits?.(name) ? undefined : 'has changed since treecast wrote it';
  }
  for (const name of names) {
    const reason = objection(name);
    if (reason) return overwritten(join(folder, name), reason, 'another folder with `out`');
  }
  return undefined;
}

/** These stand alone, with no manifest, and name their maker in their first bytes. */
const MODEL_FILES = {
  onnx: { title: 'an ONNX file', signature: /^.{3,4}treecast/s },
  model: { title: 'a model', signature: /^TREECAST.{4,16}\{"name":"model"/s },
};

/** Refuses a path that holds anything but an empty file or an earlier one of this type. */
export function checkModelPath(path: string, type: keyof typeof MODEL_FILES): void {
  const { title, signature } = MODEL_FILES[type];
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found?.isFile() || found.size === 0 || startsWith(path, signature)) return;
  } catch (error) {
    throw fileError(path, error as Error);
  }
  throw overwritten(path, `is not ${title} that treecast saved`, 'another name');
}
