import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { completeSpec, defaultSpace, engineOn, kindOf, learners, withPreparedInputs } from '../../src/learn/engine.ts';
import { selected, tuned } from '../../src/learn/public.ts';
import { correlationSelection, crossCorrelation } from '../../src/learn/selection/correlations.ts';
import { SELECTION_METHODS, selectors } from '../../src/learn/selection/selectors.ts';
import { subsetOrder } from '../../src/learn/selection/subset-order.ts';
import { forwardSelection, planSubsets, searchSubsets } from '../../src/learn/selection/subsets.ts';
import { holdOut } from '../../src/learn/training-set.ts';
import { proposers, searchSpace } from '../../src/learn/tuning/search-space.ts';
import { settingsAt, spaceSchema, withSettings } from '../../src/learn/tuning/space.ts';
import { subsetScorer } from '../../src/learn/tuning/validation-score.ts';
import { noisyTable } from './noisy-table.ts';

const engine = engineOn(inline);
const search = (space, judge, options) =>
  searchSpace(spaceSchema.parse(space), async (...inputs) => judge(...inputs), {
    ...{ method: 'random', population: 12, keepShare: 1, seed: 1 },
    ...options,
  });

describe('a space', () => {
  test('reads a gene as a choice, a point of a range, or an item of a mask', () => {
    const space = spaceSchema.parse({
      choice: ['a', 'b', 'c'],
      log: { from: 1, to: 10_000, log: true },
      whole: { from: 0, to: 10, whole: true },
      mask: { someOf: ['x', 'y', 'z'] },
    });
    expect(settingsAt(space, [1, 0.5, 0.26, 0.9, 0.2, 0.5])).toEqual({
      choice: 'c',
      log: 100,
      whole: 3,
      mask: ['x', 'z'],
    });
    expect(settingsAt(space, [0, 0, 0, 0.1, 0.3, 0.2]).mask).toEqual(['y']);
  });

  test('settings go to their paths in a copy, through lists and scaling; a new kind starts afresh', () => {
    const config = { a: { learners: [{ kind: 'qda' }, { kind: 'scaled', learner: { kind: 'svm', cost: 1 } }] }, b: 1 };
    const before = structuredClone(config);
    expect(withSettings(config, { 'a.learners.1.cost': 5, b: null, 'c.d': 2 })).toEqual({
      a: { learners: [{ kind: 'qda' }, { kind: 'scaled', learner: { kind: 'svm', cost: 5 } }] },
      c: { d: 2 },
    });
    expect(config).toEqual(before);
    const trading = { strategy: { kind: 'follow', short: true } };
    expect(withSettings(trading, { 'strategy.k': 3, 'strategy.kind': 'top-k' })).toEqual({
      strategy: { kind: 'top-k', k: 3 },
    });
    expect(withSettings({ kind: 'qda', shrinkage: 0 }, { minLeaf: 3, kind: 'bagging' })).toEqual({
      kind: 'bagging',
      minLeaf: 3,
    });
  });

  const tunable = learners.map(kindOf).filter((kind) => Object.keys(defaultSpace({ kind })).length > 0);
  test.each(tunable)('both ends of the usual space of %s are options that it takes', (kind) => {
    const space = spaceSchema.parse(defaultSpace({ kind }));
    for (const gene of [0, 1]) {
      const settings = settingsAt(space, Array(9).fill(gene));
      expect(completeSpec(withSettings({ kind }, settings))).toMatchObject(settings);
    }
  });
});

