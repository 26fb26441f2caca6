import { Matrix } from '../../core/numeric/matrix.ts';
import { Random } from '../../core/numeric/random.ts';
import { RadixSorter } from './radix-sorter.ts';

/** Room for each column, in edges and in histograms. */
export const BINS = 256;
export const MISSING_BIN = 255;
/** A cut every row or two would only fit noise. */
const MIN_ROWS_PER_BIN = 3;

/** Cuts between values, so that the bins are about equally full and a frequent value has one to itself. */
function cutsOf(sorted: Float32Array, binCount: number): number[] {
  let changesLeft = 0;
  for (let i = 1; i < sorted.length; i++) changesLeft += +(sorted[i] !== sorted[i - 1]);
  const cuts: number[] = [];
  for (let start = 0, change = 0, end = 1; change < sorted.length && cuts.length + 1 < binCount; change = end++) {
    while (end < sorted.length && sorted[end] === sorted[change]) end++;
    if (change === 0) continue;
    const binsLeft = binCount - cuts.length;
    const size = Math.max(changesLeft-- < binsLeft ? 0 : (sorted.length - start) / binsLeft, MIN_ROWS_PER_BIN);
    if (change - start < size && end - change <= size) continue;
    const middle = Math.fround((sorted[change - 1] + sorted[change]) / 2);
    cuts.push(middle < sorted[change] ? middle : sorted[change - 1]);
    start = change;
  }
  return cuts;
}

/** The rows that edges are fitted to. */
export function sampleRows(x: Matrix, maxRows: number, seed: number): Matrix {
  return x.rowCount > maxRows ? Matrix.pickRows(x, new Random(seed).sample(x.rowCount, maxRows)) : x;
}

/**
 * Sets the edges of the columns from `start` up to `end`. They go by column, then bin: the largest value in the bin.
 * The last bin's is Infinity, as are those of unused ones.
 */
export function fitEdges(edges: Float32Array, x: Matrix, binCount: number, start = 0, end = x.columnCount): void {
  const sorter = new RadixSorter(x.rowCount);
  for (let column = start; column < end; column++) {
    let count = 0;
    for (let row = 0; row < x.rowCount; row++) {
      sorter.values[count] = x.values[Matrix.rowStart(x, row) + column];
      count += +!Number.isNaN(sorter.values[count]);
    }
    sorter.sort(0, count);
    edges.fill(Infinity, column * BINS, (column + 1) * BINS);
    edges.set(cutsOf(sorter.values.subarray(0, count), binCount), column * BINS);
  }
}

/**
 * Writes the bins of one column's rows from `start` up to `end`, each to `bins[row * step]`. It runs four binary searches
 * side by side, since each spends most of its time waiting for its last answer.
 */
export function binColumn(
  edges: Float32Array,
  x: Matrix,
  column: number,
  { start, end }: { start: number; end: number },
  bins: Uint8Array,
  step = 1,
): void {
  const own = edges.subarray(column * BINS);
  const valueAt = (row: number) => x.values[Matrix.rowStart(x, Math.min(row, end - 1)) + column];
  const write = (row: number, value: number, bin: number) => {
    if (row < end) bins[row * step] = Number.isNaN(value) ? MISSING_BIN : bin;
  };
  for (let row = start; row < end; row += 4) {
    const a = valueAt(row);
    const b = valueAt(row + 1);
    const c = valueAt(row + 2);
    const d = valueAt(row + 3);
    let binA = 0;
    let binB = 0;
    let binC = 0;
    let binD = 0;
    for (let bit = 7, below = 127; bit >= 0; bit--, below >>= 1) {
      binA |= +(own[binA | below] < a) << bit;
      binB |= +(own[binB | below] < b) << bit;
      binC |= +(own[binC | below] < c) << bit;
      binD |= +(own[binD | below] < d) << bit;
    }
    write(row, a, binA);
    write(row + 1, b, binB);
    write(row + 2, c, binC);
    write(row + 3, d, binD);
  }
}
