import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { mean, sum } from '../../src/core/numeric/statistics.ts';
import { growInParts } from '../../src/learn/forest/grow-in-parts.ts';
import { treeConfig } from '../../src/learn/forest/options.ts';
import { BINS } from '../../src/learn/tree/bins.ts';
import { TreeBuilder } from '../../src/learn/tree/builder.ts';
import { TreeGrower } from '../../src/learn/tree/grow/grower.ts';
import { RowSampler } from '../../src/learn/tree/grow/row-sampler.ts';
import { addLeafValues } from '../../src/learn/tree/predict.ts';
import { RadixSorter } from '../../src/learn/tree/radix-sorter.ts';
import * as nodes from '../../src/learn/tree/tree.ts';
import { largestGap, patchyTable } from './patchy-table.ts';

const { childFor, covers, isLeaf, leafValue, leftChild, ROOT, splitColumn, splitThreshold } = nodes;
const cell = (x: Matrix, row: number, column: number) => x.values[Matrix.rowStart(x, row) + column];
const planFor = (data, thresholds, options = {}) =>
  treeConfig(data, { minSplit: 2, minLeaf: 1, ...options }, { thresholds, featuresPerSplit: 'all' });

function leafOf(tree: nodes.Tree, x: Matrix, row: number) {
  let node = ROOT;
  while (!isLeaf(tree, node)) node = childFor(tree, node, cell(x, row, splitColumn(tree, node)));
  return node;
}

/** A view, with repeats, of heavy-tailed, tied, patchy and constant columns. */
function awkwardData({ seed, rowCount, classCount, weighted, isPatchy = true }) {
  const random = new Random(seed);
  const stored = Array.from({ length: rowCount }, () => [
    random.normal() / random.next(),
    random.below(3),
    isPatchy && random.next() < 0.3 ? NaN : random.normal(),
    isPatchy && random.next() < 0.5 ? NaN : 1,
    7,
  ]);
  const each = (value) => Float64Array.from(stored, value);
  const x = Matrix.pickRows(
    Matrix.fromRows(stored),
    each(() => random.below(rowCount)),
  );
  const y = each(() => (classCount > 0 ? random.below(classCount) : random.normal()));
  return { x, y, classCount, weights: weighted ? each(() => 0.1 + random.next()) : undefined };
}

const awkward = fc.record({
  seed: fc.nat(),
  rowCount: fc.integer({ min: 1, max: 140 }),
  classCount: fc.constantFrom(0, 2, 3, 4, 5),
  isPatchy: fc.boolean(),
  weighted: fc.boolean(),
  minLeaf: fc.constantFrom(1, 4),
  isEntropy: fc.boolean(),
});

/** The textbook's definitions, on a list of rows. */
function textbook({ y, classCount, weights }, isEntropy: boolean) {
  const weight = (rows) => sum(rows.map((row) => weights?.[row] ?? 1));
  const average = (rows, value) => sum(rows.map((row) => (weights?.[row] ?? 1) * value(y[row]))) / weight(rows);
  const values = (rows) =>
    classCount > 0
      ? Array.from({ length: classCount }, (_, label) => average(rows, (target) => +(target === label)))
      : [average(rows, (target) => target)];
  const impurity = (rows) => {
    const shares = values(rows);
    if (classCount === 0) return average(rows, (target) => (target - shares[0]) ** 2);
    return sum(shares.map((share) => (isEntropy ? -share * Math.log2(share || 1) : share * (1 - share))));
  };
  const cost = (rows) => weight(rows) * impurity(rows);
  return { weight, values, gain: (left, right) => cost([...left, ...right]) - cost(left) - cost(right) };
}

function* everySplit(x: Matrix, rows: number[]) {
  for (let column = 0; column < x.columnCount; column++) {
    for (const threshold of new Set(rows.map((row) => cell(x, row, column)))) {
      for (const goesLeft of [(value) => value <= threshold, (value) => !(value > threshold)]) {
        const left = rows.filter((row) => goesLeft(cell(x, row, column)));
        yield [left, rows.filter((row) => !goesLeft(cell(x, row, column)))];
      }
    }
  }
}

