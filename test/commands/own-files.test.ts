import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import {
  audit,
  backtestFile,
  compare,
  decisionTree,
  demo,
  exportOnnx,
  fetchPrices,
  Matrix,
  readStudy,
  replicate,
  run,
  saveModel,
  select,
  simulatePrices,
  tune,
} from '../../dist/index.js';
import { inline } from '../../src/core/executor.ts';
import { writeFolder } from '../../src/io/output-folder.ts';
import { MANIFEST_FILE } from '../../src/io/own-files.ts';
import { filesIn } from '../faults/support.ts';
import { dailyRows, priceService } from '../support/price-service.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const newFolder = () => join(scratchFolder(), 'out');
const prices = priceFolder(simulatePrices({ stocks: 2, bars: 500 }));
const study = { prices, features: ['return_5', 'return_20'], learner: { kind: 'decision-tree', maxDepth: 2 } };
const signals = join(folderWith({ 'calls.csv': 'date,symbol,signal\n2000-03-01,SIM0001,buy\n' }), 'calls.csv');
const tuning = { method: 'grid', space: { 'learner.maxDepth': [1, 3] } };
const read = (...parts) => readFileSync(join(...parts), 'utf8');

function folderWith(files) {
  const folder = newFolder();
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

const commands = {
  run: (options) => run(study, options),
  demo,
  backtest: ({ out }) => backtestFile(prices, signals, { out }),
  compare: (options) => compare(study, options),
  tune: (options) => tune(study, { ...tuning, ...options }),
  select: (options) => select(study, options),
  audit: (options) => audit(study, options),
  replicate: (options) => replicate('cart-rules', prices, options),
};
const write = (command, out = newFolder()) => commands[command]({ out, executor: inline }).then(() => out);

test.each([
  ['run', ['result.json', 'trades.csv', 'study.yaml']],
  ['demo', ['result.json', 'report.html']],
  ['backtest', ['equity.csv', 'trades.csv', 'result.json', 'study.yaml', 'report.html', 'charts.treecast']],
  ['compare', ['document.json', 'study.yaml']],
  ['tune', ['document.json', 'search.json']],
  ['select', ['document.json', 'study.yaml']],
  ['audit', ['document.json', 'report.html']],
  ['replicate', ['document.json', 'prices.csv']],
])("%s refuses a user's %j before any work, and names the cure", async (command, names) => {
  const files = Object.fromEntries(names.map((name) => [name, '{ "format": 1 }']));
  const [out, onProgress] = [folderWith(files), vi.fn()];
  await expect(commands[command]({ out, onProgress })).rejects.toThrow(/would be overwritten.*`out`/);
  expect([filesIn(out), onProgress.mock.calls]).toEqual([files, []]);
});

describe.each([
  ['run', 'trades.csv'],
  ['backtest', 'trades.csv'],
  ['tune', 'study.yaml'],
])("%s's own folder", (command, name) => {
  test('is replaced, with or without its manifest', async () => {
    const out = await write(command, await write(command));
    rmSync(join(out, MANIFEST_FILE));
    await write(command, out);
    expect(existsSync(join(out, MANIFEST_FILE))).toBe(true);
  });

  test(`keeps ${name} once one character has changed, and is free again when that is moved`, async () => {
    const out = await write(command);
    const edited = `${read(out, name).slice(0, -2)}!\n`;
    writeFileSync(join(out, name), edited);
    await expect(write(command, out)).rejects.toThrow(`${name} has changed since treecast wrote it`);
    expect(read(out, name)).toBe(edited);
    rmSync(join(out, name));
    await write(command, out);
  });
});

test("one kind of result never replaces another's", async () => {
  await expect(write('backtest', await write('run'))).rejects.toThrow('is part of a run');
  await expect(write('run', await write('backtest'))).rejects.toThrow('is part of a backtest');
});

test('a file that appears during the work is kept, and so is a link', async () => {
  const out = folderWith({});
  const onProgress = () => writeFileSync(join(out, 'trades.csv'), 'mine');
  await expect(run(study, { out, executor: inline, onProgress })).rejects.toThrow('would be overwritten');
  expect(filesIn(out)).toEqual({ 'trades.csv': 'mine' });
  symlinkSync('nowhere', join(out, 'result.json'));
  await expect(write('run', out)).rejects.toThrow('result.json is a link');
});

test("a copy of a run's study.yaml is the user's own", async () => {
  const out = folderWith({ 'study.yaml': read(await write('run'), 'study.yaml') });
  await expect(write('run', out)).rejects.toThrow('study.yaml is not a file that treecast can tell is its own');
});

test('an edited study.yaml reruns into its own folder, unless a change or a comment would be lost', async () => {
  const out = await write('run');
  const path = join(out, 'study.yaml');
  const rerun = async () => run(await readStudy(path), { out, executor: inline });
  writeFileSync(path, read(path).replace('seed: 1', 'seed: 7'));
  await expect(write('run', out)).rejects.toThrow('study.yaml has changed');
  expect((await rerun()).study.seed).toBe(7);
  appendFileSync(path, '# why I chose 7\n');
  await expect(rerun()).rejects.toThrow('study.yaml has changed');
});

test('a file that the new result lacks goes with the old one, unless it was edited', async () => {
  const output = { folder: newFolder(), kind: 'backtest' };
  await writeFolder(output, { a: 'old', b: 'old', c: 'old' });
  writeFileSync(join(output.folder, 'c'), 'mine');
  await writeFolder(output, { a: 'new', b: undefined, c: undefined });
  expect(filesIn(output.folder)).toEqual({ a: 'new', c: 'mine' });
});

describe('a folder of the first release', () => {
  function released(name) {
    const out = newFolder();
    cpSync(join(import.meta.dirname, '../stored/fixtures/v1', name), out, { recursive: true });
    return out;
  }

  test.each([
    ['run', 'run', 'result.json'],
    ['tune', 'search', 'search.json'],
  ])('takes a new %s', async (command, name, file) => {
    const out = released(name);
    const before = read(out, file);
    expect(read(await write(command, out), file)).not.toBe(before);
  });

  test('keeps a file that was replaced, or saved long after the rest', async () => {
    const [replaced, saved] = [released('run'), released('run')];
    writeFileSync(join(replaced, 'trades.csv'), 'date,bought\n');
    await expect(write('run', replaced)).rejects.toThrow('trades.csv is not a file');
    utimesSync(join(saved, 'result.json'), 0, 0);
    await expect(write('run', saved)).rejects.toThrow('has changed');
  });
});

test('a model or an export replaces only one of its own type, or an empty file', async () => {
  const runFolder = await write('run');
  const model = await decisionTree().fit(Matrix.fromRows([[0], [1]]), [0, 1]);
  const folder = folderWith({ mine: 'my own model', onnx: '', model: '' });
  const savers = { onnx: (path) => exportOnnx(runFolder, path), model: (path) => saveModel(path, model) };
  for (const [name, save] of Object.entries(savers)) for (const _ of [1, 2]) await save(join(folder, name));
  const before = filesIn(folder);
  for (const [type, name] of [
    ['onnx', 'mine'],
    ['onnx', 'model'],
    ['model', 'mine'],
    ['model', 'onnx'],
  ])
    await expect(savers[type](join(folder, name))).rejects.toThrow('would be overwritten');
  await expect(savers.model(join(runFolder, 'model.treecast'))).rejects.toThrow('would be overwritten');
  expect(filesIn(folder)).toEqual(before);
});

describe('fetch', () => {
  const barsIn = (out, symbol) => read(out, `${symbol}.csv`).trim().split('\n').length - 1;

  test("refuses a user's price file before it downloads", async () => {
    const service = await priceService({ SIM0001: dailyRows(20) });
    const out = folderWith({ 'SIM0001.csv': read(prices, 'SIM0001.csv') });
    await expect(fetchPrices('SIM0001', { out })).rejects.toThrow('would be overwritten');
    expect([barsIn(out, 'SIM0001'), service.requests]).toEqual([500, []]);
  });

  test('updates its own files, with or without their manifest, until one is edited', async () => {
    const service = await priceService({ A: dailyRows(20), B: dailyRows(20) });
    const out = newFolder();
    await fetchPrices('A,B', { out });
    rmSync(join(out, MANIFEST_FILE));
    service.prices.B = dailyRows(30);
    for (const ticker of ['A', 'B']) await fetchPrices(ticker, { out });
    expect(barsIn(out, 'B')).toBe(30);
    appendFileSync(join(out, 'A.csv'), '\n');
    await expect(fetchPrices('A', { out })).rejects.toThrow('A.csv has changed');
  });

  test('keeps its own file where the download has lost history, and saves the rest', async () => {
    await priceService({ A: dailyRows(100) });
    const out = newFolder();
    await fetchPrices('A', { out });
    await priceService({ A: dailyRows(100).slice(80), B: dailyRows(20) });
    await expect(fetchPrices('A,B', { out })).rejects.toThrow('A.csv has 80 bars that the download lacks');
    expect([barsIn(out, 'A'), barsIn(out, 'B')]).toEqual([100, 20]);
  });
});
