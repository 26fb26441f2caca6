import { expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { mean } from '../../src/core/numeric/statistics.ts';
import { validationFolds } from '../../src/learn/forest/choose-alpha.ts';
import { decisionTree, extraTrees, pruningPath, randomForest } from '../../src/learn/public.ts';
import { covers, ROOT } from '../../src/learn/tree/tree.ts';

/** The class is the quadrant's, by the first two of four columns, except in one row of five. */
function quadrants(rowCount: number, seed = 1) {
  const random = new Random(seed);
  const rows = Array.from({ length: rowCount }, () => Array.from({ length: 4 }, () => random.normal()));
  return { x: Matrix.fromRows(rows), y: rows.map(([a, b]) => +(a > 0 && b > 0) ^ +(random.next() < 0.2)) };
}

const { x, y } = quadrants(1500);
const column = (...values: number[]) => Matrix.fromRowMajor(values, 1);
const accuracy = async (model, data) => mean((await model.predict(data.x)).map((call, row) => +(call === data.y[row])));

test('how the work is divided changes neither the forest, its out-of-bag outputs nor its predictions', async () => {
  const forest = randomForest({ trees: 20, maxRows: 500, outOfBag: true });
  const many = quadrants(16_000);
  const results = [];
  for (const slots of [1, 3]) {
    const model = await forest.fit(many.x, many.y, { executor: { ...inline, slots } });
    results.push([model.state.importances, model.state.outOfBag, await model.predictProbabilities(many.x)]);
  }
  expect(results[1]).toEqual(results[0]);
});

test('the out-of-bag score foretells the accuracy on new rows, which the training accuracy does not', async () => {
  const model = await randomForest({ trees: 40, outOfBag: true }).fit(x, y);
  expect(await accuracy(model, { x, y })).toBeGreaterThan(0.99);
  expect(Math.abs(model.state.outOfBag.score - (await accuracy(model, quadrants(4000, 2))))).toBeLessThan(0.03);
});

test('out of bag, one tree gives its own output for the rows that it left out and NaN for the rest', async () => {
  const targets = Matrix.column(x, 0);
  const model = await extraTrees({ task: 'regression', trees: 1, maxRows: 500, outOfBag: true }).fit(x, targets);
  const predicted = await model.predict(x);
  const { outputs, score } = model.state.outOfBag;
  expect(outputs).toEqual(predicted.map((value, row) => (value === targets[row] ? NaN : value)));
  expect(outputs.filter(Number.isNaN)).toHaveLength(500);
  expect(score).toBeGreaterThan(0.99);
});

test('each tree draws its share of the rows, up to the cap', async () => {
  const drawn = async (options) => covers((await extraTrees({ trees: 1, ...options }).fit(x, y)).state.trees[0])[ROOT];
  expect(await drawn({ rowShare: 0.1 })).toBe(150);
  expect(await drawn({ rowShare: 0.5, maxRows: 200, bootstrap: true })).toBe(200);
  expect(await drawn({ maxRows: 1e6 })).toBe(1500);
});

test('class weights and row weights multiply', async () => {
  const shares = async (classWeights) => {
    const model = await extraTrees({ trees: 1, classWeights }).fit(column(1, 1, 1), [0, 0, 1], { weights: [1, 2, 1] });
    return [...(await model.predictProbabilities(column(1)))];
  };
  expect(await shares([1, 9])).toEqual([0.25, 0.75]);
  expect(await shares('balanced')).toEqual([0.5, 0.5]);
  expect(await shares([0, 1])).toEqual([0, 1]);
});

test.each([extraTrees, decisionTree])('%# learns from a value being missing', async (factory) => {
  const model = await factory().fit(column(5, NaN, 5, NaN, 5), [0, 1, 0, 1, 0]);
  expect([...(await model.predict(column(NaN, 5, 9)))]).toEqual([1, 0, 0]);
});

test('a missing value that training never saw follows the greater number of rows', async () => {
  const call = async (labels) => (await (await decisionTree().fit(column(1, 2, 3), labels)).predict(column(NaN)))[0];
  expect([await call([0, 1, 1]), await call([0, 0, 1])]).toEqual([1, 0]);
});

test.each([extraTrees, decisionTree])('%# finds a small step in targets far from zero', async (factory) => {
  const targets = Array.from(Matrix.column(x, 2), (value) => 1e9 + Math.sign(value));
  const model = await factory({ task: 'regression', maxDepth: 4 }).fit(x, targets);
  expect(model.state.importances[2]).toBeGreaterThan(0.95);
});

test('the pruning path of a small tree, worked by hand', async () => {
  // Squared errors: 83 at the root, 2 in the left half and 0 in the right.
  const model = await decisionTree({ task: 'regression' }).fit(column(1, 2, 3, 4), [0, 2, 10, 10]);
  expect(pruningPath(model)).toEqual({
    alphas: [0, 2 / 4, 81 / 4],
    leafCounts: [3, 2, 1],
    addedImpurities: [0, 2 / 4, 83 / 4],
  });
});

test('validation prunes away the noise and keeps the two true splits', async () => {
  const model = await decisionTree({ alphaFolds: 5 }).fit(x, y);
  expect(pruningPath(model).leafCounts[0]).toBe(3);
  const again = await decisionTree({ alpha: model.state.alpha }).fit(x, y);
  expect(again.state.trees).toEqual(model.state.trees);
});

test('folds of rows in time order leave out those whose targets overlap the held period', () => {
  const time = { at: range(0, 12), known: range(2, 14) };
  const [, middle] = validationFolds({ x, y: new Float64Array(12), classCount: 0, time }, 3, 1);
  expect([[...middle.validation], [...middle.train]]).toEqual([
    [4, 5, 6, 7],
    [0, 1, 2, 9, 10, 11],
  ]);
});

test.each([
  [extraTrees({ outOfBag: true }), /Set bootstrap, rowShare or maxRows/],
  [extraTrees({ classWeights: [1] }), /1 weights for 2 classes/],
  [extraTrees({ classWeights: [0, 0] }), /weight of zero/],
  [extraTrees({ criterion: 'squared-error' }), /Use gini or entropy/],
  [extraTrees({ task: 'regression', classWeights: 'balanced' }), /Leave it out/],
  [decisionTree({ alpha: 0.1, alphaFolds: 5 }), /only one/],
])('options that cannot work together are refused with the cure (%#)', async (learner, message) => {
  await expect(learner.fit(x, y)).rejects.toThrow(message);
});
