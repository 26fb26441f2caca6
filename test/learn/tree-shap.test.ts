import { expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { explainMargins, explainTrees } from '../../src/learn/explain/tree-shap.ts';
import { TreeBuilder } from '../../src/learn/tree/builder.ts';
import { links, margins } from '../../src/learn/tree/ensemble.ts';
import { childFor, covers, isLeaf, leafValue, leftChild, ROOT, splitColumn } from '../../src/learn/tree/tree.ts';

/** Splits a random leaf each time, or always the newest one for a chain. */
function randomTree(random, { columns, width, splits, chain = false }) {
  const builder = new TreeBuilder(columns, width);
  const leaves = [ROOT];
  for (let i = 0; i < splits; i++) {
    const [node] = leaves.splice(chain ? -1 : random.below(leaves.length), 1);
    const left = builder.split(node, random.below(columns), random.normal() - (chain ? 3 : 0), random.next() < 0.5);
    leaves.push(left, left + 1);
  }
  const values = () => Array.from({ length: width }, () => random.normal());
  for (const leaf of leaves) builder.leaf(leaf, values(), 1 + random.below(50));
  return builder.finish();
}

const randomRows = (random, rows, columns) =>
  Matrix.fromRowMajor(
    Array.from({ length: rows * columns }, () => (random.next() < 0.1 ? NaN : random.normal())),
    columns,
  );

const ensembleOf = (trees, base, rest = {}) => ({
  trees,
  treeOutputs: new Int32Array(trees.length),
  scale: 1,
  base: Float64Array.from(base),
  link: 'identity',
  ...rest,
});

/** Shapley's definition: a column's gain on joining each subset, with unknown columns averaged by cover. */
function bruteForce(tree, cells, output) {
  const cover = covers(tree);
  const worth = (known, node = ROOT) => {
    if (isLeaf(tree, node)) return leafValue(tree, node, output);
    const column = splitColumn(tree, node);
    if (known & (1 << column)) return worth(known, childFor(tree, node, cells[column]));
    const left = leftChild(tree, node);
    return (cover[left] * worth(known, left) + cover[left + 1] * worth(known, left + 1)) / cover[node];
  };
  const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));
  const worths = Array.from({ length: 2 ** cells.length }, (_, known) => worth(known));
  return Array.from(cells, (_, column) =>
    worths.reduce((total, without, known) => {
      const size = known.toString(2).replaceAll('0', '').length;
      const orders = (factorial(size) * factorial(cells.length - size - 1)) / factorial(cells.length);
      return total + orders * (worths[known | (1 << column)] - without);
    }, 0),
  );
}

function expectToAddUp({ base, contributions }, outputs, columns, digits) {
  const width = base.length;
  outputs.forEach((output, i) => {
    let total = base[i % width];
    for (let column = 0; column < columns; column++)
      total += contributions[(Math.floor(i / width) * columns + column) * width + (i % width)];
    expect(total).toBeCloseTo(output, digits);
  });
}

test.each([
  { columns: 3, width: 1, splits: 0 },
  { columns: 1, width: 1, splits: 6 },
  { columns: 4, width: 3, splits: 12 },
  { columns: 7, width: 2, splits: 60 },
  { columns: 8, width: 1, splits: 80, chain: true },
])('values equal brute force, with repeated columns and missing cells: %j', (shape) => {
  const { columns, width } = shape;
  const random = new Random(shape.splits);
  for (let trial = 0; trial < 10; trial++) {
    const tree = randomTree(random, shape);
    const x = randomRows(random, 1, columns);
    const { contributions } = explainMargins(ensembleOf([tree], Array(width).fill(0)), x);
    for (let output = 0; output < width; output++) {
      for (const [column, value] of bruteForce(tree, x.values, output).entries())
        expect(contributions[column * width + output]).toBeCloseTo(value, 11);
    }
  }
});

test('values add up to the output on trees 300 deep over 150 columns', () => {
  const random = new Random(1);
  const trees = [0, 1].map(() => randomTree(random, { columns: 150, width: 2, splits: 300, chain: true }));
  const state = ensembleOf(trees, [1, -2], { scale: 0.5 });
  const x = Matrix.pickRows(randomRows(random, 20, 150), [7, 3, 19, 0]);
  expectToAddUp(explainTrees({ state }, x), margins(state, x), 150, 11);
});

test.each([
  ['logistic', [0.3], [0, 0, 0]],
  ['softmax', [0.3, -1, 0], [0, 1, 2]],
])('through a %s link they add up to the probabilities', (link, base, treeOutputs) => {
  const random = new Random(2);
  const trees = treeOutputs.map(() => randomTree(random, { columns: 5, width: 1, splits: 20 }));
  const state = ensembleOf(trees, base, { link, scale: 3, treeOutputs: Int32Array.from(treeOutputs) });
  const x = randomRows(random, 30, 5);
  expectToAddUp(explainTrees({ state }, x), links[link](margins(state, x), base.length), 5, 8);
});
