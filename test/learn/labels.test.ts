import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-web';
import { describe, expect, test } from 'vitest';
import { loadModel, saveModel } from '../../src/io/models/data-file.ts';
import * as library from '../../src/learn/public.ts';
import { classScores } from '../../src/metrics/public.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { scratchFolder } from '../support/scratch.ts';

const { abstaining, decisionTree, decodeModel, encodeModel, extraTrees, formatRules, learner, Matrix, toOnnx } =
  library;

const x = Array.from({ length: 30 }, (_, i) => [i]);
const inThirds = (labels) => x.map((_, i) => labels[Math.floor(i / 10)]);
const probes = [[3], [15], [28]];
const versionOf = (bytes) => Number(new TextDecoder().decode(bytes).match(/"version":(\d+)/)[1]);

describe.each([
  [
    [1, -1, 0],
    [-1, 0, 1],
  ],
  [
    ['sell', 'hold', 'buy'],
    ['buy', 'hold', 'sell'],
  ],
  [
    [true, false, true],
    [false, true],
  ],
  [
    [20240101, 5, 5],
    [5, 20240101],
  ],
])('the labels %j', (labels, classes) => {
  const fitted = decisionTree().fit(x, inThirds(labels));
  const oneHot = labels.flatMap((label) => classes.map((one) => Number(one === label)));

  test('come back from predict, and order the probabilities and explanations', async () => {
    const model = await fitted;
    expect([...(await model.predict(probes))]).toEqual(labels);
    expect(model.classes).toEqual(classes);
    expect([...(await model.predictProbabilities(probes))]).toEqual(oneHot);
    const { base, contributions } = model.explain(probes);
    oneHot.forEach((expected, cell) => {
      expect(base[cell % classes.length] + contributions[cell]).toBeCloseTo(expected, 6);
    });
    expect(formatRules(model)).toMatch(new RegExp(`x0 <= 9.5 THEN ${labels[0]} `));
  });

  test('survive a file, which the first release refuses rather than misreads', async () => {
    const path = join(scratchFolder(), 'model.treecast');
    await saveModel(path, await fitted);
    const bytes = encodeModel(await fitted);
    expect(versionOf(bytes)).toBe(2);
    for (const model of [await loadModel(path), decodeModel(bytes)]) {
      expect([model.classes, [...(await model.predict(probes))]]).toEqual([classes, labels]);
    }
  });

  test('are in ONNX: numbers as themselves, and the rest by position', async () => {
    const bytes = toOnnx(await fitted);
    const session = await InferenceSession.create(bytes);
    const { label } = await session.run({ features: new Tensor('float32', probes.flat(), [3, 1]) });
    expect(Array.from(label.data, Number)).toEqual(
      labels.map((one) => (typeof one === 'number' ? one : classes.indexOf(one))),
    );
    expect(new TextDecoder().decode(bytes)).toContain(JSON.stringify(classes.map(String)));
  });
});

test('classes 0, 1, 2... keep a column for a class with no rows, a typed array and version 1', async () => {
  const model = await decisionTree().fit(Matrix.fromRows(x), inThirds([0, 3, 1]));
  expect(model.classes).toEqual([0, 1, 2, 3]);
  expect(await model.predict(probes)).toEqual(Float64Array.of(0, 3, 1));
  expect(versionOf(encodeModel(model))).toBe(1);
});

test('`classes` sets the order', async () => {
  const classes = ['sell', 'hold', 'buy'];
  const model = await decisionTree().fit(x, inThirds(classes), { classes });
  expect([...(await model.predictProbabilities([[0]]))]).toEqual([1, 0, 0]);
});

test.each([
  [[0, 1], -1],
  [[-1, 1], NaN],
  [['down', 'up'], null],
])('with classes %j an abstention is %s, which classScores leaves out', async (classes, noCall) => {
  const y = [classes[0], classes[0], classes[1], classes[0]];
  const rows = [[0], [0], [1], [1]];
  const model = await abstaining({ learner: 'decision-tree' }).fit(rows, y);
  const predicted = await model.predict(rows);
  expect([...predicted]).toEqual([classes[0], classes[0], noCall, noCall]);
  expect(classScores(y, predicted, model.classes)).toMatchObject({ calls: 2, accuracy: 1 });
});

describe('whole numbers', () => {
  const rows = Array.from({ length: 320 }, (_, i) => [i]);
  const targets = (of) => rows.map(([i]) => of(i));
  const trees = (options) => extraTrees({ trees: 2, ...options });

  test.each([
    ['prices', (i) => 100 + (i >> 1)],
    ['a few prices', (i) => 101 + (i % 4)],
    ['prices past 1,000', (i) => 4000 + i],
    ['counts from 0', (i) => i >> 1],
    ['changes', (i) => (i % 41) - 20],
    ['prices that are still text', (i) => `${100 + i}.25`],
  ])('that are %s are refused, with both cures', async (_, of) => {
    await expect(trees().fit(rows, targets(of))).rejects.toThrow(/task: 'regression'.*task: 'classification'/);
  });

  test('are whichever the task says', async () => {
    const prices = targets((i) => 100 + (i >> 1));
    for (const task of ['regression', 'classification']) {
      expect([...(await (await trees({ task }).fit(rows, prices)).predict([[0], [319]]))]).toEqual([100, 259]);
    }
  });

  test('that number the 26 letters are classes', async () => {
    expect(
      (
        await trees().fit(
          rows,
          targets((i) => i % 26),
        )
      ).classCount,
    ).toBe(26);
  });
});

test.each([
  ['extra-trees', 'nEstimators', '"trees"'],
  ['gradient-boosting', 'n_estimators', '"rounds"'],
  ['random-forest', 'max_features', '"featuresPerSplit". It takes a count'],
  ['qda', 'random_state', '"seed"'],
  ['svm', 'C', '"cost"'],
  ['logistic-regression', 'C', '"strength". It is 1 / C'],
  ['decision-tree', 'min_samples_leaf', '"minLeaf"'],
  ['gradient-boosting', 'min_child_weight', '"minLeaf". It counts rows'],
  ['gradient-boosting', 'alpha', '"l1"'],
  ['ridge-regression', 'alpha', '"strength"'],
  ['extra-trees', 'n_jobs', '"threads". It is an option of fit'],
])("%s names our word for %s, alone and within a study's wrapper", (kind, name, ours) => {
  const spec = { kind, [name]: 1 };
  const message = `unknown option "${name}". Ours is called ${ours}`;
  expect(() => learner(spec)).toThrow(message);
  expect(() => parseStudy({ learner: { kind: 'scaled', learner: spec } })).toThrow(message);
});

test('a wrapper names our words too', () => {
  expect(() => learner({ kind: 'calibrated', estimator: 'qda' })).toThrow('Ours is called "learner"');
});
