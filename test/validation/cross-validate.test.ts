import { describe, expect, test } from 'vitest';
import * as built from '../../dist/learn.js';
import { Random } from '../../src/core/numeric/random.ts';
import { combinatorialKFold, crossValidate, extraTrees, learner, permutationImportance } from '../../src/learn.ts';
import { brierScore, logLoss, probabilityScores, rocAuc } from '../../src/metrics/public.ts';
import oracle from './fixtures/validation.json';

const { x, value, signal, horizon } = oracle;
const dates = x.map((_, day) => new Date(Date.UTC(2020, 0, 1 + day)));
const near = (scores, digits = 6) =>
  Object.fromEntries(Object.entries(scores).map(([name, score]) => [name, expect.closeTo(score, digits)]));
const at = (values, rows) => Array.from(rows, (row) => values[row]);

describe('scores of probabilities', () => {
  test.each(oracle.scored)("are scikit-learn's for $classes", ({ truth, probabilities, classes, scores }) => {
    expect(probabilityScores(truth, probabilities)).toEqual(near(scores, 12));
    const flat = Float64Array.from(probabilities.flat());
    const each = [logLoss, brierScore, rocAuc].map((score) => score(truth, flat, classes));
    expect(each).toEqual(Object.values(near(scores, 12)));
  });

  test("of two classes may be the second's alone", () => {
    expect(brierScore(['no', 'yes'], [0.2, 0.6])).toBeCloseTo((0.2 ** 2 + 0.4 ** 2) / 2, 12);
    expect(logLoss([true, true], [0.5, 0.25])).toBeCloseTo(Math.log(8) / 2, 12);
  });

  test.each([
    [[0, 1], [0.5, 0.5, 0.5], '2 true values and 3 probabilities'],
    [[0, 1], [0.5, 2], 'a probability from 0 to 1'],
    [[0], [[0.5, 0.2]], 'add up to 0.7'],
    [[-1], [[0.2, 0.3, 0.5]], 'model.classes'],
  ])('refuse %j with %j', (truth, probabilities, words) => {
    expect(() => logLoss(truth, probabilities)).toThrow(words);
  });
});

test.each([
  ['naive-bayes', signal, oracle.naiveBayes],
  ['linear-regression', value, oracle.linearRegression],
])("%s scores as in scikit-learn, by fold and overall, whatever the rows' order", async (kind, y, expected) => {
  const order = new Random(3).shuffle(Int32Array.from(x.keys()));
  const result = await crossValidate(kind, at(x, order), at(y, order), { dates: at(dates, order), horizon });
  expect(result.scores).toMatchObject(near(expected.scores));
  expect(result.folds.map(({ scores }) => scores)).toMatchObject(expected.folds.map((scores) => near(scores)));
  expect(result.folds[0]).toMatchObject({ trainRows: 39, trainTo: '2020-02-08', testFrom: '2020-02-13', testRows: 40 });
  expect(at(order, result.rows)).toEqual([...x.keys()].slice(43));
  expect([...result.truth]).toEqual(y.slice(43));
  expect(result.leaks).toEqual([]);
});

test('a row that several folds test gets the mean of what their own fits give', async () => {
  const validation = { kind: 'combinatorial', folds: 4 };
  const words = signal.map((one) => ['sell', 'hold', 'buy'][one + 1]);
  const result = await crossValidate('qda', x, words, { dates, horizon, validation });
  const expected = [0, 0, 0];
  for (const { train, test } of combinatorialKFold({ dates, horizon }, { folds: 4 })) {
    if (!test.includes(0)) continue;
    const model = await learner('qda').fit(at(x, train), at(words, train));
    for (const [k, probability] of (await model.predictProbabilities([x[0]])).entries()) expected[k] += probability / 3;
  }
  expect([...result.probabilities.slice(0, 3)]).toEqual(Object.values(near(expected, 12)));
  expect(result.predicted[0]).toBe(['buy', 'hold', 'sell'][expected.indexOf(Math.max(...expected))]);
  expect(result.leaks).toEqual([expect.stringContaining('could not have been traded')]);
});

