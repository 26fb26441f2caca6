import { createHash } from 'node:crypto';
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
const SHEETS = { report: SHARED, app: [...SHARED, 'app', 'forms', 'launch'] };

export async function stylesOf(page: keyof typeof SHEETS): Promise<string> {
  return (await Promise.all(SHEETS[page].map((name) => readWebFile(`${name}.css`)))).join('');
}

const escaped = (text: string) => text.replace(/[&<>"']/g, (letter) => `&#${letter.charCodeAt(0)};`);
const allowed = (source: string) => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

interface ReportPage {
  readonly title: string;
  /** The gist, for a mail preview or any other reader that runs no script. */
  readonly paragraphs: readonly string[];
  /** Gzipped JSON, which the page's script unpacks. */
  readonly parts: readonly Buffer[];
}

/** One file that may run its own script and style sheet, and load nothing. */
export async function reportPage({ title, paragraphs, parts }: ReportPage): Promise<string> {
  const [script, style] = await Promise.all([readWebFile('report.js'), stylesOf('report')]);
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)} · treecast</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>
<h1>${escaped(title)}</h1>
${paragraphs.map((text) => `<p class="intro">${escaped(text)}</p>`).join('\n')}
<p class="intro">Open this file in a browser with JavaScript to see the rest.</p>
</noscript>
<div id="page"></div>
${parts.map((part) => `<script type="text/plain">${part.toString('base64')}</script>`).join('\n')}
<script>${script}</script>
</body>
</html>
`;
}
