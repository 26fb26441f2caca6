import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, renameSync, rmdirSync } from 'node:fs';
import { access, constants, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../input/input-error.ts';
import { withDraft } from './drafts.ts';
import { explainFileError, type FileContent, fileError } from './files.ts';
import { stoppingTidily } from './interruptions.ts';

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

/** A folder that holds `names[0]` is taken for an earlier result of the same kind, which may be replaced. */
function refuseClash(folder: string, names: readonly string[]): void {
  settleFolder(folder);
  const clash = names.find((name) => existsSync(join(folder, name)));
  // Looked for last, since another process may be moving its own set in.
  if (!clash || existsSync(join(folder, READY, names[0])) || existsSync(join(folder, names[0]))) return;
  throw new InputError(
    `${join(folder, clash)} is not from an earlier run, and would be overwritten. Choose another folder with --out.`,
  );
}

/** Refuses, before any work is done, a folder that cannot be written, or one where `names` would replace other files. */
export async function checkOutputFolder(folder: string, names: readonly string[]): Promise<void> {
  let nearest = resolve(folder);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  await readdir(nearest).catch(explainFileError(folder));
  await access(nearest, constants.W_OK).catch(explainFileError(folder));
  refuseClash(folder, names);
}

/** One rename decides: of the draft to be the folder or, if that is there already, to wait inside it. */
function publish(draft: string, folder: string, names: readonly string[]): void {
  const movedTo = (path: string) => tolerating(folder, ['ENOTEMPTY', 'EEXIST'], () => renameSync(draft, path));
  if (!existsSync(folder) && movedTo(resolve(folder))) return;
  // Another command may have written there while this one worked.
  do refuseClash(folder, names);
  while (!movedTo(join(folder, READY)));
  settleFolder(folder);
}

type Files = Readonly<Record<string, FileContent>>;

function writeAndPublish(folder: string, files: Files, signal: AbortSignal): Promise<void> {
  const path = resolve(folder);
  return withDraft(existsSync(path) ? path : dirname(path), path, async (draft) => {
    await mkdir(draft);
    for (const [name, content] of Object.entries(files))
      await writeFile(join(draft, name), content, { signal, flush: true });
    signal.throwIfAborted();
    publish(draft, folder, Object.keys(files));
  });
}

/** Writes all the files or none; the first marks the kind of result. Other files in the folder stay. */
export function writeFolder(folder: string, files: Files, signal?: AbortSignal): Promise<void> {
  return stoppingTidily((interrupted) =>
    writeAndPublish(folder, files, AbortSignal.any([interrupted, signal ?? interrupted])),
  ).catch(explainFileError(folder));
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
