import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import * as library from '../dist/index.js';
import { exampleModule, examplesIn } from '../scripts/examples.mjs';
import { priceFolder } from './support/prices.ts';
import { scratchFolder } from './support/scratch.ts';

const root = resolve(import.meta.dirname, '..');
const examples = examplesIn(join(root, 'src'));
const released = join(root, 'test/consumer/fixtures');

/** Runs it in a project that has treecast and a folder of prices. */
function runModule(code) {
  const cwd = scratchFolder();
  for (const folder of ['node_modules', 'prices']) mkdirSync(join(cwd, folder));
  symlinkSync(root, join(cwd, 'node_modules/treecast'), 'junction');
  priceFolder(library.simulatePrices({ stocks: 2, bars: 300 }), join(cwd, 'prices'));
  writeFileSync(join(cwd, 'example.mjs'), code);
  return promisify(execFile)(process.execPath, ['example.mjs'], { cwd });
}

test('each main export has an example that calls it', () => {
  const shown = examples.filter(({ name, code }) => code.includes(`${name}(`)).map(({ name }) => name);
  const main = `run runStudy loadMarket buildMarket simulatePrices forecastRanges backtest extraTrees
    gradientBoosting learner crossValidate walkForward purgedKFold permutationImportance probabilityScores returnScores
    rsi saveModel loadModel toOnnx toRecords toCsv toJson toReport`;
  expect(shown).toEqual(expect.arrayContaining(main.split(/\s+/)));
});

test('the examples that an editor shows all run', { timeout: 120_000 }, async () => {
  const { stdout, stderr } = await runModule(exampleModule(examples, Object.keys(library)));
  expect(stderr).toBe('');
  expect(stdout).not.toMatch(/^undefined| undefined$/m);
});

const read = (folder, name) => readFileSync(join(folder, name), 'utf8');
const pages = readdirSync(join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const manual = pages.map((name) => read(join(root, 'docs'), name)).join('');
// docs.test.ts runs those that are still in the manual.
const rewritten = readdirSync(released).filter((name) => !manual.includes(`\`\`\`js\n${read(released, name)}\`\`\``));

test.each(rewritten)("the first release's example %s runs unchanged", async (name) => {
  expect((await runModule(read(released, name))).stderr).toBe('');
});
