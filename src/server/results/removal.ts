import { readdir, rm, rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import { explainFileError } from '../../io/files.ts';
import { findClash, MANIFEST_FILE, type Output } from '../../io/own-files.ts';
import { refitPath } from '../../io/results/run-folder.ts';
import { signalLogPath } from '../../io/results/signal-log.ts';
import type { Removal } from '../../report/api-types.ts';
import { MEMORY_FOLDER } from '../daily/memory.ts';
import { markOf } from './results.ts';

const RESULT_KINDS: readonly Output['kind'][] = ['run', 'backtest', 'document'];

/** Treecast's own files are those that a new result could replace, and those that daily use added. */
export async function removalOf(folder: string): Promise<Removal> {
  const mark = markOf(folder);
  const kind = mark && RESULT_KINDS.find((kind) => !findClash({ folder, kind }, [mark]));
  if (!kind)
    throw new InputError(
      `Treecast cannot tell that the files in ${basename(folder)} are its own, or they were edited. To remove them, delete that folder yourself.`,
    );
  const added = [refitPath(folder), signalLogPath(folder)].map((path) => basename(path));
  const names = (await readdir(folder)).filter((name) => name !== MEMORY_FOLDER && name !== MANIFEST_FILE);
  const isOwn = (name: string) => added.includes(name) || !findClash({ folder, kind }, [name]);
  const deleted = names.filter((name) => name !== mark && isOwn(name));
  // With the mark last, a removal that is cut short can be done again.
  return { deleted: [...deleted, mark], kept: names.filter((name) => name !== mark && !deleted.includes(name)) };
}

/** Its trials are kept beside the folder, and so still count. */
export async function removeResult(folder: string): Promise<Removal> {
  const removal = await removalOf(folder);
  const isEmptied = removal.kept.length === 0;
  for (const name of [MEMORY_FOLDER, ...removal.deleted, ...(isEmptied ? [MANIFEST_FILE] : [])])
    await rm(join(folder, name), { force: true, recursive: name === MEMORY_FOLDER }).catch(explainFileError(folder));
  if (isEmptied) await rmdir(folder).catch(explainFileError(folder));
  return removal;
}
