import { expect } from 'vitest';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';

/** A table of the scikit-learn fixture, cut into its training and test rows. */
export function fixtureTable({ cells, columnCount, trainCount, labels, values }, task = 'classification') {
  const all = Matrix.fromRowMajor(
    cells.map((cell) => cell / 256),
    columnCount,
  );
  const targets = task === 'regression' ? values : labels;
  return {
    x: Matrix.sliceRows(all, 0, trainCount),
    y: targets.slice(0, trainCount),
    testX: Matrix.sliceRows(all, trainCount, all.rowCount),
    testY: targets.slice(trainCount),
  };
}

/** Rows whose class and value follow their first two columns, with noise. */
export function noisyTable(rowCount: number, columnCount = 4, seed = 1) {
  const random = new Random(seed);
  const rows = Array.from({ length: rowCount }, () => Array.from({ length: columnCount }, () => random.normal()));
  const values = rows.map(([first, second]) => 2 * first - second + random.normal());
  const labels = values.map((value) => Number(value > -1) + Number(value > 1));
  return { rows, x: Matrix.fromRows(rows), values, labels };
}

export function expectWithin(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  expect(actual.length).toBe(expected.length);
  const gaps = Array.from(actual, (value, i) => Math.abs(value - expected[i]));
  expect(Math.max(...gaps)).toBeLessThanOrEqual(tolerance);
}
