import { describe, expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { evenCuts, toIntervals } from '../../src/learn/discrete/intervals.ts';
import { discretised, modelRules, selected, voteCount } from '../../src/learn/public.ts';

const columnOf = (values) => Matrix.fromRowMajor(values, 1);

describe('even cuts', () => {
  test.each([
    ['binarise at the median', [6, 1, 4, 2, 5, 3], 2, [3]],
    ['make equally full intervals', [6, 1, 4, 2, 5, 3, NaN], 3, [2, 4]],
    ['keep a lopsided yes or no apart', [1, 1, 1, 1, 0], 2, [0]],
    ['divide a column that mostly holds its highest value', [9, 9, 9, 9, 2, 1], 2, [2]],
    ['leave a constant column whole', [4, 4, NaN], 2, []],
  ])('%s', (_, values, bins, cuts) => {
    expect(evenCuts(columnOf(values), bins)).toEqual([cuts]);
  });

  test('put a value at a cut below it, and leave a missing one missing', () => {
    expect([...toIntervals([[2, 4]], columnOf([-9, 2, 2.5, 4, 99, NaN])).values]).toEqual([0, 0, 1, 1, 2, NaN]);
  });
});

describe('discretised', () => {
  const rows = Array.from({ length: 100 }, (_, i) => [i % 7, i]);
  const y = rows.map(([, value]) => Number(value > 79));
  const x = Matrix.fromRows(rows);

  test('by C4.5 keeps only the cuts that the tree makes', async () => {
    const model = await discretised({ method: 'c45', learner: 'rough-set' }).fit(x, y);
    expect(model.state.cuts).toEqual([[], [79]]);
    expect([...(await model.predict(x))]).toEqual(y);
  });

  test('gives rules on the original columns and values, through a selection too', async () => {
    const learner = selected({ columns: [1], learner: 'decision-tree' });
    expect(modelRules(await discretised({ bins: 5, learner }).fit(x, y))).toMatchObject([
      { conditions: [{ column: 1, atMost: 79 }], prediction: 0, support: 0.8 },
      { conditions: [{ column: 1, above: 79 }], prediction: 1, support: 0.2 },
    ]);
  });

  test('by C4.5 refuses a regression', async () => {
    const fitting = discretised({ method: 'c45', learner: 'linear-regression' }).fit(x, y);
    await expect(fitting).rejects.toThrow('C4.5 needs classes');
  });
});

describe('vote-count', () => {
  const x = Matrix.fromRows([
    [1, 1, 1, 1],
    [0, 1, 1, 0],
    [1, 0, 0, 0],
    [0, NaN, 0, 0],
  ]);
  const y = [0, 0, 1, 1];
  const callsOf = async (options) => [...(await (await voteCount(options).fit(x, y)).predict(x))];

  test('calls by its quorum and weights, whatever the outcomes were', async () => {
    expect(await callsOf()).toEqual([1, 1, 0, 0]);
    expect(await callsOf({ quorum: 0.75 })).toEqual([1, 0, 0, 0]);
    expect(await callsOf({ weights: [3, 1, 1, 1] })).toEqual([1, 0, 1, 0]);
  });

  test('gives as chances how such votes turned out, with one row of the overall shares', async () => {
    const chances = await (await voteCount().fit(x, y)).predictProbabilities(
      Matrix.fromRows([
        [1, 1, 1, 1],
        [1, 1, 1, 0],
      ]),
    );
    expect([...chances]).toEqual([0.75, 0.25, 0.5, 0.5]);
  });

  test('needs a weight for each vote', async () => {
    await expect(callsOf({ weights: [1, 2] })).rejects.toThrow('there are 4 votes, not 2');
  });
});
