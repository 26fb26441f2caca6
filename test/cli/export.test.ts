import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { beforeAll, expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { treecast } from '../support/cli.ts';
import { runOnnx } from '../support/onnx.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const prices = priceFolder(simulatePrices({ stocks: 4, bars: 1000, signal: 0.2 }));
const folder = scratchFolder();
const [defaultRun, treeRun, onnxFile, config, learnerAlone] = [
  'default',
  'tree',
  'model.onnx',
  'tree.yaml',
  'alone.yaml',
].map((name) => join(folder, name));
const rowsOf = (csv) => Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

beforeAll(async () => {
  writeFileSync(config, 'learner: { kind: c45, maxDepth: 2, prune: false }\n');
  writeFileSync(learnerAlone, 'rangeWeight: 0\n');
  const runs = [
    ['--out', defaultRun, '--config', learnerAlone],
    ['--out', treeRun, '--config', config],
  ].map((flags) => treecast(['run', prices, '--test-from', '2003-10-01', '--threads', '1', ...flags]));
  for (const { status, stderr } of await Promise.all(runs)) expect(status, stderr).toBe(0);
}, 120_000);

test("a default run's ONNX file, fed by the features command, gives the run's forecasts and signals", async () => {
  const { stdout } = await treecast(['export', defaultRun, '--onnx', onnxFile, '--json']);
  const { featureNames, signalThreshold } = JSON.parse(stdout);
  const features = rowsOf((await treecast(['features', prices, '--set', 'default'])).stdout);
  const predictions = rowsOf(readFileSync(join(defaultRun, 'predictions.csv'), 'utf8')).slice(-8);
  const cellsOf = ({ date, symbol }) => {
    const row = features.find((other) => other.date === date && other.symbol === symbol);
    return featureNames.map((name) => row[name]);
  };
  const { probabilities, score } = await runOnnx(readFileSync(onnxFile), Matrix.fromRows(predictions.map(cellsOf)));
  predictions.forEach((row, i) => {
    const expected = [row.p_sell, row.p_hold, row.p_buy, row.score].map((value) => expect.closeTo(value, 4));
    expect([...probabilities.slice(3 * i, 3 * i + 3), score[i]]).toEqual(expected);
    expect(['sell', 'hold', 'buy'][1 + (score[i] > signalThreshold) - (score[i] < -signalThreshold)]).toBe(row.signal);
  });
}, 60_000);

test("--rules prints a single tree in the names of the run's features and classes", async () => {
  const { stdout } = await treecast(['export', treeRun, '--rules']);
  expect(stdout).toMatch(/^(IF .+ THEN (sell|hold|buy) \(support [\d.]+%, confidence [\d.]+%\)\n){2,4}$/);
  expect(stdout).not.toMatch(/\bx\d/);
});

test.each([
  ['Say what to export', [defaultRun]],
  ['is not a single tree', [defaultRun, '--rules']],
  ['c45 has no ONNX form', [treeRun, '--onnx', join(folder, 'never.onnx')]],
  ['is not a run folder', [prices, '--onnx', join(folder, 'never.onnx')]],
])('bad input writes nothing and says: %s', async (message, args) => {
  expect(await treecast(['export', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(join(folder, 'never.onnx'))).toBe(false);
});