test.each(['random', 'best', 'binned'])(
  'with %s thresholds, every node agrees with the rows that reach it',
  (thresholds) => {
    const property = fc.property(awkward, (shape) => {
      const data = awkwardData(shape);
      const { minLeaf } = shape;
      const isEntropy = shape.isEntropy && shape.classCount > 0;
      const plan = planFor(data, thresholds, { minLeaf, criterion: isEntropy ? 'entropy' : undefined });
      const { tree, gains } = new TreeGrower(plan).grow(shape.seed);
      const { weight, values, gain } = textbook(data, isEntropy);
      const cover = covers(tree);
      const visit = (node: number, rows: number[]) => {
        expect(cover[node]).toBeCloseTo(weight(rows), 4);
        if (isLeaf(tree, node)) {
          for (const [k, value] of values(rows).entries()) expect(leafValue(tree, node, k)).toBeCloseTo(value, 10);
          return;
        }
        const column = splitColumn(tree, node);
        const children = [leftChild(tree, node), leftChild(tree, node) + 1];
        const sides = children.map((to) =>
          rows.filter((row) => childFor(tree, node, cell(data.x, row, column)) === to),
        );
        const isAllowed = (parts) => parts.every(({ length }) => length >= minLeaf);
        expect(isAllowed(sides)).toBe(true);
        gains[column] -= gain(...sides);
        if (thresholds === 'best') {
          const offers = [...everySplit(data.x, rows)].filter(isAllowed).map((parts) => gain(...parts));
          expect(gain(...sides)).toBeCloseTo(Math.max(...offers), 8);
        }
        for (const side of [0, 1]) visit(children[side], sides[side]);
      };
      visit(ROOT, [...data.y.keys()]);
      for (const unexplained of gains) expect(unexplained).toBeCloseTo(0, 8);
    });
    fc.assert(property, { seed: 1, numRuns: thresholds === 'best' ? 40 : 400 });
  },
);

test('on bins, a large node takes the best split at any edge, with missing values on either side', () => {
  const property = fc.property(
    awkward,
    fc.constantFrom(0, 2, 3),
    fc.constantFrom(1, 150),
    (shape, classCount, minLeaf) => {
      const data = awkwardData({ ...shape, classCount, rowCount: 520 + shape.rowCount });
      const plan = planFor(data, 'binned', { minLeaf, maxDepth: 1 });
      const rows = [...data.y.keys()];
      const offers = [0, 1, 2, 3].flatMap((column) =>
        [...new Set(plan.edges.subarray(column * BINS, (column + 1) * BINS))].flatMap((edge) =>
          [(value) => value <= edge, (value) => !(value > edge)]
            .map((goesLeft) =>
              [true, false].map((side) => rows.filter((row) => goesLeft(cell(data.x, row, column)) === side)),
            )
            .filter((parts) => parts.every(({ length }) => length >= minLeaf))
            .map((parts) => textbook(data, false).gain(...parts)),
        ),
      );
      expect(sum(new TreeGrower(plan).grow(shape.seed).gains)).toBeCloseTo(Math.max(0, ...offers), 8);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 12 });
});

test('on bins, a tree still parts neighbours that share a bin, halfway between them', () => {
  const x = Matrix.fromRowMajor(range(0, 5000), 1);
  const y = Float64Array.from(x.values, (value) => Number(value > 1234));
  const { tree } = new TreeGrower(planFor({ x, y, classCount: 2 }, 'binned')).grow(1);
  const outputs = new Float64Array(2 * 4);
  addLeafValues([tree], [0], Matrix.fromRowMajor([1234, 1234.49, 1234.51, 1235], 1), outputs);
  expect([...outputs]).toEqual([1, 0, 1, 0, 0, 1, 0, 1]);
});

test.each([
  [3, { maxDepth: 6, minLeaf: 40 }],
  [0, { maxDepth: 2 }],
  [0, { minLeaf: 200 }],
])('a tree of %i classes grown in parts, with %j, is the tree grown whole', async (classCount, options) => {
  const { x, three, value } = patchyTable({ rows: 17_000, columns: 19, missing: 0.02 });
  const weights = value.map((_, row) => (row % 7 ? 1 + Math.sin(row) / 2 : 0));
  const plan = planFor({ x, y: classCount ? three : value, classCount, weights }, 'best', options);
  const [parts, whole] = [await growInParts(plan, 1, inline), new TreeGrower(plan).grow(1)];
  const outputsOf = ({ tree }) => {
    const outputs = new Float64Array(x.rowCount * tree.width);
    addLeafValues([tree], [0], x, outputs);
    return outputs.filter((_, at) => weights[Math.floor(at / tree.width)] > 0);
  };
  expect(nodes.nodeCount(parts.tree)).toBe(nodes.nodeCount(whole.tree));
  expect(largestGap(outputsOf(parts), outputsOf(whole))).toBeLessThan(1e-9);
  expect(largestGap(parts.gains, whole.gains)).toBeLessThan(1e-6);
  expect(covers(parts.tree)[ROOT]).toBeCloseTo(sum(weights), 1);
});

