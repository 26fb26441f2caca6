import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** A script or style sheet that the build made for the browser. */
export function readWebFile(name: string): Promise<string> {
  const manifest = createRequire(import.meta.url).resolve('treecast/package.json');
  return readFile(join(manifest, '../dist/web', name), 'utf8');
}

/** In the order in which they override each other. */
const SHARED = ['theme', 'elements', 'layout', 'notices', 'controls', 'tables', 'charts'];
const SHEETS = { report: SHARED, app: [...SHARED, 'app', 'forms'] };

export async function stylesOf(page: keyof typeof SHEETS): Promise<string> {
  return (await Promise.all(SHEETS[page].map((name) => readWebFile(`${name}.css`)))).join('');
}