describe('searching a space', () => {
  test('a grid tries each point once, and one that is too large is refused', async () => {
    const space = { a: [1, 2, 3], b: { from: 0, to: 1, steps: 5 } };
    const { leaders } = await search(space, ({ a, b }) => 10 * a + b, { method: 'grid' });
    const expected = [3, 2, 1].flatMap((a) => [1, 0.75, 0.5, 0.25, 0].map((b) => ({ a, b })));
    expect(leaders.map(({ settings }) => settings)).toEqual(expected);
    await expect(search(space, () => 0, { method: 'grid', trials: 14 })).rejects.toThrow('The grid has 15 points');
  });

  test('a candidate that is drawn again is not tried again', async () => {
    const tried = [];
    await search({ a: [1, 2] }, ({ a }) => tried.push(a), { trials: 50 });
    expect(tried.sort()).toEqual([1, 2]);
  });

  test('the worse half of a round is dropped after its short trial, and never wins', async () => {
    const full = [];
    const judge = ({ a }, isShort) => (isShort ? 100 * a : full.push(a) && -a);
    const found = await search({ a: [1, 2, 3, 4] }, judge, { method: 'grid', keepShare: 0.5 });
    expect(full.sort()).toEqual([3, 4]);
    expect(found).toMatchObject({ tried: 4, dropped: 2 });
    expect(found.leaders.map(({ settings }) => settings.a)).toEqual([3, 4, 2, 1]);
  });

  test('children lie on the line through their parents, up to a quarter of the gap beyond, unless they mutate', () => {
    const parents = [Array(100).fill(0.4), Array(100).fill(0.6)];
    const random = new Random(1);
    const genes = Array.from({ length: 50 }, () => proposers.genetic({ parents, random })).flat();
    const share = (low, high) => genes.filter((gene) => gene >= low && gene <= high).length / genes.length;
    expect(share(0.35, 0.65)).toBeGreaterThan(0.98);
    expect(share(0.35, 0.399)).toBeGreaterThan(0.03);
  });

  test('a genetic search finds a mask and two numbers together, where as many random draws do not', async () => {
    const space = { mask: { someOf: [...'abcdefghijkl'] }, x: { from: -5, to: 5 }, y: { from: -5, to: 5 } };
    const judge = ({ mask, x, y }) =>
      mask.reduce((score, item) => score + ('abc'.includes(item) ? 1 : -1), 0) - Math.hypot(x - 1, y + 2);
    const best = async (method) => (await search(space, judge, { method, trials: 1500, population: 50 })).leaders[0];
    const genetic = await best('genetic');
    expect(genetic.settings.mask).toEqual([...'abc']);
    expect(genetic.score).toBeGreaterThan(2.9);
    expect((await best('random')).score).toBeLessThan(2.5);
  });

  test('the order in which trials finish changes nothing', async () => {
    const judge = ({ x }) => new Promise((done) => setTimeout(done, 3 * Math.random(), Math.round(5 * x)));
    const on = (slots) => search({ x: { from: 0, to: 1 } }, judge, { method: 'genetic', keepShare: 0.5, slots });
    expect(await on(7)).toEqual(await on(1));
  });
});

describe('subset search', () => {
  test("10 to 24 of 24 features make the paper's 14 million subsets", () => {
    // 2^24 less the 2,579,130 subsets of nine or fewer.
    expect(planSubsets(24, { trials: Infinity, seed: 1 }).count).toBe(14_198_086);
  });

  test('it reaches every subset of the sizes allowed exactly once', () => {
    const visitsAll = (count, a, b, seed) => {
      const [least, most] = [a, b].map((size) => 1 + (size % count)).sort((x, y) => x - y);
      const { total, at } = subsetOrder(count, least, most, new Random(seed));
      const all = Array.from({ length: 2 ** count }, (_, bits) =>
        [...Array(count).keys()].filter((i) => (bits >> i) & 1),
      );
      const allowed = all.filter(({ length }) => length >= least && length <= most);
      expect(Array.from({ length: total }, (_, i) => at(i)).sort()).toEqual(allowed.sort());
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 8 }), fc.nat(), fc.nat(), fc.nat(), visitsAll), { seed: 1 });
  });

  test('sizes and members are tallied among the best 100 of all rounds', async () => {
    // Scored as binary numbers, the best 100 of 14 bits are 16,284 to 16,383.
    const judge = async (subsets) => subsets.map((columns) => columns.reduce((bits, column) => bits + 2 ** column, 0));
    const found = await searchSubsets(14, judge, { trials: Infinity, least: 1, seed: 1 });
    expect(found.tried).toBe(16_383);
    expect(found.membership).toEqual([50, 50, 52, 52, 52, 64, 64, 100, 100, 100, 100, 100, 100, 100]);
    const sizes = Array(15).fill(0);
    for (let bits = 16_284; bits <= 16_383; bits++) sizes[bits.toString(2).replaceAll('0', '').length]++;
    expect(found.sizes).toEqual(sizes);
  });
});

