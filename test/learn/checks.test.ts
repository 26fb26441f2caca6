import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { learner } from '../../src/learn/learner.ts';

const trees = learner({ kind: 'extra-trees', trees: 2 });
const x = Matrix.fromRows([
  [1, 2],
  [3, 4],
]);
const refusal = (words) => ({ name: 'InputError', message: expect.stringContaining(words) });

test.each([
  [
    'rows that are not a Matrix',
    [
      [[1], [2]],
      [0, 1],
    ],
    'Matrix.fromRows',
  ],
  ['no targets', [x], 'y has no values'],
  ['too few targets', [x, [0]], 'y has 1 values but x has 2 rows'],
  ['a fraction as a class', [x, [0, 0.5]], "set task: 'regression'"],
  ['a negative class', [x, [-1, 1]], 'y[0] is -1'],
  ['an absurd class', [x, [0, 20240101]], 'from 0 to 999'],
  ['a missing target', [x, [0, NaN]], 'y[1] is NaN'],
  ['a null target', [x, [0, null]], 'y[1] is null'],
  ['a word as a target', [x, ['buy', 'sell']], 'y[0] is "buy"'],
  ['too few weights', [x, [0, 1], { weights: [1] }], 'weights has 1 values'],
  ['a negative weight', [x, [0, 1], { weights: [1, -1] }], 'weights[1] is -1'],
  ['weights that are all 0', [x, [0, 1], { weights: [0, 0] }], 'Every weight is 0'],
  ['a value too large to store', [Matrix.fromRows([[1], [1e39]]), [0, 1]], 'Row 1, column 0 is infinite'],
])('a fit refuses %s', async (_, input, words) => {
  await expect(trees.fit(...input)).rejects.toMatchObject(refusal(words));
});

test('true and false are classes 1 and 0', async () => {
  expect([...(await (await trees.fit(x, [true, false])).predict(x))]).toEqual([1, 0]);
});

test('a model refuses another width, plain rows, and the probabilities of a regression', async () => {
  const model = await learner({ ...trees, task: 'regression' }).fit(x, [0.5, 1.5]);
  await expect(model.predict(Matrix.fromRows([[1]]))).rejects.toMatchObject(
    refusal('1 columns but the model was fitted on 2'),
  );
  await expect(model.predict([[1, 2]])).rejects.toMatchObject(refusal('not a Matrix'));
  await expect(model.predictProbabilities(x)).rejects.toMatchObject(refusal('use predict'));
});

test('a learner that needs every value names the missing one, in fitting and in predicting', async () => {
  const gappy = Matrix.fromRows([
    [1, 2],
    [3, NaN],
  ]);
  const logistic = learner('logistic-regression');
  await expect(logistic.fit(gappy, [0, 1])).rejects.toMatchObject(refusal('Row 1, column 1 is missing'));
  await expect((await logistic.fit(x, [0, 1])).predict(gappy)).rejects.toMatchObject(refusal('scaled({ learner })'));
});
