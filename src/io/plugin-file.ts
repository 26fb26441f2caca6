import { access } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { InputError } from '../core/input-error.ts';
import { checkPlugins, type Plugins } from '../study/plugins.ts';
import { explainFileError } from './files.ts';

/** Node 20 cannot run TypeScript by itself. */
async function importModule(path: string) {
  const url = pathToFileURL(path).href;
  if (!/\.[cm]?ts$/i.test(path)) return import(url);
  const { createJiti } = await import('jiti');
  return createJiti(url, { fsCache: false, interopDefault: false }).import(url);
}

/** Runs a module of the user's that exports `features`, `labels` or `strategies`. Only the command line ever names one. */
export async function loadPlugins(path: string | undefined): Promise<Plugins> {
  if (path === undefined) return {};
  await access(path).catch(explainFileError(path));
  const loaded = await importModule(path).catch((error) => {
    throw new InputError(
      `${path} failed to load: ${error.message}. A plugin is a JavaScript or TypeScript module; name it .mjs or .ts.`,
    );
  });
  const { features, labels, strategies } = loaded.default ?? loaded;
  if (!features && !labels && !strategies)
    throw new InputError(`${path} must export "features", "labels" or "strategies".`);
  return checkPlugins({ features, labels, strategies }, path);
}