describe('choosing columns', () => {
  const table = noisyTable(1500, { columnCount: 8 });
  const learner = { kind: 'extra-trees', trees: 8, minLeaf: 10 };
  const tasks = {
    classes: { x: table.x, y: Float64Array.from(table.y), classCount: 3 },
    numbers: { x: table.x, y: Float64Array.from(table.value), classCount: 0 },
  };

  test.each(SELECTION_METHODS.flatMap((method) => Object.keys(tasks).map((task) => [method, task])))(
    '%s puts first the two columns that make the %s',
    async (method, task) => {
      const split = holdOut(tasks[task], 0.3, 1);
      const scoring = { learner, metric: 'skill', seed: 1 };
      const judge = subsetScorer(split, scoring, engine);
      const { columns } = await selectors[method]({ ...scoring, split, judge, engine, trials: 60, most: 4 });
      expect(columns.slice(0, 2).sort()).toEqual([0, 1]);
    },
  );

  test('forward selection stops when nothing helps', async () => {
    const worth = [1, -1, 3, 2];
    const judge = async (subsets) => subsets.map((columns) => columns.reduce((total, i) => total + worth[i], 0));
    expect(await forwardSelection([0, 1, 2, 3], judge)).toEqual({ columns: [2, 3, 0], scores: [3, 5, 6] });
  });

  test('correlation-based selection takes two halves of the target, and not a copy of one', async () => {
    const x = Matrix.fromRows([
      [1, 1, 1],
      [1, 1, -1],
      [-1, -1, 1],
      [-1, -1, -1],
    ]);
    const found = await correlationSelection({ x, y: Float64Array.of(2, 0, 0, -2), classCount: 0 });
    expect(found.columns).toEqual([0, 2]);
    expect(found.scores).toEqual([expect.closeTo(Math.SQRT1_2), expect.closeTo(1)]);
  });

  test('cross-correlation finds the lag at which a column leads, past missing values', () => {
    const y = Float64Array.from(table.rows, (_, row) => table.rows[row - 2]?.[3] ?? 0);
    const x = Matrix.fromRows(table.rows.with(9, Array(8).fill(NaN)));
    const { correlations } = crossCorrelation({ x, y }, { lags: [0, 1, 2] });
    expect(correlations[3]).toEqual([expect.closeTo(0, 0.8), expect.closeTo(0, 0.8), expect.closeTo(1, 5)]);
  });

  test('a selected model answers as one fitted on its columns alone, and credits only those', async () => {
    const model = await selected({ learner, method: 'lasso', most: 2 }).fit(table.x, table.y);
    const narrow = Matrix.pickColumns(table.x, [0, 1]);
    const twin = await engine.fit(learner, { ...tasks.classes, x: narrow }, 1);
    expect(await model.predictProbabilities(table.x)).toEqual(await engine.outputs(twin, narrow));
    expect([...model.importances()].map(Math.sign)).toEqual([1, 1, 0, 0, 0, 0, 0, 0]);
  });

  test('a tuned model chooses on rows that it did not learn from, even once a study has scaled it', async () => {
    const spec = tuned({ learner: 'nearest-neighbors', method: 'grid', space: { neighbors: [1, 25] } });
    const { state } = await engine.fit(withPreparedInputs(spec), tasks.classes, 1);
    expect(state.settings).toEqual({ neighbors: 25 });
    expect(state.model.spec.learner.neighbors).toBe(25);
  });
});
