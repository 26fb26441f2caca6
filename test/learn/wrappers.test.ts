import { describe, expect, test } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { NO_CALL } from '../../src/learn/definition.ts';
import { completeSpec, definitionOf, likeliestClasses, withPreparedInputs } from '../../src/learn/engine.ts';
import { learner } from '../../src/learn/learner.ts';
import { noisyTable } from './noisy-table.ts';

const ANY = 'extra-trees';
const rowsOf = (x) =>
  Array.from({ length: x.rowCount }, (_, row) => [...Matrix.dense(Matrix.sliceRows(x, row, row + 1)).values]);
const near = (values, digits = 5) => values.map((value) => expect.closeTo(value, digits));

/** Fits a wrapper around stand-ins, which record their rows and answer each row with `answer(cells, which)`. */
async function around(options, rows, y, answer = (cells, _which) => cells, extra = {}) {
  const seen = [];
  const classCount = extra.classCount ?? Math.max(...y) + 1;
  const outputs = async ({ which }, x) => Float64Array.from(rowsOf(x).flatMap((cells) => answer(cells, which)));
  const engine = {
    executor: inline,
    fit: async (_spec, data) => ({ which: seen.push(data) - 1 }),
    outputs,
    predict: async (model, x) => likeliestClasses(await outputs(model, x), classCount),
  };
  const spec = { seed: 1, ...completeSpec(options) };
  const definition = definitionOf(spec);
  const state = await definition.fit(
    { x: Matrix.fromRows(rows), y: Float64Array.from(y), classCount, ...extra },
    spec,
    engine,
  );
  const ask = (method) => async (asked) => [
    ...(await definition[method]({ spec, classCount, state }, Matrix.fromRows(asked), engine)),
  ];
  return { seen, state, outputs: ask('outputs'), decide: ask('decide') };
}

describe('scaled', () => {
  const rows = [
    [1, 0.1, NaN],
    [NaN, 0.1, NaN],
    [5, 0.1, NaN],
  ];

  test('standardises and fills by the training rows alone; constant and empty columns read as 0', async () => {
    const { seen, outputs } = await around({ kind: 'scaled', learner: ANY }, rows, [0, 1, 0]);
    expect(rowsOf(seen[0].x)).toEqual([
      [-1, 0, 0],
      [0, 0, 0],
      [1, 0, 0],
    ]);
    expect(await outputs([[103, NaN, 7]])).toEqual([50, 0, 0]);
  });

  test.each([
    ['a smooth column', 400, (row) => Math.sin(row)],
    ['a short column', 30, (row) => Math.sin(row)],
    ['a long column', 5000, (row) => Math.sin(row)],
    ['a column of rare ones', 400, (row) => Number(row % 25 === 0)],
  ])('one -9999 in %s moves no other value, and is cut off at the farthest of them', async (_, length, valueAt) => {
    const clean = Array.from({ length }, (_, row) => Math.fround(valueAt(row)));
    const mean = clean.reduce((a, b) => a + b) / length;
    const deviation = Math.sqrt(clean.reduce((total, value) => total + (value - mean) ** 2, 0) / length);
    const scores = clean.map((value) => (value - mean) / deviation);
    const dirty = [...clean, -9999].map((value) => [value]);
    const { seen } = await around({ kind: 'scaled', learner: ANY }, dirty, Array(length + 1).fill(0));
    const expected = [...scores, -Math.max(...scores.map(Math.abs))];
    expect(rowsOf(seen[0].x).flat()).toEqual(expected.map((score) => expect.closeTo(score, 5)));
  });

  test('a linear model still finds the slope of a column that holds -9999', async () => {
    const y = Array.from({ length: 500 }, (_, row) => Math.sin(row));
    const x = Matrix.fromRows(y.map((value, row) => [row === 7 ? -9999 : value]));
    const model = await learner({ kind: 'scaled', learner: 'ridge-regression' }).fit(x, y);
    expect((await model.predict(Matrix.fromRows([[0.8]])))[0]).toBeCloseTo(0.8, 1);
  });

  test('clips at so many deviations', async () => {
    const { outputs } = await around({ kind: 'scaled', learner: ANY, clip: 3 }, rows, [0, 1, 0]);
    expect(await outputs([[103, -50, 0]])).toEqual([3, -3, 0]);
  });
});

describe('sampled', () => {
  const rows = Array.from({ length: 100 }, (_, row) => [row]);
  const y = rows.map(([row]) => (row % 10 === 0 ? 2 : 0));
  const kept = async (options) => (await around({ kind: 'sampled', learner: ANY, ...options }, rows, y)).seen[0];

  test('keeps at most maxRows different rows, in order, by the seed', async () => {
    const sample = rowsOf((await kept({ maxRows: 30 })).x).flat();
    expect(sample).toEqual([...new Set(sample)].sort((a, b) => a - b));
    expect(sample).toHaveLength(30);
    expect(rowsOf((await kept({ maxRows: 30, seed: 2 })).x).flat()).not.toEqual(sample);
    expect((await kept({ maxRows: 500 })).y).toHaveLength(100);
  });

  test.each([
    [undefined, 10],
    [9, 4],
  ])('balance, with maxRows %s, leaves %i of each class there is', async (maxRows, each) => {
    expect([...(await kept({ balance: true, maxRows })).y].sort()).toEqual([
      ...Array(each).fill(0),
      ...Array(each).fill(2),
    ]);
  });
});

