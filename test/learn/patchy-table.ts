import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';

/** Normal columns, of which the first three decide a noisy `value` and its `two` and `three` classes. */
export function patchyTable({ rows, columns = 5, missing = 0, seed = 1 }) {
  const random = new Random(seed);
  const cells = Float32Array.from({ length: rows * columns }, () => random.normal());
  const value = Float64Array.from({ length: rows }, (_, row) => {
    const [a, b, c] = cells.subarray(row * columns);
    return a + b * c + 0.5 * random.normal();
  });
  return {
    x: Matrix.fromRowMajor(
      cells.map((cell) => (random.next() < missing ? NaN : cell)),
      columns,
    ),
    value,
    two: value.map((target) => Number(target > 0)),
    three: value.map((target) => Number(target > -0.5) + Number(target > 0.5)),
  };
}

export const largestGap = (found, expected) =>
  found.length === expected.length
    ? Array.from(found).reduce((most, value, i) => Math.max(most, Math.abs(value - expected[i])), 0)
    : Infinity;
