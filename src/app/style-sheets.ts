import { readWebFile } from './reports/web-files.ts';

/** In the order in which they override each other. */
const SHARED = ['theme', 'elements', 'layout', 'notices', 'controls', 'tables', 'charts'];
const SHEETS = { report: SHARED, app: [...SHARED, 'app', 'forms'] };

export async function stylesOf(page: keyof typeof SHEETS): Promise<string> {
  return (await Promise.all(SHEETS[page].map((name) => readWebFile(`${name}.css`)))).join('');
}