describe('calibrated', () => {
  const spec = { kind: 'calibrated', learner: ANY, share: 0.5 };
  const y = Array.from({ length: 40 }, (_, row) => row % 2);
  const time = { at: Int32Array.from(y.keys()), known: Int32Array.from(y.keys(), (row) => row + 1) };
  /** Claims of 0.9, of which so many in ten are right. */
  const claims = (right) => y.map((label, row) => ((label === 0) === row % 10 < right ? [0.9, 0.1] : [0.1, 0.9]));

  test('a learner that claims 90% and is right 70% of the time is brought down to 70%', async () => {
    const { state, outputs, seen } = await around(spec, claims(7), y, undefined, { time });
    expect(state.temperature).toBeCloseTo(Math.log(7 / 3) / Math.log(9), 4);
    expect(await outputs([[0.9, 0.1]])).toEqual(near([0.7, 0.3]));
    expect(seen.map((data) => data.time.at.at(-1))).toEqual([19, 39]);
  });

  test('maxRows measures on a sample of the held-out rows, and fits on as many as before', async () => {
    const { state, seen } = await around({ ...spec, maxRows: 1 }, claims(7), y, undefined, { time });
    // One claim is either flawless or of no skill.
    expect([0, 1.5]).toContainEqual(expect.closeTo(state.temperature, 4));
    expect(seen.map((data) => data.y.length)).toEqual([20, 40]);
  });

  test('a learner with no skill falls back on the class shares', async () => {
    const { outputs } = await around(spec, claims(4), y, undefined, { time });
    expect(await outputs([[0.9, 0.1]])).toEqual([0.5, 0.5]);
  });

  test('a flawless one is sharpened by 1.5 at most, and no class becomes impossible', async () => {
    const { state, outputs } = await around(spec, claims(10), y, undefined, { time });
    expect(state.temperature).toBeCloseTo(1.5, 4);
    expect((await outputs([[1, 0]]))[1]).toBeGreaterThan(0);
  });
});

describe('voting', () => {
  // Each cell of a row is one member's probability of class 1.
  const vote = (options) =>
    around({ kind: 'voting', learners: [ANY, ANY, ANY, ANY], ...options }, [[0]], [1], (cells, i) => [
      1 - cells[i],
      cells[i],
    ]);
  const [three, two] = [
    [0.6, 0.6, 0.6, 0],
    [1, 1, 0.4, 0.4],
  ];

  test('majority counts calls, soft averages probabilities, and weights shift both', async () => {
    expect(await (await vote({})).outputs([three])).toEqual([0.25, 0.75]);
    expect(await (await vote({ rule: 'soft' })).outputs([three])).toEqual(near([0.55, 0.45]));
    expect(await (await vote({ weights: [1, 1, 1, 5] })).decide([three])).toEqual([0]);
    expect(await (await vote({ rule: 'soft', weights: [5, 1, 1, 1] })).decide([three])).toEqual([1]);
  });

  test('a call needs its quorum, and a tie is then no call', async () => {
    expect(await (await vote({ quorum: 0.75 })).decide([three, two])).toEqual([1, NO_CALL]);
    expect(await (await vote({ quorum: 0.5 })).decide([two])).toEqual([NO_CALL]);
    expect(await (await vote({ quorum: 0.8 })).decide([three])).toEqual([NO_CALL]);
  });

  test('a regression is averaged', async () => {
    const spec = { kind: 'voting', learners: [ANY, ANY], weights: [3, 1] };
    const { outputs } = await around(spec, [[0]], [0], (cells, i) => [cells[i]], { classCount: 0 });
    expect(await outputs([[8, 4]])).toEqual([7]);
  });

  test('a member that abstains casts no vote', async () => {
    const { x, y } = noisyTable(60);
    const silent = { kind: 'abstaining', confidence: 1, learner: { kind: 'calibrated', learner: ANY } };
    const model = await learner({ kind: 'voting', learners: [silent] }).fit(x, y);
    expect(new Set(await model.predict(x))).toEqual(new Set([NO_CALL]));
    expect(new Set(await model.predictProbabilities(x))).toEqual(new Set([1 / 3]));
  });
});

test('random-subspace draws whole groups of columns, and shows each member the same ones later', async () => {
  const spec = {
    kind: 'random-subspace',
    learner: ANY,
    members: 30,
    share: 0.33,
    groups: [
      [0, 1],
      [2, 3],
      [4, 5],
    ],
  };
  const row = [0, 1, 2, 3, 4, 5];
  const { seen, outputs } = await around(spec, [row], [0], (cells) => [cells[1]], { classCount: 0 });
  expect(new Set(seen.map(({ x }) => x.values.join()))).toEqual(new Set(['0,1', '2,3', '4,5']));
  expect(await outputs([row])).toEqual(near([seen.reduce((total, { x }) => total + x.values[1], 0) / 30]));
  await expect(around(spec, [[0, 1]], [0])).rejects.toThrow('groups names column 2');
});

