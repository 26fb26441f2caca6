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
  ['what is not a table', [{ rows: 2 }, [0, 1]], 'x is not a table'],
  [
    'a flat list of numbers',
    [
      [1, 2],
      [0, 1],
    ],
    'x[0] is not an array',
  ],
  [
    'text in a row',
    [
      [[1], ['']],
      [0, 1],
    ],
    'x[1][0] is "", not a number',
  ],
  ['no targets', [x], 'y has no values'],
  ['too few targets', [x, [0]], 'y has 1 values but x has 2 rows'],
  ['a fraction as a class', [x, [0, 0.5]], "set task: 'regression'"],
  ['a missing target', [x, [0, NaN]], 'y[1] is NaN'],
  ['a null target', [x, [0, null]], 'y[1] is null'],
  ['words among numbers', [x, [1, 'sell']], 'y[1] is "sell"'],
  [
    'a label outside the classes',
    [x, ['a', 'b'], { classes: ['a', 'c'] }],
    'y[1] is "b", but the classes are "a", "c"',
  ],
  ['a class listed twice', [x, [0, 1], { classes: [0, 1, 1] }], 'each class once'],
  ["scikit-learn's name for weights", [x, [0, 1], { sample_weight: [1, 2] }], 'Ours is called "weights"'],
  ['too few weights', [x, [0, 1], { weights: [1] }], 'weights has 1 values'],
  ['a negative weight', [x, [0, 1], { weights: [1, -1] }], 'weights[1] is -1'],
  ['weights that are all 0', [x, [0, 1], { weights: [0, 0] }], 'Every weight is 0'],
  ['a value too large to store', [Matrix.fromRows([[1], [1e39]]), [0, 1]], 'Row 1, column 0 is infinite'],
])('a fit refuses %s', async (_, input, words) => {
  await expect(trees.fit(...input)).rejects.toMatchObject(refusal(words));
});

test('a model refuses another width and the probabilities of a regression', async () => {
  const model = await learner({ ...trees, task: 'regression' }).fit(x, [0.5, 1.5]);
  await expect(model.predict(Matrix.fromRows([[1]]))).rejects.toMatchObject(
    refusal('1 columns but the model was fitted on 2'),
  );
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
