import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { mean } from '../../src/core/numeric/statistics.ts';
import { allCases } from '../../src/learn/multiway/cases.ts';
import { pessimisticErrors } from '../../src/learn/multiway/grow.ts';
import { multiwaySplit } from '../../src/learn/multiway/splits.ts';
import { c45, cutPoints, describeTree, formatRules, id3, treeRules } from '../../src/learn/public.ts';
import { patchyTable } from './patchy-table.ts';

// Quinlan's weather table: Induction of Decision Trees (1986), with the numbers of C4.5 (1993).
const digits = (text) => [...text].map(Number);
const outlook = digits('00122210020112');
const windy = digits('01000110001101');
const play = digits('00111010111110');
const humidity = [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91];
const temperature = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71];
const nominal = [outlook, digits('22210001011121'), digits('11110001000101'), windy];
const numeric = [outlook, temperature, humidity, windy];
const matrixOf = (columns) => Matrix.fromRows(columns[0].map((_, row) => columns.map((cells) => cells[row])));
const names = {
  featureNames: ['outlook', 'temperature', 'humidity', 'windy'],
  classNames: ['stay in', 'play'],
  categoryNames: { outlook: ['sunny', 'overcast', 'rain'], windy: ['no', 'yes'] },
};

function splitOn(cells) {
  const table = { columns: [Float32Array.from(cells)], y: Float64Array.from(play), classCount: 2 };
  const cases = allCases(table, new Float64Array(14).fill(1), []);
  return multiwaySplit(table, cases, { column: 0, isCategorical: true, values: [0, 1, 2] }, 1);
}

test('gains and gain ratios on the weather table are those worked by hand', () => {
  const figures = nominal.map(splitOn).map(({ gain, gainRatio }) => [gain.toFixed(3), gainRatio.toFixed(3)].join(' '));
  expect(figures).toEqual(['0.247 0.156', '0.029 0.019', '0.152 0.152', '0.048 0.049']);
});

test('a missing value gains nothing, and counts as a branch of its own in the ratio', () => {
  // 13/14 of (0.961 - 0.747) bits, over the entropy of 5, 3, 5 and 1 cases.
  const { gain, gainRatio } = splitOn(outlook.with(11, NaN));
  expect(gain).toBeCloseTo(0.199, 3);
  expect(gainRatio).toBeCloseTo(0.199 / 1.809, 3);
});

test('ID3 finds the tree of the 1986 paper', async () => {
  const model = await id3().fit(matrixOf(nominal), play);
  expect(formatRules(model, names).split('\n')).toEqual([
    'IF outlook = overcast THEN play (support 28.6%, confidence 100%)',
    'IF outlook = sunny AND humidity = 1 THEN stay in (support 21.4%, confidence 100%)',
    'IF outlook = rain AND windy = no THEN play (support 21.4%, confidence 100%)',
    'IF outlook = sunny AND humidity = 0 THEN play (support 14.3%, confidence 100%)',
    'IF outlook = rain AND windy = yes THEN stay in (support 14.3%, confidence 100%)',
  ]);
  // Of 0.940 bits, outlook removes 0.247, and humidity and windy 5/14 of 0.971 each.
  expect(Array.from(model.importances(), (share) => share.toFixed(3))).toEqual(['0.262', '0.000', '0.369', '0.369']);
});

test('C4.5 cuts humidity at 75, the highest value in the table below the midpoint of 70 and 85', async () => {
  const model = await c45().fit(matrixOf(numeric), play);
  expect(formatRules(model, names)).toContain('IF outlook = sunny AND humidity <= 75 THEN play (support 14.3%');
  expect(cutPoints(model)).toEqual([[], [], [75], []]);
  expect([...(await model.predict(matrixOf(numeric)))]).toEqual(play);
});

test('a row without a value takes every branch by its share, and a new category stops at its node', async () => {
  const model = await c45().fit(matrixOf(numeric), play);
  const chances = await model.predictProbabilities(
    Matrix.fromRows([
      [0, 70, NaN, 0],
      [NaN, 70, 90, 1],
      [7, 70, 90, 1],
    ]),
  );
  expect([chances[1], chances[3], chances[5]]).toEqual(
    [2 / 5, 4 / 14, 9 / 14].map((share) => expect.closeTo(share, 12)),
  );
});

test('a training row without a value is shared among the branches', async () => {
  const model = await id3({ maxDepth: 1 }).fit(matrixOf([outlook.with(11, NaN)]), play);
  const supports = describeTree(model).children.map(({ support }) => support);
  expect(supports).toEqual([5 / 13, 3 / 13, 5 / 13].map((share) => expect.closeTo(share, 12)));
});

test('pruning drops a split whose leaves are expected to err more than one leaf', async () => {
  // With no errors in n cases the limit is 1 - 0.25^(1/n): 6 * 0.206 + 9 * 0.143 + 0.75 errors in all.
  const estimate = pessimisticErrors(0.25);
  expect(estimate(0, 6) + estimate(0, 9) + estimate(0, 1)).toBeCloseTo(3.273, 3);
  expect(estimate(1, 16)).toBeCloseTo(2.476, 3);
  const [x, y] = [matrixOf([digits('0000001111111112')]), digits('0000000000000001')];
  expect(treeRules(await c45({ prune: false }).fit(x, y))).toHaveLength(3);
  expect(formatRules(await c45().fit(x, y))).toBe('ALWAYS class 0 (support 100%, confidence 93.8%)');
});

test('on noisy numbers, pruning makes a smaller tree within a point of the whole one on new rows', async () => {
  const [seen, unseen] = [1, 2].map((seed) => patchyTable({ rows: 3000, missing: 0.03, seed }));
  const judge = async (learner) => {
    const model = await learner.fit(seen.x, seen.three);
    const hits = (await model.predict(unseen.x)).map((label, row) => label === unseen.three[row]);
    return { rules: treeRules(model).length, accuracy: mean(hits) };
  };
  const [whole, pruned] = await Promise.all([c45({ prune: false }), c45()].map(judge));
  expect(pruned.rules).toBeLessThan(whole.rules);
  expect(pruned.accuracy).toBeGreaterThan(Math.max(0.65, whole.accuracy - 0.01));
});

test('ID3 cuts a numeric column into equally full intervals', async () => {
  const model = await id3().fit(matrixOf([[1.5, 2.5, 3.5, 4.5, 5.5, 6.5]]), [0, 0, 1, 1, 0, 0]);
  expect(cutPoints(model)).toEqual([[2.5, 4.5]]);
  expect([...(await model.predict(matrixOf([[-9, 3, 99]])))]).toEqual([0, 1, 0]);
});

test('declaring the categorical columns overrides what they look like', async () => {
  const model = await c45({ categorical: [], prune: false }).fit(matrixOf([digits('000111222')]), digits('000111111'));
  expect(cutPoints(model)).toEqual([[0]]);
  await expect(c45({ categorical: [4] }).fit(matrixOf(numeric), play)).rejects.toThrow('no column 4');
});

test('a weight counts like repeated rows', async () => {
  const model = await id3().fit(matrixOf([[0, 0, 0, 1]]), [0, 1, 1, 0], { weights: [6, 2, 0, 8] });
  expect([...(await model.predictProbabilities(matrixOf([[0]])))]).toEqual([0.75, 0.25]);
});