describe('abstaining', () => {
  const chances = (...ups) => ups.map((up) => [1 - up, up]);

  test('withholds calls below the confidence', async () => {
    const { decide } = await around({ kind: 'abstaining', learner: ANY, confidence: 0.6 }, chances(0.5), [1]);
    expect(await decide(chances(0.3, 0.45, 0.55, 0.7))).toEqual([0, NO_CALL, NO_CALL, 1]);
  });

  test('by ROC an up call stands, and a down call needs the threshold with the cheapest mistakes', async () => {
    const fit = (costRatio) =>
      around(
        { kind: 'abstaining', learner: ANY, rule: 'roc', costRatio },
        chances(0.125, 0.25, 0.3, 0.4, 0.75),
        [0, 1, 0, 1, 1],
      );
    // From 0.25 there is one false up; from 0.4, one false down.
    expect(await (await fit(0.5)).decide(chances(0.2, 0.35, 0.45, 0.51))).toEqual([0, NO_CALL, NO_CALL, 1]);
    expect(await (await fit(2)).decide(chances(0.2, 0.35, 0.45, 0.51))).toEqual([0, 0, NO_CALL, 1]);
  });
});

describe('nesting', () => {
  const trees = { kind: 'gradient-boosting', rounds: 10 };

  test.each([
    [
      { kind: 'scaled', learner: { kind: 'voting', learners: [ANY, 'extra-tres'] } },
      /learner\.learners\.1.*Did you mean "extra-trees"/,
    ],
    [{ kind: 'sampled', learner: { kind: ANY, tres: 3 } }, /learner: unknown option "tres". Did you mean "trees"/],
    [{ kind: 'scaled' }, /learner.*missing/],
    [{ kind: 'voting', learners: [ANY], weights: [1, 2] }, /one weight for each/],
  ])('a mistake at any depth is reported before any fit: %j', (spec, message) => {
    expect(() => learner(spec)).toThrow(message);
  });

  test('inputs are prepared for just the learners that need it, and once', () => {
    const learners = [ANY, 'logistic-regression', { kind: 'scaled', learner: 'logistic-regression' }];
    const prepared = withPreparedInputs({ kind: 'calibrated', learner: { kind: 'voting', learners } });
    const scaled = { kind: 'scaled', learner: { kind: 'logistic-regression' } };
    expect(prepared).toMatchObject({ kind: 'calibrated', learner: { learners: [{ kind: ANY }, scaled, scaled] } });
    expect(withPreparedInputs(prepared)).toEqual(prepared);
  });

  test('a wrapper takes its task from the learner inside', async () => {
    const { x, value } = noisyTable(50);
    const inner = learner({ ...trees, task: 'regression' });
    expect((await learner({ kind: 'scaled', learner: inner }).fit(x, value)).classCount).toBe(0);
    await expect(learner({ kind: 'calibrated', learner: inner }).fit(x, value)).rejects.toThrow(
      'calibrated cannot do regression',
    );
  });

  test('explanations add up and importances find the signal through every wrapper', async () => {
    const { x, y } = noisyTable(300);
    const subspaces = { kind: 'random-subspace', learner: trees, rule: 'soft', share: 0.75 };
    const votes = {
      kind: 'voting',
      rule: 'soft',
      weights: [1, 2],
      learners: [subspaces, { kind: 'sampled', maxRows: 99, learner: trees }],
    };
    const model = await learner({
      kind: 'abstaining',
      learner: { kind: 'calibrated', learner: { kind: 'scaled', learner: votes } },
    }).fit(x, y);
    const asked = Matrix.sliceRows(x, 0, 10);
    const { base, contributions } = model.explain(asked);
    const totals = Array.from({ length: 30 }, (_, cell) => base[cell % 3]);
    const sizes = [0, 0, 0, 0];
    for (const [cell, part] of contributions.entries()) {
      totals[3 * Math.floor(cell / 12) + (cell % 3)] += part;
      sizes[Math.floor(cell / 3) % 4] += Math.abs(part);
    }
    expect(totals).toEqual(near([...(await model.predictProbabilities(asked))]));
    expect(Math.max(...sizes)).toBe(sizes[0]);
    const importances = model.importances();
    expect(importances.reduce((a, b) => a + b)).toBeCloseTo(1, 9);
    expect(Math.max(...importances)).toBe(importances[0]);
  });

  test('a count of votes has no explanation, and says so', async () => {
    const { x, y } = noisyTable(30);
    const model = await learner({ kind: 'voting', learners: [trees] }).fit(x, y);
    expect(() => model.explain(x)).toThrow('no exact explanation');
  });
});
