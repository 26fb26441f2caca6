import { Matrix } from '../../src/core/numeric/matrix.ts';
import { Random } from '../../src/core/numeric/random.ts';

/** Normal columns. `value` follows the first two, plus noise, and `y` cuts it into three classes. */
export function noisyTable(rowCount, { columnCount = 4, noise = 0.3, seed = 1 } = {}) {
  const random = new Random(seed);
  const rows = Array.from({ length: rowCount }, () => Array.from({ length: columnCount }, () => random.normal()));
  const value = rows.map(([a, b]) => a + b / 2 + noise * random.normal());
  return { rows, x: Matrix.fromRows(rows), value, y: value.map((v) => Number(v > -0.5) + Number(v > 0.5)) };
}