test('later rows never change earlier predictions, through a wrapper that holds rows out', async () => {
  const spec = { kind: 'calibrated', learner: extraTrees({ trees: 5 }) };
  const flipped = signal.map((one, row) => (row >= 123 - horizon ? -one || 0 : one));
  const [first, second] = await Promise.all(
    [signal, flipped].map((y) => crossValidate(spec, x, y, { dates, horizon })),
  );
  expect(second.probabilities.slice(0, 3 * 120)).toEqual(first.probabilities.slice(0, 3 * 120));
  expect(second.probabilities).not.toEqual(first.probabilities);
});

test('on a random walk, shuffled folds find skill and the default does not', async () => {
  const random = new Random(5);
  let level = 0;
  const walk = Array.from({ length: 1520 }, () => (level += random.next() - 0.5));
  const rows = walk.slice(0, -20).map((price, day) => [price, day]);
  const up = rows.map(([price, day]) => walk[day + 20] > price);
  const options = { dates: rows.map(([, day]) => day), horizon: 20 };
  const skillBy = async (validation) =>
    (await crossValidate(extraTrees({ trees: 10 }), rows, up, { ...options, validation })).scores.skill;
  expect(await skillBy({ kind: 'k-fold', shuffle: true })).toBeGreaterThan(0.5);
  expect(await skillBy(undefined)).toBeLessThan(0.05);
});

test("permutation importances are scikit-learn's, to within the noise of the shuffles", async () => {
  const within = (found, expected, gap) => {
    expect(found).toHaveLength(3);
    for (const [i, { mean }] of found.entries()) expect(Math.abs(mean - expected[i])).toBeLessThan(gap);
  };
  const model = await learner('linear-regression').fit(x.slice(0, 120), value.slice(0, 120));
  within(
    await permutationImportance(model, x.slice(120), value.slice(120), { repeats: 500 }),
    oracle.r2Importances,
    0.02,
  );
  const options = { dates, horizon, featureNames: ['a', 'b', 'c'], importance: { metric: 'accuracy', repeats: 300 } };
  const { importances } = await crossValidate('naive-bayes', x, signal, options);
  within(importances, oracle.accuracyImportances, 0.006);
  expect(importances.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
});

test('threads change nothing', async () => {
  const rows = Array.from({ length: 12_000 }, (_, i) => [Math.sin(i), Math.cos(3 * i), Math.sin(7 * i)]);
  const y = rows.map(([a, b]) => a + b > 0);
  const on = (threads) =>
    built.crossValidate(built.extraTrees({ trees: 4 }), rows, y, {
      dates: rows.map((_, i) => i >> 3),
      horizon: 2,
      threads,
    });
  expect(await on(2)).toEqual(await on(1));
});

test('it reports progress, and stops on a signal', async () => {
  const stop = new AbortController();
  const seen = [];
  const onProgress = ({ done }) => seen.push(done) === 2 && stop.abort(new Error('enough'));
  const options = { dates, horizon, onProgress, signal: stop.signal, threads: 1 };
  await expect(crossValidate('qda', x, signal, options)).rejects.toThrow('enough');
  expect(seen).toEqual([0, 1]);
});

test.each([
  [undefined, 'dates is missing'],
  [{ dates: dates.slice(1), horizon }, 'dates has 242 values but x has 243 rows'],
  [{ dates, horizon, cv: 5 }, 'Ours is called "validation"'],
  [{ dates, horizon, validation: { kind: 'purged' } }, 'unknown kind "purged"'],
  [{ dates, horizon, featureNames: ['a'] }, '1 names for 3 columns'],
])('bad options %# are refused', async (options, words) => {
  await expect(crossValidate('qda', x, signal, options)).rejects.toThrow(words);
});
