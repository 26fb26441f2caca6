import { expect, test } from 'vitest';
import { gradientBoosting as builtBoosting } from '../../dist/index.js';
import { inline } from '../../src/core/executor.ts';
import { groupBy, range } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { mean, sum } from '../../src/core/numeric/statistics.ts';
import { gradientOf, hessianOf, pack, unitsFor } from '../../src/learn/boosting/packing.ts';
import { engineOn } from '../../src/learn/engine.ts';
import { gradientBoosting } from '../../src/learn/public.ts';
import { BINS, binColumn, fitEdges, MISSING_BIN } from '../../src/learn/tree/bins.ts';
import { addLeafValues } from '../../src/learn/tree/predict.ts';
import { covers, isLeaf, nodeCount, splitColumn } from '../../src/learn/tree/tree.ts';
import oracle from './fixtures/boosting.json';
import { largestGap, patchyTable } from './patchy-table.ts';

const table = patchyTable({ rows: 2000, missing: 0.05 });
const unseen = patchyTable({ rows: 2000, missing: 0.05, seed: 2 });
const nodesOf = (tree) => [...range(0, nodeCount(tree))];
const leavesOf = (tree) => nodesOf(tree).filter((node) => isLeaf(tree, node));
const accuracyOf = async (model) => mean((await model.predict(unseen.x)).map((label, i) => label === unseen.two[i]));

test.each(oracle.cases)('matches $name to four places', async ({ target, options, weighted, outputs, importances }) => {
  const x = Matrix.fromRows(oracle.rows);
  const model = await gradientBoosting(options).fit(
    x,
    oracle.targets[target],
    weighted ? { weights: oracle.weights } : {},
  );
  const found = await (model.classCount ? model.predictProbabilities(x) : model.predict(x));
  expect(largestGap(found.subarray(0, outputs.length), outputs)).toBeLessThan(1e-4);
  if (importances) expect(largestGap(model.importances(), importances)).toBeLessThan(1e-3);
});

test('any number of threads grows the same trees, on many shards and more than one group of columns', async () => {
  const { x, three, value } = patchyTable({ rows: 40_000, columns: 18, missing: 0.02 });
  const boosting = builtBoosting({ rounds: 12, rowShare: 0.7, columnShare: 0.8 });
  const fitOn = async (threads) => (await boosting.fit(x, three, { threads, weights: value.map(Math.abs) })).state;
  const alone = await fitOn(1);
  expect(await fitOn(2)).toEqual(alone);
  expect(await Promise.all([fitOn(3), fitOn(3)])).toEqual([alone, alone]);
}, 60_000);

test('a shared tree gives every class the Newton step of its own rows in each leaf', async () => {
  const { state } = await gradientBoosting({ sharedTrees: true, rounds: 1, maxLeaves: 4 }).fit(table.x, table.three);
  const shares = [0, 1, 2].map((label) => mean(table.three.map((own) => own === label)));
  const steps = new Float64Array(3 * 2000);
  addLeafValues(state.trees, state.treeOutputs, table.x, steps);
  const leaves = groupBy(range(0, 2000), (row) => steps[3 * row]);
  expect([state.trees.length, leaves.size]).toEqual([1, 4]);
  for (const rows of leaves.values()) {
    for (const [label, share] of shares.entries()) {
      const residual = mean(rows.map((row) => Number(table.three[row] === label))) - share;
      expect(steps[3 * rows[0] + label]).toBeCloseTo((0.1 * (2 / 3) * residual) / (share * (1 - share)), 4);
    }
  }
});

test('shared trees learn three classes about as well, stop early, and explain their probabilities', async () => {
  const fit = (options) => gradientBoosting({ maxLeaves: 8, patience: 10, ...options }).fit(table.x, table.three);
  const [shared, apart] = [await fit({ sharedTrees: true }), await fit({})];
  const accuracy = async (model) => mean((await model.predict(unseen.x)).map((label, i) => label === unseen.three[i]));
  expect(await accuracy(shared)).toBeGreaterThan((await accuracy(apart)) - 0.02);
  const row = Matrix.sliceRows(unseen.x, 0, 1);
  const { base, contributions } = shared.explain(row);
  const explained = base.map((start, label) => start + sum(contributions.filter((_, at) => at % 3 === label)));
  expect(largestGap(explained, await shared.predictProbabilities(row))).toBeLessThan(1e-9);
});

test('a column beyond the first sixteen is found', async () => {
  const { x } = patchyTable({ rows: 500, columns: 35 });
  const model = await gradientBoosting({ rounds: 5 }).fit(
    x,
    Matrix.column(x, 33).map((cell) => cell > 0),
  );
  expect(model.importances()[33]).toBeGreaterThan(0.99);
});

test('being missing can itself be the signal', async () => {
  const x = Matrix.fromRows(Array.from({ length: 200 }, (_, row) => [row % 2 ? NaN : row]));
  const model = await gradientBoosting().fit(
    x,
    range(0, 200).map((row) => row % 2),
  );
  expect([...(await model.predict(Matrix.fromRows([[NaN], [-5], [100], [1e9]])))]).toEqual([1, 0, 0, 0]);
});

