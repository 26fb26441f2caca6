import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Graph } from '../../src/learn/onnx/graph.ts';
import { convertEnsemble } from '../../src/learn/onnx/trees.ts';
import { learner, toOnnx } from '../../src/learn/public.ts';
import { splitColumn, splitThreshold } from '../../src/learn/tree/tree.ts';
import { runOnnx } from '../support/onnx.ts';
import { largestGap, patchyTable } from './patchy-table.ts';

const seen = patchyTable({ rows: 300, missing: 0.1 });
const unseen = patchyTable({ rows: 200, missing: 0.2, seed: 2 }).x;
const targets = {
  two: seen.two,
  three: seen.three,
  gapped: seen.two.map((label) => 2 * label),
  one: new Uint8Array(300),
};

const forest = { kind: 'extra-trees', trees: 6 };
const boosting = { kind: 'gradient-boosting', rounds: 8 };
const scaled = (kind) => ({ kind: 'scaled', clip: 2, learner: { kind } });
const logistic = scaled('logistic-regression');
const members = [forest, boosting, logistic, { kind: 'abstaining', learner: boosting }];
const classifiers = {
  'Extra Trees': forest,
  'a random forest': { kind: 'random-forest', trees: 5 },
  bagging: { kind: 'bagging', trees: 3 },
  'a pruned CART': { kind: 'decision-tree', alpha: 0.004 },
  boosting,
  'logistic regression': logistic,
  'trees on scaled, sampled rows': { kind: 'scaled', learner: { kind: 'sampled', maxRows: 200, learner: boosting } },
  'boosting with shared trees': { ...boosting, sharedTrees: true },
  'a calibrated soft vote': {
    kind: 'calibrated',
    learner: { kind: 'voting', rule: 'soft', learners: [forest, logistic] },
  },
  'a majority vote': { kind: 'voting', learners: members },
  'a vote with a quorum': { kind: 'voting', learners: members, weights: [1, 2, 2, 1], quorum: 0.5 },
  'a random subspace': { kind: 'random-subspace', members: 3, learner: boosting },
  'a tuned tree': { kind: 'tuned', trials: 3, learner: 'decision-tree' },
  'selected columns': { kind: 'selected', columns: [3, 0, 1], learner: { kind: 'abstaining', learner: boosting } },
  'abstaining by ROC': { kind: 'abstaining', rule: 'roc', learner: boosting },
};

const cases = Object.keys(classifiers).flatMap((name) => Object.keys(targets).map((target) => [name, target]));

test.each(cases)('onnxruntime gives the probabilities and calls of %s (classes: %s)', async (name, target) => {
  const model = await learner(classifiers[name]).fit(seen.x, targets[target]);
  const { probabilities, label } = await runOnnx(toOnnx(model), unseen);
  expect(largestGap(probabilities, await model.predictProbabilities(unseen))).toBeLessThan(1e-5);
  expect(label).toEqual([...(await model.predict(unseen))]);
});

test.each([
  forest,
  boosting,
  scaled('linear-regression'),
  { kind: 'voting', learners: [forest, scaled('ridge-regression')] },
])('onnxruntime gives the values of a regression by $kind', async (spec) => {
  const model = await learner({ ...spec, task: 'regression' }).fit(seen.x, seen.value);
  expect(largestGap((await runOnnx(toOnnx(model), unseen)).value, await model.predict(unseen))).toBeLessThan(1e-5);
});

test('a value exactly on a threshold goes the same way', async () => {
  const model = await learner({ ...forest, trees: 1, maxDepth: 1 }).fit(seen.x, seen.two);
  const [tree] = model.state.trees;
  const x = Matrix.fromRows([Array(5).fill(0).with(splitColumn(tree, 0), splitThreshold(tree, 0))]);
  expect(largestGap((await runOnnx(toOnnx(model), x)).probabilities, await model.predictProbabilities(x))).toBeLessThan(
    1e-6,
  );
});

test('a second model adds a score, and names go into the metadata', async () => {
  const model = await learner(forest).fit(seen.x, seen.two);
  const scoreModel = await learner({ ...boosting, task: 'regression' }).fit(seen.x, seen.value);
  const bytes = toOnnx(model, { scoreModel, featureNames: [...'abcdé'] });
  expect(largestGap((await runOnnx(bytes, unseen)).score, await scoreModel.predict(unseen))).toBeLessThan(1e-5);
  expect(new TextDecoder().decode(bytes)).toContain('["a","b","c","d","é"]');
  expect(() => toOnnx(model, { scoreModel: model })).toThrow('must be a regression');
});

test('a model with no ONNX form is named, even inside a wrapper', async () => {
  const model = await learner({ kind: 'voting', learners: [forest, 'c45'] }).fit(seen.x, seen.two);
  expect(() => toOnnx(model)).toThrow('c45 has no ONNX form');
});

test('the size reserved for trees is at least their true size, and past 2 GB they are refused', async () => {
  const model = await learner({ ...forest, trees: 40 }).fit(seen.x, seen.three);
  const graph = new Graph();
  let reserved = 0;
  graph.reserve = (bytes) => {
    reserved += bytes;
  };
  convertEnsemble(graph, model, 'features');
  expect(reserved / (toOnnx(model).length - 1000)).toSatisfy((ratio) => ratio >= 1 && ratio < 1.1);
  expect(() => new Graph().reserve(2.5e9)).toThrow('needs about 2.5 GB as ONNX, whose files stop at 2 GB');
});

test('a vote of exactly the confidence is a call in both', async () => {
  const spec = { kind: 'abstaining', confidence: 0.6, learner: { kind: 'extra-trees', trees: 100, minLeaf: 1 } };
  const model = await learner(spec).fit(seen.x, seen.two);
  const chances = await model.predictProbabilities(unseen);
  expect(chances.some((chance) => Math.abs(chance - 0.6) < 1e-12)).toBe(true);
  expect((await runOnnx(toOnnx(model), unseen)).label).toEqual([...(await model.predict(unseen))]);
});
