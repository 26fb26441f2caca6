import { describe, expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { mean, sum } from '../../src/core/numeric/statistics.ts';
import { checkedTrainingSet } from '../../src/learn/checks.ts';
import { engineOn } from '../../src/learn/engine.ts';
import {
  lassoPath,
  learner,
  linearRegression,
  logisticRegression,
  nearestNeighbors,
  neuralNetwork,
  qda,
  ridgeRegression,
  svm,
} from '../../src/learn/public.ts';
import { marginsOf } from '../../src/learn/svm/svm-model.ts';
import { expectWithin, noisyTable } from './classic-tables.ts';

const { rows, x, labels, values } = noisyTable(200);
const widened = (extra) => Matrix.fromRows(rows.map((row) => [...row, ...extra(row)]));
const probabilitiesOf = async (chosen, table, y, options?) =>
  (await chosen.fit(table, y, options)).predictProbabilities(table);
const accuracyOf = async (model, table, y) =>
  mean((await model.predict(table)).map((label, row) => Number(label === y[row])));

const classifiers = [
  { kind: 'logistic-regression' },
  { kind: 'logistic-regression', penalty: 'lasso', strength: 'auto' },
  { kind: 'naive-bayes' },
  { kind: 'qda' },
  { kind: 'nearest-neighbors' },
  { kind: 'svm' },
  { kind: 'neural-network', hiddenLayers: [5], learningRate: 0.05, maxEpochs: 100 },
];

describe.each(classifiers)('%j', (spec) => {
  test('is certain of the only class that it has seen', async () => {
    const probabilities = await probabilitiesOf(
      learner(spec),
      x,
      labels.map(() => 2),
    );
    expect([...probabilities]).toEqual(labels.flatMap(() => [0, 0, 1]));
  });

  test('gives no chance to a class without rows, and the rest are as if it did not exist', async () => {
    const binary = labels.map((label) => Math.min(1, label));
    const plain = await probabilitiesOf(learner(spec), x, binary);
    const gapped = await probabilitiesOf(
      learner(spec),
      x,
      binary.map((label) => 2 * label),
    );
    expect([...gapped]).toEqual(binary.flatMap((_, row) => [plain[2 * row], 0, plain[2 * row + 1]]));
  });

  test('gives no chance to a class whose rows have no weight', async () => {
    const probabilities = await probabilitiesOf(learner(spec), x, labels, {
      weights: labels.map((label) => Number(label > 0)),
    });
    expect(sum(probabilities.filter((_, cell) => cell % 3 === 0))).toBe(0);
    expect(sum(probabilities)).toBeCloseTo(labels.length, 8);
  });

  test('falls back on the class shares when every column is constant', async () => {
    const flat = Matrix.fromRows(rows.map(() => [0.1, 3]));
    const wholeTable = spec.kind === 'nearest-neighbors' ? { neighbors: 200 } : {};
    const probabilities = await probabilitiesOf(
      learner({ ...spec, ...wholeTable }),
      flat,
      rows.map((_, row) => Number(row % 4 === 0)),
    );
    expectWithin(probabilities.subarray(0, 2), [0.75, 0.25], 0.03);
  });

  test('learns from two rows', async () => {
    const pair = Matrix.fromRows([
      [-1, 0],
      [1, 0],
    ]);
    const nearest = spec.kind === 'nearest-neighbors' ? { neighbors: 1 } : {};
    const fixed = spec.strength === 'auto' ? { strength: 0.1 } : {};
    const model = await learner({ ...spec, ...nearest, ...fixed }).fit(pair, [0, 1]);
    expect([...(await model.predict(pair))]).toEqual([0, 1]);
    expect((await model.predictProbabilities(pair))[0]).toBeGreaterThan(0.5);
  });

  test('reads a view of rows as it does a copy', async () => {
    const picked = range(0, 120).reverse();
    const [view, y] = [Matrix.pickRows(x, picked), Array.from(picked, (row) => labels[row])];
    expect(await probabilitiesOf(learner(spec), view, y)).toEqual(
      await probabilitiesOf(learner(spec), Matrix.dense(view), y),
    );
  });
});

test('naive Bayes keeps a chance as small as exp(-200)', async () => {
  const model = await learner('naive-bayes').fit(Matrix.fromRows([[-1], [1], [19], [21]]), [0, 0, 1, 1]);
  expect(Math.log((await model.predictProbabilities(Matrix.fromRows([[0]])))[1])).toBeCloseTo(-200, 3);
});

test('QDA can still call a class that has fewer rows than there are columns', async () => {
  const far = [
    [9, 9, 9, 9],
    [10, 9, 8, 9],
  ];
  const model = await qda().fit(Matrix.fromRows([...rows, ...far]), [...labels, 3, 3]);
  expect([...(await model.predict(Matrix.fromRows([[9, 10, 9, 8]])))]).toEqual([3]);
});

describe('linear models', () => {
  test('least squares splits a repeated column evenly and ignores a constant one', async () => {
    const { state } = await linearRegression().fit(
      widened((row) => [row[0], 0.1]),
      rows.map((row) => 4 * row[0] - row[1] + 7),
    );
    expectWithin([...state.coefficients, ...state.intercepts], [2, -1, 0, 0, 2, 0, 7], 1e-6);
  });

  test('least squares finds a tiny column beside a huge one', async () => {
    const { state } = await linearRegression().fit(
      Matrix.fromRows(rows.map(([a, b]) => [1e9 * (a + 5), 1e-6 * b])),
      rows.map(([a, b]) => a + b),
    );
    expectWithin([state.coefficients[0] * 1e9, state.coefficients[1] * 1e-6], [1, 1], 1e-5);
  });

  test.each([logisticRegression({ penalty: 'none' }), qda()])(
    'constant and collinear columns change nothing for $kind',
    async (chosen) => {
      const redundant = widened(([a, b]) => [a + b, 0.1]);
      expectWithin(await probabilitiesOf(chosen, redundant, labels), await probabilitiesOf(chosen, x, labels), 1e-3);
    },
  );

  test('separable classes without a penalty give a finite model that separates them', async () => {
    const signs = rows.map(([first]) => Number(first > 0));
    expect(await accuracyOf(await logisticRegression({ penalty: 'none' }).fit(x, signs), x, signs)).toBe(1);
  });

  test("a regression's explanation is each coefficient times the distance from the mean", async () => {
    const model = await ridgeRegression({ strength: 0 }).fit(
      Matrix.fromRows([
        [0, 0],
        [2, 0],
        [0, 4],
        [2, 4],
      ]),
      [1, 7, -3, 3],
    );
    const { base, contributions } = model.explain(Matrix.fromRows([[3, 1]]));
    expectWithin([...base, ...contributions], [2, 6, 1], 1e-9);
  });

  test.each([[[0, 1, 2]], [[0, 1, 1]], [[3, 0, 0]], [[1, 1, 1]]])(
    'a logistic explanation adds up to the probabilities of classes %j',
    async (classes) => {
      const model = await logisticRegression().fit(
        x,
        labels.map((label) => classes[label]),
      );
      const row = Matrix.sliceRows(x, 0, 1);
      const { base, contributions } = model.explain(row);
      const totals = base.map(
        (start, label) => start + sum(contributions.filter((_, cell) => cell % base.length === label)),
      );
      expectWithin(totals, await model.predictProbabilities(row), 1e-9);
    },
  );

  test('the lasso path starts empty, admits the strongest column first, and matches single fits', async () => {
    const ups = values.map((value) => Number(value > 0));
    const path = await lassoPath(x, ups);
    const used = path.map(({ state }) => Array.from(state.coefficients, (value) => value !== 0));
    expect(used.slice(0, 2)).toEqual([
      [false, false, false, false],
      [true, false, false, false],
    ]);
    expect(used.at(-1)).toEqual([true, true, true, true]);
    expectWithin(path[8].state.coefficients, (await learner(path[8].spec).fit(x, ups)).state.coefficients, 2e-3);
  });

  test.each(['ridge', 'lasso'])('an automatic %s is stronger on noise than on signal', async (penalty) => {
    const wide = noisyTable(300, 30);
    const strengthFor = async (y) =>
      (await logisticRegression({ penalty, strength: 'auto' }).fit(wide.x, y)).state.strength;
    expect(await strengthFor(noisyTable(300, 2, 9).labels)).toBeGreaterThan(await strengthFor(wide.labels));
  });
});

describe('learners that compare rows', () => {
  test.each([svm, nearestNeighbors])('a table over the limit is refused with both cures', async (factory) => {
    await expect(factory({ rowLimit: 199 }).fit(x, labels)).rejects.toThrow(/quadratic.*maxRows.*rowLimit/);
  });

  test.each([1, 3, 9])('the neighbour search finds what a full scan does in %d columns', async (columnCount) => {
    const [train, queries] = [noisyTable(700, columnCount).x, noisyTable(30, columnCount, 2).x];
    const cell = (table, row, column) => table.values[row * columnCount + column];
    const expected = Array.from(range(0, 30), (query) => {
      const distances = Array.from(range(0, 700), (row) =>
        Math.hypot(
          ...Array.from(range(0, columnCount), (column) => cell(train, row, column) - cell(queries, query, column)),
        ),
      );
      return mean(
        range(0, 700)
          .sort((a, b) => distances[a] - distances[b])
          .slice(0, 5),
      );
    });
    const model = await nearestNeighbors({ task: 'regression' }).fit(train, range(0, 700));
    expectWithin(await model.predict(queries), expected, 1e-9);
  });

  test('weighted by distance, a training row gets its own target', async () => {
    const model = await nearestNeighbors({ task: 'regression', weighting: 'distance' }).fit(x, values);
    expect([...(await model.predict(x))]).toEqual(values);
  });

  test('an SVM of many working sets meets the conditions of its optimum', async () => {
    const large = noisyTable(1200);
    const model = await svm({ task: 'regression', epsilon: 0.5 }).fit(large.x, large.values);
    const errors = (await model.predict(large.x)).map((value, row) => Math.abs(value - large.values[row]));
    const { coefficients } = model.state;
    const capped = coefficients.filter((value) => Math.abs(value) === 1).length;
    expect(errors.filter((error) => error > 0.502).length).toBeLessThanOrEqual(capped);
    expect(errors.filter((error) => error > 0.498).length).toBeGreaterThanOrEqual(coefficients.length);
    expect(sum(coefficients)).toBeCloseTo(0, 9);
  });

  test.each([0, 0.2])("an SVM's margins at gamma %d follow their formula, whatever rows come later", async (gamma) => {
    const [supports, queries] = [noisyTable(1901, 7), noisyTable(101, 7, 2)];
    const factors = noisyTable(3, 1901, 3).rows;
    const biases = Float64Array.of(1, -2, 3);
    const model = { gamma, biases, supports: supports.x.values, coefficients: Float64Array.from(factors.flat()) };
    const kernel = (a, b) =>
      gamma === 0
        ? sum(a.map((cell, i) => Math.fround(cell) * Math.fround(b[i])))
        : Math.exp(-gamma * sum(a.map((cell, i) => (Math.fround(cell) - Math.fround(b[i])) ** 2)));
    const expected = queries.rows.flatMap((query) =>
      factors.map((own, machine) => biases[machine] + sum(supports.rows.map((row, i) => own[i] * kernel(query, row)))),
    );
    const margins = await marginsOf(model, queries.x, inline);
    expectWithin(margins, expected, 1e-8);
    for (const count of [1, 2, 3, 5, 47, 49, 98]) {
      const earlier = await marginsOf(model, Matrix.sliceRows(queries.x, 0, count), inline);
      expect([...earlier]).toEqual([...margins.subarray(0, 3 * count)]);
    }
  });

  test('a linear SVM survives a held-out row whose margin is beyond a 32-bit float', async () => {
    const wild = Matrix.fromRows(rows.with(199, [3e38, -3e38, 0, 0]));
    const data = checkedTrainingSet('classification', wild, values.map((value) => value > 0).with(199, true));
    const time = { at: range(0, 200), known: range(1, 201) };
    const model = await engineOn(inline).fit(svm({ kernel: 'linear' }), { ...data, time }, 1);
    expect((await engineOn(inline).outputs(model, x)).every(Number.isFinite)).toBe(true);
  });

  test('a nu that uneven classes cannot meet is refused with the highest that they can', async () => {
    await expect(
      svm({ nu: 0.5 }).fit(
        x,
        rows.map((_, row) => Number(row < 20)),
      ),
    ).rejects.toThrow('at most 0.2');
  });

  test("an SVM's probabilities stay modest when it has only memorised runs of like rows in time", async () => {
    const noise = noisyTable(60, 8, 5);
    const runs = range(0, 600).map((row) => Math.floor(row / 10));
    const data = checkedTrainingSet(
      'classification',
      Matrix.pickRows(noise.x, runs),
      runs.map((run) => run % 2),
    );
    const engine = engineOn(inline);
    const model = await engine.fit(
      svm({ gamma: 2 }),
      { ...data, time: { at: range(0, 600), known: range(10, 610) } },
      1,
    );
    expect(
      mean((await engine.outputs(model, noisyTable(50, 8, 6).x)).map((chance) => Math.abs(chance - 0.5))),
    ).toBeLessThan(0.1);
  });
});

describe('the neural network', () => {
  test.each(['relu', 'tanh', 'logistic'])('two %s layers learn exclusive or', async (activation) => {
    const y = rows.map(([a, b]) => Number(a * b > 0));
    const model = await neuralNetwork({
      activation,
      hiddenLayers: [10, 6],
      learningRate: 0.03,
      batchSize: 70,
      patience: 50,
    }).fit(x, y);
    expect(await accuracyOf(model, x, y)).toBeGreaterThan(0.95);
  });

  test('early stopping keeps it from learning noise by heart', async () => {
    const noise = noisyTable(200, 2, 9).labels;
    const fit = (earlyStopping) =>
      neuralNetwork({ earlyStopping, hiddenLayers: [30], learningRate: 0.03 }).fit(x, noise);
    const [stopped, full] = [await fit(true), await fit(false)];
    expect(stopped.state.epochs).toBeLessThan(50);
    expect(await accuracyOf(stopped, x, noise)).toBeLessThan((await accuracyOf(full, x, noise)) - 0.15);
  });

  test('a regression learns returns as it does prices', async () => {
    const predictions = async (y) => (await neuralNetwork({ task: 'regression', maxEpochs: 5 }).fit(x, y)).predict(x);
    const prices = await predictions(values.map((value) => 1000 + 100 * value));
    const returns = await predictions(values.map((value) => value / 100));
    expectWithin(
      prices.map((price) => (price - 1000) / 10_000),
      returns,
      1e-9,
    );
  });
});