test('trees keep to their leaves, rows and columns', async () => {
  const options = { task: 'regression', rounds: 10, maxLeaves: 12, minLeaf: 60, columnShare: 0.4 };
  const { state } = await gradientBoosting(options).fit(table.x, table.value);
  for (const tree of state.trees) {
    const splits = nodesOf(tree).filter((node) => !isLeaf(tree, node));
    expect(leavesOf(tree)).toHaveLength(12);
    expect(Math.min(...covers(tree))).toBeGreaterThanOrEqual(60);
    expect(covers(tree)[0]).toBe(2000);
    expect(new Set(splits.map((node) => splitColumn(tree, node))).size).toBeLessThanOrEqual(2);
  }
});

test('sampling rows depends on the seed and costs little accuracy', async () => {
  const fit = (options) => gradientBoosting({ rounds: 40, ...options }).fit(table.x, table.two);
  const [whole, first, second] = await Promise.all([{}, { rowShare: 0.5 }, { rowShare: 0.5, seed: 9 }].map(fit));
  expect(first.state.trees).not.toEqual(second.state.trees);
  expect(await accuracyOf(first)).toBeGreaterThan((await accuracyOf(whole)) - 0.02);
});

test('early stopping keeps the rounds up to the best, and forecasts better than running on', async () => {
  const options = { rounds: 200, learningRate: 0.3 };
  const stopped = await gradientBoosting({ ...options, patience: 10 }).fit(table.x, table.two);
  const overfitted = await gradientBoosting(options).fit(table.x, table.two);
  const lossOf = async (model) => {
    const chances = await model.predictProbabilities(unseen.x);
    return -mean(unseen.two.map((label, row) => Math.log(chances[2 * row + label])));
  };
  expect(stopped.state.trees.length).toBeLessThan(40);
  expect(await lossOf(stopped)).toBeLessThan(0.7 * (await lossOf(overfitted)));
});

test('for rows in time order, the held-out latest never shape a tree', async () => {
  const at = range(0, 2000);
  const firstTree = async (y) => {
    const data = { x: table.x, y, classCount: 2, time: { at, known: at.map((day) => day + 10) } };
    return (await engineOn(inline).fit({ kind: 'gradient-boosting', rounds: 1, patience: 1 }, data, 1)).state.trees;
  };
  expect(await firstTree(table.two.map((label, row) => (row > 1790 ? 1 - label : label)))).toEqual(
    await firstTree(table.two),
  );
});

test.each([1e-12, 1e12])('targets or weights %d times the size give the same model', async (size) => {
  const boosting = gradientBoosting({ task: 'regression', rounds: 5 });
  const predictions = async (y, weights) => (await boosting.fit(table.x, y, { weights })).predict(table.x);
  const plain = await predictions(table.value);
  const resized = await predictions(table.value.map((value) => value * size));
  expect(
    largestGap(
      resized.map((value) => value / size),
      plain,
    ),
  ).toBeLessThan(1e-4);
  expect(largestGap(await predictions(table.value, Array(2000).fill(size)), plain)).toBeLessThan(1e-4);
});

test('separable classes at full speed stay finite and right, beside a class with no rows', async () => {
  const y = Matrix.column(table.x, 0).map((cell) => (cell > 0 ? 2 : 0));
  const model = await gradientBoosting({ learningRate: 1, rounds: 150, minLeaf: 1 }).fit(table.x, y);
  expect((await model.predictProbabilities(table.x)).every(Number.isFinite)).toBe(true);
  expect(mean((await model.predict(table.x)).map((label, row) => label === y[row]))).toBeGreaterThan(0.995);
});

test('bins are about equally full, and a frequent value has one to itself', () => {
  const cells = Array.from(Matrix.column(patchyTable({ rows: 5000 }).x, 0), (cell, row) => (row % 5 ? cell : 0));
  const edges = new Float32Array(BINS);
  fitEdges(edges, Matrix.fromRowMajor(cells, 1), 50);
  const bins = new Uint8Array(cells.length + 1);
  binColumn(edges, Matrix.fromRowMajor([...cells, NaN], 1), 0, { start: 0, end: bins.length }, bins);
  const counts = new Int32Array(BINS);
  for (const [row, cell] of cells.entries())
    counts[bins[row]] += +(bins[row] === edges.findIndex((edge) => cell <= edge));
  const [fullest, next] = counts.toSorted().reverse();
  expect(counts.filter(Boolean)).toHaveLength(50);
  expect([fullest, next <= 100]).toEqual([1000, true]);
  expect(bins.at(-1)).toBe(MISSING_BIN);
});

test.each([1, -1])('packed sums stay exact when every gradient has the sign %d and rounds away from 0', (sign) => {
  const rows = 300_001;
  const units = unitsFor(rows, rows, rows);
  const one = pack(sign / units.gradient, 1 / units.hessian, sign > 0 ? 0.999999 : 0);
  let total = 0;
  for (let row = 0; row < rows; row++) total += one;
  expect([gradientOf(total), hessianOf(total)]).toEqual([rows * gradientOf(one), rows * hessianOf(one)]);
});
