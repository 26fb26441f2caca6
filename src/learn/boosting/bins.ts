import { Matrix } from '../../core/numeric/matrix.ts';
import { Random } from '../../core/numeric/random.ts';
import { sortedPresent } from '../../core/numeric/statistics.ts';

/** Room for each column, in edges and in histograms. */
export const BINS = 256;
export const MISSING_BIN = 255;
const SAMPLED_ROWS = 50_000;
/** A cut every row or two would only fit noise. */
const MIN_ROWS_PER_BIN = 3;

/** Cuts between values, so that the bins are about equally full and a frequent value has one to itself. */
function cutsOf(sorted: Float64Array, binCount: number): number[] {
  const changes: number[] = [];
  for (let i = 1; i < sorted.length; i++) if (sorted[i] !== sorted[i - 1]) changes.push(i);
  const cuts: number[] = [];
  let start = 0;
  for (const [i, change] of changes.entries()) {
    const binsLeft = binCount - cuts.length;
    const targetSize = changes.length - i < binsLeft ? 0 : (sorted.length - start) / binsLeft;
    const nextRun = (changes[i + 1] ?? sorted.length) - change;
    const isDue =
      change - start >= Math.max(targetSize, MIN_ROWS_PER_BIN) || nextRun > Math.max(targetSize, MIN_ROWS_PER_BIN);
    if (binsLeft === 1 || !isDue) continue;
    const middle = Math.fround((sorted[change - 1] + sorted[change]) / 2);
    cuts.push(middle < sorted[change] ? middle : sorted[change - 1]);
    start = change;
  }
  return cuts;
}

/** By column, then bin: the largest value in the bin. The last bin's is Infinity, as are those of unused ones. */
export function fitEdges(x: Matrix, binCount: number, seed: number): Float32Array {
  const sample = x.rowCount > SAMPLED_ROWS ? Matrix.pickRows(x, new Random(seed).sample(x.rowCount, SAMPLED_ROWS)) : x;
  const edges = new Float32Array(x.columnCount * BINS).fill(Infinity);
  for (let column = 0; column < x.columnCount; column++)
    edges.set(cutsOf(sortedPresent(Matrix.column(sample, column)), binCount), column * BINS);
  return edges;
}

export function binOf(edges: Float32Array, column: number, value: number): number {
  if (Number.isNaN(value)) return MISSING_BIN;
  let at = column * BINS;
  for (let step = BINS / 2; step > 0; step >>= 1) at += step & -+(edges[at + step - 1] < value);
  return at - column * BINS;
}
