import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { access, constants, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { writeAtomically } from './atomic-write.ts';
import { explainFileError, type FileContent, fileError } from './files.ts';
import { findClash, MANIFEST_FILE, type ManifestEntry, manifestWith, type Output, readManifest } from './own-files.ts';

export const DEFAULT_WORKSPACE = 'runs';

/** A complete new set of files, waiting inside a folder to take the place of the old. */
const READY = '.ready';

/** False if the step failed with one of the codes, as it may when another process has got there first. */
function tolerating(folder: string, codes: readonly string[], step: () => void): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw fileError(folder, error as Error);
  }
}

/** Completes a replacement, whether ours, another process's or one cut short by a kill. Readers call it first. */
export function settleFolder(folder: string): void {
  const ready = join(folder, READY);
  while (existsSync(ready)) {
    tolerating(folder, ['ENOENT', 'ENOTEMPTY'], () => {
      for (const name of readdirSync(ready)) renameSync(join(ready, name), join(folder, name));
      rmdirSync(ready);
    });
  }
}

function refuseClash(output: Output, names: readonly string[]): void {
  const { folder } = output;
  for (;;) {
    settleFolder(folder);
    const before = readManifest(folder);
    const clash = findClash(output, names);
    if (!clash) return;
    // Files that another process was moving in at the time only seemed to be strangers.
    if (!existsSync(join(folder, READY)) && isDeepStrictEqual(readManifest(folder), before)) throw clash;
  }
}

/** Refuses, before any work is done, a folder that cannot be written, or one where `names` would replace a user's files. */
export async function checkOutputFolder(output: Output, names: readonly string[]): Promise<void> {
  let nearest = resolve(output.folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  await readdir(nearest)
    .then(() => access(nearest, constants.W_OK))
    .then(() => refuseClash(output, names))
    .catch(explainFileError(output.folder));
}

/** One rename decides: of the temporary folder to be the folder or, if that is there already, to wait inside it. */
function publish(temporary: string, output: Output, names: readonly string[]): void {
  const { folder } = output;
  const movedTo = (path: string) => tolerating(folder, ['ENOTEMPTY', 'EEXIST'], () => renameSync(temporary, path));
  if (!existsSync(folder) && movedTo(resolve(folder))) return;
  // The user or another command may have written there while this one worked.
  do refuseClash(output, names);
  while (!movedTo(join(folder, READY)));
  settleFolder(folder);
}

/** A file with no content is one that this result does not have, though an earlier one may have. */
type Files = Readonly<Record<string, FileContent | undefined>>;

function* measuring(content: FileContent, entry: ManifestEntry): Generator<Uint8Array> {
  for (const piece of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    if (bytes.length === 0) continue;
    entry.bytes += bytes.length;
    entry.crc32 = crc32(bytes, entry.crc32);
    yield bytes;
  }
}

function writeAndPublish(output: Output, files: Files, signal: AbortSignal): Promise<void> {
  const path = resolve(output.folder);
  return writeAtomically(existsSync(path) ? path : dirname(path), path, async (temporary) => {
    await mkdir(temporary);
    const written: Record<string, ManifestEntry> = {};
    for (const [name, content] of Object.entries(files)) {
      if (content === undefined) continue;
      written[name] = { kind: output.kind, bytes: 0, crc32: 0 };
      await writeFile(join(temporary, name), measuring(content, written[name]), { signal, flush: true });
    }
    await writeFile(join(temporary, MANIFEST_FILE), manifestWith(path, written), { signal, flush: true });
    signal.throwIfAborted();
    publish(temporary, output, Object.keys(written));
    for (const name of Object.keys(files))
      if (!written[name] && !findClash(output, [name])) rmSync(join(path, name), { force: true });
  });
}

/** Writes all the files or none, over nothing but treecast's own. Other files in the folder stay. */
export function writeFolder(output: Output, files: Files, signal?: AbortSignal): Promise<void> {
  return stoppingTidily((interrupted) =>
    writeAndPublish(output, files, AbortSignal.any([interrupted, signal ?? interrupted])),
  ).catch(explainFileError(output.folder));
}

/** A new folder's name under `parent`, from the time, such as runs/2024-03-25-093000. */
export function datedFolder(parent: string, prefix = ''): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  // The suffix keeps apart runs that start in the same second.
  return join(
    parent,
    `${prefix}${local.slice(0, 19).replace('T', '-').replaceAll(':', '')}-${randomUUID().slice(0, 4)}`,
  );
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/**
 * Puts off a Ctrl-C until `work` has stopped and cleared up, then lets it end the process. A second one does not wait,
 * and a program that listens for it decides for itself. Only for work that yields often, since a listener waits its turn.
 */
async function stoppingTidily<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const stop = new AbortController();
  const interrupt = (name: NodeJS.Signals) => process.listenerCount(name) === 0 && stop.abort(name);
  for (const name of SIGNALS) process.prependOnceListener(name, interrupt);
  try {
    return await work(stop.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
    if (stop.signal.aborted) process.kill(process.pid, stop.signal.reason);
  }
}
