import type { Executor, Task } from '../../core/executor.ts';
import { addScaled, type Grid, grid, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { sumOverChunks } from '../parallel-rows.ts';
import type { WeightedRows } from '../training-set.ts';
import { forEachBlock } from './blocks.ts';

/** Weighted moments of the columns and the target. "Scatter" is a covariance times the total weight. */
export type Moments = Awaited<ReturnType<typeof momentsOf>>;

/** The lower triangle of the weighted sums of products of each row's cells less `origin`, its target, and 1. */
export const productSumsTask: Task<WeightedRows & { origin: Float64Array }, Float64Array> = {
  name: 'product-sums',
  run({ x, y, weights, origin }) {
    const size = x.columnCount + 2;
    const total = new Float64Array(size * size);
    const part = new Float64Array(size * size);
    const addBlock = (block: Grid, start: number) => {
      const { values, rowCount } = block;
      for (let row = 0, end = size; row < rowCount; row++, end += size) {
        values[end - 2] = y[start + row];
        values[end - 1] = 1;
        const root = Math.sqrt(weights[start + row]);
        if (root !== 1) for (let cell = end - size; cell < end; cell++) values[cell] *= root;
      }
      multiplyInto(part, transposed(block), block, true);
      addScaled(total, part);
    };
    forEachBlock(x, origin, addBlock, 2);
    return total;
  },
};

/** The first row that counts. Sums measured from it lose few digits, and are exactly 0 for a constant column. */
export function originOf({ x, weights }: WeightedRows): Float64Array {
  const start = Matrix.rowStart(
    x,
    weights.findIndex((weight) => weight > 0),
  );
  return Float64Array.from(x.values.subarray(start, start + x.columnCount));
}

export async function momentsOf(rows: WeightedRows, executor: Executor) {
  const origin = originOf(rows);
  const sums = await sumOverChunks(executor, productSumsTask, rows, { origin });
  const size = origin.length;
  const [target, one] = [size, size + 1];
  const sumOf = (i: number, j: number) => sums[Math.max(i, j) * (size + 2) + Math.min(i, j)];
  const weight = sumOf(one, one);
  const scatterOf = (i: number, j: number) => sumOf(i, j) - (sumOf(one, i) * sumOf(one, j)) / weight;
  const scatter = Float64Array.from({ length: size * size }, (_, cell) =>
    scatterOf(Math.floor(cell / size), cell % size),
  );
  return {
    rowCount: rows.x.rowCount,
    weight,
    means: origin.map((cell, i) => cell + sumOf(one, i) / weight),
    scatter: grid(size, size, scatter),
    targetMean: sumOf(one, target) / weight,
    targetScatter: origin.map((_, i) => scatterOf(target, i)),
  };
}

/** A square grid times `factor`, with more on its diagonal. */
export function scaledWithDiagonal(
  { values, rowCount: size }: Grid,
  factor: number,
  extra: (i: number) => number,
): Grid {
  const scaled = values.map((value) => value * factor);
  for (let i = 0; i < size; i++) scaled[i * size + i] += extra(i);
  return grid(size, size, scaled);
}

/** The weighted mean and variance of each column within each class: by class, then column. */
export function momentsByClass(
  rows: WeightedRows,
  totals: Float64Array,
): { means: Float64Array; variances: Float64Array } {
  const { x, y, weights } = rows;
  const { values, rowCount, columnCount } = x;
  const origin = originOf(rows);
  const shifts = new Float64Array(totals.length * columnCount);
  const squares = new Float64Array(shifts.length);
  for (let row = 0; row < rowCount; row++) {
    const weight = weights[row];
    if (weight === 0) continue;
    const start = Matrix.rowStart(x, row);
    const first = (y[row] | 0) * columnCount;
    for (let column = 0; column < columnCount; column++) {
      const distance = values[start + column] - origin[column];
      shifts[first + column] += weight * distance;
      squares[first + column] += weight * distance * distance;
    }
  }
  const perWeight = (total: number, cell: number) => total / totals[Math.floor(cell / columnCount)];
  const meanShifts = shifts.map(perWeight);
  return {
    means: meanShifts.map((shift, cell) => origin[cell % columnCount] + shift),
    variances: squares.map((total, cell) => Math.max(0, perWeight(total, cell) - meanShifts[cell] ** 2)),
  };
}

/** Total variance = E[variance within a class] + variance of the class means. Exactly 0 for a constant column. */
export function overallVariances(totals: Float64Array, means: Float64Array, variances: Float64Array): Float64Array {
  const columnCount = means.length / totals.length;
  const weight = sum(totals);
  const average = (of: (first: number) => number) =>
    sum(totals.map((total, label) => total * of(label * columnCount))) / weight;
  return Float64Array.from({ length: columnCount }, (_, column) => {
    const shift = (first: number) => means[first + column] - means[column];
    const meanShift = average(shift);
    return average((first) => variances[first + column] + (shift(first) - meanShift) ** 2);
  });
}
