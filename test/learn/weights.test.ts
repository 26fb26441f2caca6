import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { learner } from '../../src/learn/learner.ts';
import { expectWithin, noisyTable } from './classic-tables.ts';

const { rows, x, labels } = noisyTable(200);
const tree = { kind: 'decision-tree', maxDepth: 3 };
const weights = labels.map((_, row) => 1 + (row % 3));

test.each(['rough-set', 'vote-count', 'c45', 'id3'])('%s learns the same from weights in any unit', async (kind) => {
  const chancesWith = async (unit) =>
    (await learner(kind).fit(x, labels, { weights: weights.map((weight) => weight * unit) })).predictProbabilities(x);
  expectWithin(await chancesWith(1 / 1024), await chancesWith(1), 1e-9);
});

test.each([
  { kind: 'sampled', maxRows: 60, learner: tree },
  { kind: 'sampled', balance: true, learner: tree },
  { kind: 'selected', method: 'correlation', learner: tree },
  { kind: 'abstaining', rule: 'roc', learner: tree },
])('rows of no weight change nothing in %j', async (spec) => {
  // Were they counted, these would make the last column look the best and the highest class the commonest.
  const decoys = noisyTable(600, 4, 2).rows;
  const padded = await learner(spec).fit(
    Matrix.fromRows([...rows, ...decoys]),
    [...labels, ...decoys.map((row) => (row[3] > -0.5 ? 2 : 0))],
    { weights: [...labels.map(() => 1), ...decoys.map(() => 0)] },
  );
  const plain = await learner(spec).fit(x, labels);
  expect(await padded.predict(x)).toEqual(await plain.predict(x));
});

test('the ROC threshold counts a row of weight 3 as three rows', async () => {
  const spec = { kind: 'abstaining', rule: 'roc', learner: 'naive-bayes' };
  const heavyUps = labels.map((label) => (label === 2 ? 3 : 1));
  const copies = heavyUps.flatMap((weight, row) => Array(weight).fill(row));
  const weighted = await learner(spec).fit(x, labels, { weights: heavyUps });
  const repeated = await learner(spec).fit(
    Matrix.pickRows(x, copies),
    copies.map((row) => labels[row]),
  );
  expect(weighted.state.threshold).toBeCloseTo(repeated.state.threshold, 9);
});
