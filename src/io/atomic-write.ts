// Atomic writes: write under a hidden temporary name, then rename. A kill can leave only a temporary file behind.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { DAY } from '../core/time.ts';

const MACHINE = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const TEMPORARY_NAME = /^\..*\.(?<machine>[\da-f]{8})-(?<pid>\d+)-[\da-f]{8}\.part$/;

/** Listing a large folder for each file that joins it would take quadratic time. */
const sweptFolders = new Set<string>();

const temporaryPath = (folder: string, target: string) =>
  join(folder, `.${basename(target).slice(0, 40)}.${MACHINE}-${process.pid}-${randomUUID().slice(0, 8)}.part`);

const remove = (path: string) => rm(path, { recursive: true, force: true });

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

async function removeIfAbandoned(folder: string, name: string): Promise<void> {
  const writer = TEMPORARY_NAME.exec(name)?.groups;
  if (!writer) return;
  const path = join(folder, name);
  const isOrphan = writer.machine === MACHINE && hasEnded(Number(writer.pid));
  if (!isOrphan && Date.now() - (await stat(path)).mtimeMs < DAY) return;
  // Taken away whole, so that a writer wrongly thought dead fails, and cannot publish a part.
  const taken = temporaryPath(folder, 'abandoned');
  await rename(path, taken);
  await remove(taken);
}

async function sweep(folder: string): Promise<void> {
  if (sweptFolders.has(folder)) return;
  sweptFolders.add(folder);
  // Another process may be sweeping too, and another user's file is not ours to remove.
  const names = await readdir(folder).catch((): string[] => []);
  await Promise.allSettled(names.map((name) => removeIfAbandoned(folder, name)));
}

/** Gives `write` a path in `folder` to fill and then rename to `target`. What killed processes left is removed. */
export async function writeAtomically<Value>(
  folder: string,
  target: string,
  write: (temporary: string) => Promise<Value>,
) {
  await mkdir(folder, { recursive: true });
  await sweep(folder);
  const temporary = temporaryPath(folder, target);
  return write(temporary).finally(() => remove(temporary));
}
