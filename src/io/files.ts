import { chmod, readFile, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, parse, relative, resolve, sep } from 'node:path';
import { InputError } from '../core/input-error.ts';
import { writeAtomically } from './atomic-write.ts';

/** Pieces are written as they are made, so a large file is never whole in memory. */
export type FileContent = string | Uint8Array | Iterable<string | Uint8Array>;

const BAD_PATHS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder. Check the path.',
  ENOTDIR: 'part of that path is a file, not a folder. Check the path.',
  EEXIST: 'part of that path is a file, not a folder. Choose another.',
  EISDIR: 'that is a folder, where a file is needed.',
  EACCES: 'permission denied. Check who may read and write it.',
  EROFS: 'that disk is read-only. Choose another place.',
  ENAMETOOLONG: 'that name is too long. Choose a shorter one.',
};

const DISK_FAULTS: Readonly<Record<string, string>> = {
  ENOSPC: 'the disk is full. Free some space and try again.',
  EDQUOT: 'your disk quota is used up. Free some space and try again.',
  EFBIG: 'the file is larger than this system allows. Choose another disk, or raise the limit.',
  EIO: 'the disk failed to read or write. Check it, or choose another.',
};

/** The system's complaint about a path, in words that name the cure. Any other error is returned as it is. */
export function fileError(path: string, cause: NodeJS.ErrnoException): Error {
  const { code = '' } = cause;
  if (code in BAD_PATHS) return new InputError(`${path}: ${BAD_PATHS[code]}`, { cause });
  return code in DISK_FAULTS ? new Error(`${path}: ${DISK_FAULTS[code]}`, { cause }) : cause;
}

/** For `.catch`. */
export function explainFileError(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    throw fileError(path, error);
  };
}

export async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readFile(path).catch(explainFileError(path)));
}

/** Writes the whole file or leaves the old one, making its folder if need be. A link and permissions are kept. */
export async function saveFile(path: string, content: FileContent): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile() && !old.isDirectory())
    throw new InputError(`${path}: that is a device or a pipe, where a file is needed.`);
  const target = old ? await realpath(path) : path;
  await writeAtomically(dirname(target), target, async (temporary) => {
    await writeFile(temporary, content, { flush: true });
    if (old) await chmod(temporary, old.mode);
    await rename(temporary, target);
  }).catch(explainFileError(path));
}

/** A path that holds after a project is moved. One that shares only the disk's root with `folder` is no part of it. */
export function portablePath(path: string, folder: string): string {
  const topOf = (whole: string) => whole.split(sep, parse(whole).root.split(sep).length).join(sep);
  if (!isAbsolute(path) || topOf(path) !== topOf(resolve(folder))) return path;
  const steps = relative(folder, path).split(sep);
  // Without "./", a folder called DATA would be taken for a ticker once it was gone.
  return (steps[0] === '..' ? steps : ['.', ...steps]).join('/');
}

export function jsonOrNothing<Value = unknown>(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
