import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { modelRules, roughSet } from '../../src/learn/public.ts';
import { findReduct } from '../../src/learn/rough-set/reduct.ts';

const tableOf = (rows, y) => ({
  columns: rows[0].map((_, column) => Int32Array.from(rows, (row) => row[column])),
  y,
  classCount: 3,
});

/** Row by row: for each class, how many have look-alikes that are many enough, and enough of that class. */
function measure(rows, y, columns, { precision, minRows }) {
  const isCertainOf = (k) => (row) => {
    const classes = y.filter((_, other) => columns.every((column) => rows[other][column] === row[column]));
    return classes.length >= minRows && classes.filter((label) => label === k).length / classes.length >= precision;
  };
  const settled = [0, 1, 2].map((k) => rows.filter(isCertainOf(k)).length);
  return { columns, settled, dependency: (settled[0] + settled[1] + settled[2]) / rows.length };
}

const subsetsOf = (count) =>
  Array.from({ length: 2 ** count }, (_, bits) => [...Array(count).keys()].filter((column) => (bits >> column) & 1));

function randomRows(rowCount, columnCount, random) {
  return Array.from({ length: rowCount }, () =>
    Array.from({ length: columnCount }, (_, i) => random.below(2 + (i % 2))),
  );
}

describe('a reduct', () => {
  test('is the smallest subset that brute force finds as good as all columns, and the best of its size', () => {
    const certainties = fc.record({
      precision: fc.constantFrom(0.55, 0.6, 0.75, 0.9, 1),
      minRows: fc.constantFrom(1, 1, 3),
    });
    const property = fc.property(fc.nat(), fc.integer({ min: 1, max: 6 }), certainties, (seed, width, certainty) => {
      const random = new Random(seed);
      const rows = randomRows(2 + random.below(40), width, random);
      const y = rows.map((row) => (random.next() < 0.15 ? random.below(3) : (row[0] + row[width - 1]) % 3));
      const measured = subsetsOf(width).map((columns) => measure(rows, y, columns, certainty));
      const enough = measured.filter(({ settled }) => settled.every((count, k) => count >= measured.at(-1).settled[k]));
      const [best] = enough.sort((a, b) => a.columns.length - b.columns.length || b.dependency - a.dependency);
      const found = findReduct(tableOf(rows, y), certainty);
      expect(enough.map(({ columns }) => columns)).toContainEqual(found.columns);
      expect(found.columns).toHaveLength(best.columns.length);
      expect(found.dependency).toBeCloseTo(best.dependency, 12);
    });
    fc.assert(property, { seed: 5, numRuns: 200 });
  });

  test('of a table too wide to search is still the columns that decide', () => {
    const rows = randomRows(2000, 16, new Random(1));
    const y = rows.map((row) => (row[3] + row[12]) % 3);
    expect(findReduct(tableOf(rows, y), { precision: 1, minRows: 1 })).toMatchObject({
      columns: [3, 12],
      dependency: expect.closeTo(1, 9),
    });
  });
});

describe('rough-set rules', () => {
  // Where the first column is 10, three rows of four are class 1; at 20 they split; at 30 all are class 0.
  const rows = [10, 10, 10, 10, 20, 20, 30, 30, NaN, NaN].map((value) => [value, 7]);
  const y = [1, 1, 1, 0, 0, 1, 0, 0, 0, 0];
  const fit = (precision) => roughSet({ precision, minRows: 2 }).fit(Matrix.fromRows(rows), y);

  test('are the groups that agree enough, each with its support and confidence', async () => {
    expect(modelRules(await fit(0.75))).toMatchObject([
      { conditions: [{ column: 0, atMost: 10 }], prediction: 1, support: 0.4, confidence: 0.75 },
      { conditions: [{ column: 0, above: 20 }], prediction: 0, support: 0.2, confidence: 1 },
      { conditions: [{ column: 0, missing: 'only' }], prediction: 0, support: 0.2, confidence: 1 },
    ]);
    expect(modelRules(await fit(1))).toHaveLength(2);
  });

  test('give a row that meets none the overall shares', async () => {
    const chances = await (await fit(0.75)).predictProbabilities(
      Matrix.fromRows([
        [5, 0],
        [15, 0],
      ]),
    );
    expect([...chances]).toEqual([0.25, 0.75, 0.6, 0.4]);
  });
});
