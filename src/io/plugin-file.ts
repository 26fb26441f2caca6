import { access } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { InputError } from '../core/input-error.ts';
import { checkPlugins, type Plugins } from '../study/plugins.ts';
import { explainFileError } from './files.ts';

/** Runs a module of the user's that exports `features`, `labels` or `strategies`. Only the command line ever names one. */
export async function loadPlugins(path: string | undefined): Promise<Plugins> {
  if (path === undefined) return {};
  await access(path).catch(explainFileError(path));
  const loaded = await import(pathToFileURL(path).href).catch((error) => {
    throw new InputError(`${path} failed to load: ${error.message}. A plugin is a JavaScript module; name it .mjs.`);
  });
  const { features, labels, strategies } = loaded.default ?? loaded;
  if (!features && !labels && !strategies)
    throw new InputError(`${path} must export "features", "labels" or "strategies".`);
  return checkPlugins({ features, labels, strategies }, path);
}
