import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { grid, multiplied, transposed } from '../../src/core/numeric/grid.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { simdMultiplyInto } from '../../src/learn/linalg/simd-product.ts';
import { logisticRegression, nearestNeighbors } from '../../src/learn/public.ts';

const tableOf = (rowCount, columnCount, cellAt) =>
  Array.from({ length: rowCount }, (_, row) =>
    Array.from({ length: columnCount }, (_, column) => Math.fround(cellAt(row, column))),
  );

describe("the library's matrix product", () => {
  const filled = (rowCount, columnCount, cellAt) =>
    grid(rowCount, columnCount, Float64Array.from({ length: rowCount * columnCount }, cellAt));

  test('equals our own on whole numbers, for any shape and with either side transposed', () => {
    const size = fc.integer({ min: 1, max: 70 });
    const property = fc.property(size, size, size, fc.boolean(), (height, depth, width, isLeftTransposed) => {
      const cellAt = (_, i) => ((i * 7) % 11) - 4;
      const left = isLeftTransposed ? transposed(filled(depth, height, cellAt)) : filled(height, depth, cellAt);
      const right = isLeftTransposed ? filled(depth, width, cellAt) : transposed(filled(width, depth, cellAt));
      const out = new Float64Array(height * width);
      simdMultiplyInto(out, left, right);
      expect(out).toEqual(multiplied(left, right).values);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test.each([5, 31, 161, 700])('rounds a row the same alone as among others, at a depth of %i', (depth) => {
    const random = new Random(depth);
    const [rows, weights] = [filled(59, depth, () => random.next()), filled(depth, 13, () => random.next())];
    const [all, one] = [new Float64Array(59 * 13), new Float64Array(13)];
    const last = grid(1, depth, rows.values.subarray(58 * depth));
    simdMultiplyInto(all, rows, weights);
    simdMultiplyInto(one, last, weights);
    expect(one).toEqual(all.subarray(58 * 13));
    simdMultiplyInto(all, transposed(weights), transposed(rows));
    simdMultiplyInto(one, transposed(weights), transposed(last));
    expect(one).toEqual(all.filter((_, cell) => cell % 59 === 58));
  });
});

describe('neighbours among many columns are those of a plain search', () => {
  test.each([
    ['ordinary cells', (draw) => draw],
    ['cells far from zero, whose 32-bit products lose their differences', (draw) => 1e4 + draw],
    ['cells of two values, so that distances tie and the earlier row counts', (draw) => Math.round(draw)],
    ['tiny cells', (draw) => draw * 1e-24],
    ['some rows whose squares overflow 32 bits', (draw, row) => draw * (row % 9 === 0 ? 1e25 : 1)],
  ])('%s', async (_, cellOf) => {
    const random = new Random(2);
    const [train, queries] = [301, 270].map((count) => tableOf(count, 21, (row) => cellOf(random.next(), row)));
    const y = train.map(() => random.next());
    const expected = queries.map((query) => {
      const squares = train.map((point) => point.reduce((total, cell, i) => total + (cell - query[i]) ** 2, 0));
      const nearest = [...squares.keys()].sort((a, b) => squares[a] - squares[b]).slice(0, 3);
      return expect.closeTo(nearest.reduce((total, row) => total + y[row], 0) / 3, 12);
    });
    const model = await nearestNeighbors({ neighbors: 3, task: 'regression' }).fit(train, y);
    expect([...(await model.predict(queries))]).toEqual(expected);
  });
});

test('a logistic fit that starts from a sample still ends where the gradient over all rows is zero', async () => {
  const random = new Random(3);
  const rows = tableOf(12_000, 2, () => 4 * random.next() - 2);
  // The sampled rows follow the opposite rule, so the start is a bad one.
  const y = rows.map(([a, b], row) => +(random.next() < 1 / (1 + Math.exp((row % 17 ? -1 : 1) * (2 * a - b)))));
  const model = await logisticRegression({ penalty: 'none', tolerance: 1e-6 }).fit(rows, y);
  const probabilities = await model.predictProbabilities(rows);
  for (const cellOf of [() => 1, ([a]) => a, ([, b]) => b]) {
    const gradient = rows.reduce(
      (total, cells, row) => total + cellOf(cells) * (probabilities[2 * row + 1] - y[row]),
      0,
    );
    expect(Math.abs(gradient) / rows.length).toBeLessThan(1e-6);
  }
});
