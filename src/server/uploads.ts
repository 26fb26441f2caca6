import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { InputError } from '../core/input-error.ts';
import { writeAtomically } from '../io/atomic-write.ts';
import { explainFileError } from '../io/files.ts';
import type { Upload } from '../report/api-types.ts';

export const UPLOADS = 'uploads';
const MEGABYTE = 1_000_000;
const LIMITS = { file: 500 * MEGABYTE, all: 5000 * MEGABYTE };
/** What a file is counted as at least, which also caps how many there can be. */
const MIN_BYTES = 50_000;
const MAX_NAME_BYTES = 200;
const FORBIDDEN_IN_NAMES = process.platform === 'win32' ? /^\.|[\p{Cc}/\\<>:"|?*]/gu : /^\.|[\p{Cc}/\\]/gu;

const UPLOAD_FOLDER = new RegExp(`${UPLOADS}[/\\\\][\\da-f]{16}[/\\\\]`, 'g');

/** The user knows an uploaded file by its own name, not by where it is kept. */
export const withFileNames = (message: string, workspace: string) =>
  message.replaceAll(join(workspace, '/'), '').replace(UPLOAD_FOLDER, '');

interface IncomingFile {
  readonly name: string;
  /** When the user's copy was saved, which tells whether its last bar was finished. */
  readonly savedAt: Date;
  /** As claimed. What arrives is counted too. */
  readonly bytes: number;
  readonly content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

async function bytesIn(folder: string): Promise<number> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = await Promise.all(
    entries.filter((entry) => entry.isFile()).map((entry) => stat(join(entry.parentPath, entry.name))),
  );
  return files.reduce((total, { size }) => total + Math.max(size, MIN_BYTES), 0);
}

/** Keeps each file under a hash of its content, so that a later upload never changes what an earlier run read. */
export class Uploads {
  readonly #folder: string;
  readonly #limits: typeof LIMITS;
  #used = 0;
  #counted?: Promise<void>;

  constructor(workspace: string, limits = LIMITS) {
    this.#folder = join(workspace, UPLOADS);
    this.#limits = limits;
  }

  async #count(): Promise<void> {
    this.#used = await bytesIn(this.#folder);
  }

  #checkRoom(name: string, bytes: number): void {
    const { file, all } = this.#limits;
    if (bytes > file)
      throw new HTTPException(413, {
        message: `${name} is past the limit of ${file / MEGABYTE} MB. Split it, or use the command line.`,
      });
    if (this.#used + bytes <= all) return;
    this.#counted = undefined;
    throw new HTTPException(413, {
      message: `Uploads are past the limit of ${all / MEGABYTE} MB. Delete old ones from ${this.#folder}.`,
    });
  }

  /** Refuses a file that would not fit. A page asks first, since a browser does not read an answer that cuts an upload short. */
  async expect(name: string, bytes: number): Promise<void> {
    await mkdir(this.#folder, { recursive: true }).catch(explainFileError(this.#folder));
    this.#counted ??= this.#count();
    await this.#counted;
    this.#checkRoom(name, bytes);
  }

  async save({ name: given, savedAt, bytes: claimed, content }: IncomingFile): Promise<Upload> {
    const name = given.replace(FORBIDDEN_IN_NAMES, '_');
    if (name === '' || Buffer.byteLength(name) > MAX_NAME_BYTES)
      throw new InputError('A file needs a name of at most 200 letters. Rename it.');
    await this.expect(name, claimed);

    const hash = createHash('sha256');
    const checkRoom = (bytes: number) => this.#checkRoom(name, bytes);
    let bytes = 0;
    async function* counted() {
      for await (const chunk of content) {
        bytes += chunk.length;
        checkRoom(bytes);
        hash.update(chunk);
        yield chunk;
      }
    }
    return writeAtomically(this.#folder, name, async (draft) => {
      await writeFile(draft, counted()).catch(explainFileError(name));
      await utimes(draft, savedAt, savedAt);
      const id = hash.digest('hex').slice(0, 16);
      const path = join(this.#folder, id, name);
      if (!existsSync(path)) this.#used += Math.max(bytes, MIN_BYTES);
      await mkdir(join(this.#folder, id), { recursive: true });
      await rename(draft, path);
      return { name, path: `${UPLOADS}/${id}/${name}` };
    });
  }
}
