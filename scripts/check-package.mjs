// Packs the build, installs it in a new project, and uses it from there as a user would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'tsdown';
import { exampleModule, examplesIn } from './examples.mjs';
import { unexportedTypes } from './unexported-types.mjs';

const SHIPPED = /^(dist\/|docs\/|(package\.json|LICENSE|README\.md|CHANGELOG\.md|CONTRIBUTING\.md)$)/;
const RSI_BUNDLE_BYTES = 6000;

const root = resolve(import.meta.dirname, '..');
const project = mkdtempSync(join(tmpdir(), 'treecast-package-'));
process.on('exit', () => rmSync(project, { recursive: true, force: true }));

const tool = (name) => join(root, 'node_modules/.bin', name);
const execute = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

assert.doesNotMatch(readFileSync(join(root, 'package-lock.json'), 'utf8'), /"resolved"/, 'the lock names a registry');

const packed = execute(root, 'npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', project);
const [{ filename, files }] = JSON.parse(packed.slice(packed.search(/^\[$/m)));
const strays = files.map(({ path }) => path).filter((path) => !SHIPPED.test(path));
assert.deepEqual(strays, []);
execute(project, tool('publint'), '--strict', filename);

const ENTRIES = ['index', 'browser', 'learn', 'indicators/public', 'metrics/public'];
assert.deepEqual(unexportedTypes(ENTRIES.map((entry) => `src/${entry}.ts`)), []);

/** The code of an entry, with every chunk that it loads. */
function codeOf(entry) {
  const reached = new Set([`./${entry}.js`]);
  let code = '';
  for (const file of reached) {
    const own = readFileSync(join(root, 'dist', file), 'utf8');
    for (const [, chunk] of own.matchAll(/^import .*"(\.\/.+)";$/gm)) reached.add(chunk);
    code += own;
  }
  return code;
}

for (const entry of ['browser', 'learn']) assert.doesNotMatch(codeOf(entry), /["']node:/, `${entry} reaches Node`);
for (const entry of ['indicators', 'metrics']) {
  assert.doesNotMatch(codeOf(entry), /region src\/learn\/|from "zod"/, `${entry} loads a learner or a schema`);
}

cpSync(join(root, 'test/consumer'), project, { recursive: true });
execute(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', `./${filename}`);
assert.match(execute(project, 'npx', '--no', 'treecast', 'demo'), /^Verdict on SP500/m);

const examples = examplesIn(join(project, 'node_modules/treecast/dist'));
const namesOf = (found) => found.map(({ name }) => name).sort();
assert.deepEqual(namesOf(examples), namesOf(examplesIn(join(root, 'src'))), 'an editor would not show every example');
writeFileSync(join(project, 'examples.ts'), exampleModule(examples, Object.keys(await import('../dist/index.js'))));
const [, documented] = /^```js\n(.*?)^```/ms.exec(readFileSync(join(root, 'docs/cross-validation.md'), 'utf8'));
writeFileSync(join(project, 'check.mts'), documented);
execFileSync(tool('tsc'), { cwd: project, stdio: 'inherit' });
execute(project, process.execPath, 'built/own-table.js');
execute(project, process.execPath, 'required.cjs');

async function bundle(entry) {
  await build({
    cwd: project,
    config: false,
    entry,
    platform: 'browser',
    minify: true,
    logLevel: 'error',
    deps: { alwaysBundle: /./ },
  });
  return join(project, 'dist', entry);
}

const learnBundle = await bundle('only-learn.js');
assert.doesNotMatch(readFileSync(learnBundle, 'utf8'), /["'`]node:|#threads/, 'a browser bundle of learn reaches Node');
assert.equal(execute(project, process.execPath, learnBundle), '1 on no threads\n');
assert.equal(execute(project, process.execPath, 'only-learn.js'), '1 on threads\n');

const { size } = statSync(await bundle('only-rsi.js'));
assert.ok(size < RSI_BUNDLE_BYTES, `a browser bundle of rsi alone has ${size} bytes`);
console.log(`The package of ${files.length} files installs and runs. A bundle of rsi alone has ${size} bytes.`);