test('passing over buckets in a large node never loses the best split', () => {
  const property = fc.property(awkward, fc.constantFrom(1, 150), (shape, minLeaf) => {
    const data = awkwardData({ ...shape, rowCount: 300 + shape.rowCount });
    const x = Matrix.pickColumns(data.x, [0, 1]);
    const isEntropy = shape.isEntropy && shape.classCount > 0;
    const options = { minLeaf, maxDepth: 1, criterion: isEntropy ? 'entropy' : undefined };
    const { gains } = new TreeGrower(planFor({ ...data, x }, 'best', options)).grow(shape.seed);
    const allowed = [...everySplit(x, [...data.y.keys()])].filter((parts) =>
      parts.every((part) => part.length >= minLeaf),
    );
    const offers = allowed.map((parts) => textbook(data, isEntropy).gain(...parts));
    expect(sum(gains)).toBeCloseTo(Math.max(0, ...offers), 8);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a full tree on a table too large for any block gives each row its own target', () => {
  const random = new Random(1);
  const x = Matrix.zeros(4500, 2000);
  for (let i = 0; i < x.values.length; i++) x.values[i] = random.next();
  const y = Float64Array.from({ length: x.rowCount }, () => random.normal());
  const weights = y.map(Math.abs);
  const { tree } = new TreeGrower(planFor({ x, y, classCount: 0, weights }, 'random', { featuresPerSplit: 500 })).grow(
    1,
  );
  const outputs = new Float64Array(y.length);
  addLeafValues([tree], [0], x, outputs);
  expect(outputs).toEqual(y);
});

test.each([
  [0, 20],
  [0, 100],
  [4, 2],
])('with %d classes and minSplit %d, random thresholds fall evenly within their node', (classCount, minSplit) => {
  const random = new Random(2);
  const rows = Array.from({ length: 300 }, () => random.normal() ** 3).map((value) => [value, value + random.normal()]);
  const x = Matrix.fromRows(rows);
  const y = Float64Array.from(rows, () => (classCount > 0 ? random.below(classCount) : random.normal()));
  const options = { featuresPerSplit: 1, minSplit };
  const grower = new TreeGrower(planFor({ x, y, classCount }, 'random', options));
  const places = [];
  const visit = (tree, node, members) => {
    if (isLeaf(tree, node)) return;
    const values = members.map((row) => cell(x, row, splitColumn(tree, node)));
    places.push((splitThreshold(tree, node) - Math.min(...values)) / (Math.max(...values) - Math.min(...values)));
    for (const child of [leftChild(tree, node), leftChild(tree, node) + 1]) {
      visit(
        tree,
        child,
        members.filter((_, i) => childFor(tree, node, values[i]) === child),
      );
    }
  };
  for (let seed = 0; places.length < 6000; seed++) visit(grower.grow(seed).tree, ROOT, [...rows.keys()]);
  for (const share of [0.05, 0.25, 0.5, 0.75, 0.95]) {
    expect(Math.abs(mean(places.map((place) => +(place < share))) - share)).toBeLessThan(0.02);
  }
});

test.each([2, 127, 128])('a full Extra Tree on %d rows finds the one row of a rare class', (rowCount) => {
  // Each value dwarfs the one before, so most splits peel off one row and the tree is as deep as can be.
  const x = Matrix.fromRows(Array.from({ length: rowCount }, (_, row) => [3.9 ** (row - 63), 7]));
  const y = Float64Array.from({ length: rowCount }, (_, row) => (row === 0 ? 0 : 3));
  const outputs = new Float64Array(4 * rowCount);
  addLeafValues([new TreeGrower(planFor({ x, y, classCount: 4 }, 'random')).grow(1).tree], [0], x, outputs);
  expect(outputs).toEqual(outputs.map((_, i) => +(i % 4 === y[i >> 2])));
});

test('a tree does not depend on those that its grower grew before', () => {
  const data = awkwardData({ seed: 3, rowCount: 500, classCount: 3, weighted: true });
  for (const thresholds of ['random', 'best']) {
    const plan = planFor(data, thresholds, { bootstrap: true, featuresPerSplit: 2 });
    const used = new TreeGrower(plan);
    used.grow(1);
    expect(used.grow(2)).toEqual(new TreeGrower(plan).grow(2));
  }
});

test('rows walked together reach the leaves that they reach one by one', () => {
  for (const [rowCount, isPatchy] of [
    [1, true],
    [5, true],
    [700, false],
    [3000, true],
    [9000, false],
    [9000, true],
  ]) {
    const data = awkwardData({ seed: rowCount, rowCount: Math.min(rowCount, 3000), classCount: 3, weighted: false });
    const { tree } = new TreeGrower(planFor(data, 'random')).grow(1);
    const { x } = awkwardData({ seed: 9, rowCount, classCount: 3, weighted: false, isPatchy });
    const outputs = new Float64Array(3 * rowCount);
    addLeafValues([tree], [0], x, outputs);
    expect(outputs).toEqual(outputs.map((_, i) => leafValue(tree, leafOf(tree, x, Math.floor(i / 3)), i % 3)));
  }
});

test('a node takes 8 bytes, and pure leaves store no values', () => {
  const x = Matrix.fromRows(Array.from({ length: 100 }, (_, row) => [row]));
  const { tree } = new TreeGrower(
    planFor({ x, y: Float64Array.from(x.values, (row) => row % 3), classCount: 3 }, 'best'),
  ).grow(1);
  expect(tree.nodes.byteLength).toBe(8 * 199);
  expect([...tree.values]).toEqual([0, 0, 1, 0, 0]);
});

test('a tree whose columns and nodes overflow one word takes a third', () => {
  const builder = new TreeBuilder(2 ** 28);
  let node = ROOT;
  for (let step = 0; step < 20; step++) {
    const left = builder.split(node, step % 2, step, step === 0);
    builder.leaf(left, [step], 1);
    node = left + 1;
  }
  builder.leaf(node, [20], 5);
  const tree = builder.finish();
  const outputs = new Float64Array(3);
  addLeafValues(
    [tree],
    [0],
    Matrix.fromRows([
      [6.5, 6.5],
      [99, 99],
      [NaN, 99],
    ]),
    outputs,
  );
  expect([tree.wordsPerNode, covers(tree)[ROOT], ...outputs]).toEqual([3, 25, 7, 20, 2]);
});

test.each([0.1, -0.1, 1e-50, -1e-50, 16_777_219])(
  'the threshold %d is stored as the float just below it',
  (threshold) => {
    const builder = new TreeBuilder(1);
    builder.split(ROOT, 0, threshold, false);
    const stored = splitThreshold(builder.finish(), ROOT);
    expect(stored).toBeLessThanOrEqual(threshold);
    expect(threshold - stored).toBeLessThan(Math.abs(threshold) * 2 ** -23 + 2 ** -149);
  },
);

test('the sorter agrees with the built-in stable sort', () => {
  const value = fc.oneof(fc.float({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: -3, max: 3 }));
  const property = fc.property(fc.array(value, { maxLength: 1500, size: 'max' }), (values) => {
    const sorter = new RadixSorter(values.length);
    sorter.values.set(values);
    sorter.ids.set([...values.keys()]);
    sorter.sort(0, values.length);
    expect([...sorter.ids]).toEqual([...values.keys()].sort((a, b) => values[a] - values[b]));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([false, true])('with bootstrap %s, each row that has a weight is drawn equally often', (bootstrap) => {
  const y = new Float64Array(50);
  const data = { x: Matrix.zeros(50, 1), y, classCount: 0, weights: y.map((_, row) => +(row >= 10)) };
  const draw = new RowSampler(planFor(data, 'random', { bootstrap, rowShare: 0.5, maxRows: 10 }));
  const times = new Float64Array(50);
  for (let seed = 0; seed < 4000; seed++)
    for (const row of draw.next(new Random(seed))) times[row] += draw.weights[row];
  expect([sum(times.subarray(0, 10)), sum(times)]).toEqual([0, 40_000]);
  for (const count of times.subarray(10)) expect(Math.abs(count - 1000)).toBeLessThan(120);
});
