import { expect, test } from 'vitest';
import { positionsWhere } from '../../src/core/numeric/arrays.ts';
import { c45, decisionTree, describeTree, extraTrees, formatRules, id3, treeRules } from '../../src/learn/public.ts';
import { TreeBuilder } from '../../src/learn/tree/builder.ts';
import { ROOT } from '../../src/learn/tree/tree.ts';
import { patchyTable } from './patchy-table.ts';

function handBuilt() {
  const builder = new TreeBuilder(2, 2);
  const low = builder.split(ROOT, 0, 0.7, false);
  const lowest = builder.split(low, 0, Math.fround(0.1), true);
  const present = builder.split(low + 1, 1, Infinity, true);
  builder.leaf(lowest, [0.25, 0.75], 40);
  builder.pureLeaf(lowest + 1, 0, 30);
  builder.pureLeaf(present, 1, 20);
  builder.pureLeaf(present + 1, 0, 10);
  const state = { trees: [builder.finish()], base: new Float64Array(2), scale: 1, link: 'identity' };
  return { spec: { kind: 'decision-tree' }, classCount: 2, columnCount: 2, state };
}

test('rules merge the tests of a column and print thresholds as they were typed', () => {
  const names = { featureNames: ['gap', 'volume'], classNames: ['sell', 'buy'], showMissing: true };
  expect(formatRules(handBuilt(), names).split('\n')).toEqual([
    'IF gap <= 0.1 THEN buy (support 40%, confidence 75%)',
    'IF (0.1 < gap <= 0.7 or missing) THEN sell (support 30%, confidence 100%)',
    'IF gap > 0.7 AND volume is present THEN buy (support 20%, confidence 100%)',
    'IF gap > 0.7 AND volume is missing THEN sell (support 10%, confidence 100%)',
  ]);
});

test('an inner node sums its leaves, and the whole survives JSON', () => {
  const root = describeTree(handBuilt());
  expect(root.children[0]).toMatchObject({ support: 0.7, prediction: 0, confidence: 40 / 70 });
  expect(JSON.parse(JSON.stringify(root))).toEqual(root);
});

function meets({ equals, above = -Infinity, atMost = Infinity, missing }, value) {
  if (Number.isNaN(value)) return missing !== undefined;
  return missing !== 'only' && value > above && value <= atMost && (equals ?? value) === value;
}

test.each([
  ['a pruned CART with missing values', decisionTree({ alpha: 0.003 }), 'three', 0.1],
  ['a regression tree', decisionTree({ minLeaf: 5, task: 'regression' }), 'value', 0],
  ['ID3', id3(), 'three', 0],
  ['C4.5', c45(), 'three', 0],
])(
  'the rules of %s predict as it does, with the support and confidence of their rows',
  async (_, learner, target, missing) => {
    const { x, [target]: y } = patchyTable({ rows: 400, missing });
    const model = await learner.fit(x, y);
    const predictions = await model.predict(x);
    for (const { conditions, prediction, support, confidence } of treeRules(model)) {
      const rows = positionsWhere(400, (row) =>
        conditions.every((test) => meets(test, x.values[row * 5 + test.column])),
      );
      expect(rows.length / 400).toBeCloseTo(support, 9);
      for (const row of rows) expect(predictions[row]).toBeCloseTo(prediction, 9);
      if (model.classCount)
        expect(rows.filter((row) => y[row] === prediction).length / rows.length).toBeCloseTo(confidence, 9);
    }
  },
);

test('a forest, or the wrong number of names, is refused', async () => {
  const { x, two } = patchyTable({ rows: 50 });
  const forest = await extraTrees({ trees: 2 }).fit(x, two);
  expect(() => formatRules(forest)).toThrow('This extra-trees model is not a single tree');
  expect(() => formatRules(handBuilt(), { featureNames: ['gap'] })).toThrow('1 names for 2 columns');
});
