import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import { explainFileError } from '../files.ts';
import { kindsIn } from '../own-files.ts';
import { isClutter } from '../tables/formats/open-file.ts';
import { checkLimit, sizeLimitFor } from '../tables/limits.ts';

export interface PriceFile {
  readonly path: string;
  readonly size: number;
  readonly savedAt: number;
}

// In a folder, anything else is read: a file called BRK.B may well hold prices.
const NOT_TABLES =
  /\.(pdf|docx?|pptx?|rtf|html?|png|jpe?g|gif|svg|py|ipynb|[mc]?js|sh|bat|ya?ml|toml|ini|log|bak|tmp|part|crdownload|onnx|treecast)$|~$|^signal-log\.jsonl$/;
/** What Spark, Hadoop and their kin leave beside tables. Other names may start with an underscore, as _GSPC.csv does. */
const MARKERS = /^_(SUCCESS|(common_)?metadata|temporary|(started|committed)_\w+)$|\.crc$|_\$folder\$$/;

/** The file at `path`, or those beneath it however deep. `parents` keeps a link from leading in a circle. */
async function filesAt(path: string, parents: readonly string[], found: { count: number }): Promise<PriceFile[]> {
  const entry = await stat(path).catch(explainFileError(path));
  if (!entry.isDirectory()) {
    checkLimit(sizeLimitFor(path), entry.size, path);
    checkLimit('files', ++found.count, parents[0] ?? path);
    return [{ path, size: entry.size, savedAt: entry.mtimeMs }];
  }
  const real = await realpath(path);
  if (parents.includes(real)) return [];
  const names = await readdir(path).catch(explainFileError(path));
  const kindOf = kindsIn(path);
  const isUpload = (name: string) => basename(path) === 'uploads' && /^[\da-f]{16}$/.test(name);
  // Results and the web app's uploads may well be kept beneath the prices.
  const isOurs = (name: string) => (kindOf(name) ?? 'prices') !== 'prices' || isUpload(name);
  const wanted = names
    .filter((name) => !isClutter(name) && !NOT_TABLES.test(name) && !MARKERS.test(name) && !isOurs(name))
    .sort();
  checkLimit('files', found.count + wanted.length, path);
  return (await Promise.all(wanted.map((name) => filesAt(join(path, name), [...parents, real], found)))).flat();
}

/** The files given and those in the folders given, each once. */
export async function listFiles(paths: readonly string[]): Promise<PriceFile[]> {
  const files = new Map<string, PriceFile>();
  const found = { count: 0 };
  for (const path of paths) {
    const inside = await filesAt(path, [], found);
    if (inside.length === 0) throw new InputError(`${path}: there are no price files in this folder. Check the path.`);
    for (const file of inside) files.set(resolve(file.path), file);
  }
  if (files.size === 0) throw new InputError('No prices were given. Name a file or a folder.');
  return [...files.values()];
}
