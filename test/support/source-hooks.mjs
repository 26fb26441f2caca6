// Lets Node load the source itself. Under Vitest's own loader each use of an import goes through a getter, which makes
// the learners' inner loops several times as slow.
import { readFile } from 'node:fs/promises';
import { register } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';

const source = new URL('../../src/', import.meta.url).href;

// Node runs the hooks on a thread of their own.
if (isMainThread) register(import.meta.url);

/** Threads run the built worker, so the source is tested without them. */
export function resolve(specifier, context, next) {
  const isSourceThreads = specifier === '#threads' && context.parentURL.startsWith(source);
  return next(isSourceThreads ? `${source}core/no-threads.ts` : specifier, context);
}

export async function load(url, context, next) {
  if (!url.startsWith(source)) return next(url, context);
  const { transformWithOxc } = await import('vite');
  const path = fileURLToPath(url);
  const { code, map } = await transformWithOxc(await readFile(path, 'utf8'), path);
  const sourceMap = `//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`;
  return { format: 'module', source: `${code}\n${sourceMap}`, shortCircuit: true };
}
