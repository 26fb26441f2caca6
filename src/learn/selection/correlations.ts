import { pick, positionsWhere, range } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { correlation, sum } from '../../core/numeric/statistics.ts';
import type { TrainingSet } from '../definition.ts';
import { highest } from '../tuning/ranking.ts';
import { type ForwardSelection, forwardSelection } from './subsets.ts';

/** Over the rows where both are present; 0 where it does not exist. */
function correlationOfPresent(a: Float32Array | Float64Array, b: Float32Array | Float64Array): number {
  const rows = positionsWhere(a.length, (row) => !Number.isNaN(a[row] + b[row]));
  return (rows.length === a.length ? correlation(a, b) : correlation(pick(a, rows), pick(b, rows))) || 0;
}

/** With classes, the correlation with membership of each, weighted by its fraction. */
function relevanceTo({ y, classCount }: TrainingSet): (column: Float32Array) => number {
  if (classCount === 0) return (column) => Math.abs(correlationOfPresent(column, y));
  const members = Array.from(range(0, classCount), (label) => y.map((target) => Number(target === label)));
  return (column) => sum(members.map((is) => sum(is) * Math.abs(correlationOfPresent(column, is)))) / y.length;
}

/**
 * Correlation-based selection (Hall, 1999): columns that correlate with the target and not with each other. The scores
 * are Hall's merit, Σᵢ |r(i, target)| / √(Σᵢⱼ |r(i, j)|).
 */
export function correlationSelection(data: TrainingSet, most = Infinity): Promise<ForwardSelection> {
  const all = range(0, data.x.columnCount);
  const cells = Array.from(all, (column) => Matrix.column(data.x, column));
  const relevance = cells.map(relevanceTo(data));
  const overlaps = cells.map((): number[] => []);
  const overlapOf = (a: number, b: number) => {
    overlaps[a][b] ??= overlaps[b][a] ?? (a === b ? 1 : Math.abs(correlationOfPresent(cells[a], cells[b])));
    return overlaps[a][b];
  };
  const meritOf = (columns: readonly number[]) =>
    sum(columns.map((column) => relevance[column])) /
    Math.sqrt(sum(columns.flatMap((a) => columns.map((b) => overlapOf(a, b)))));
  return forwardSelection(all, async (subsets) => subsets.map(meritOf), most);
}

export interface CrossCorrelation {
  readonly lags: readonly number[];
  /** By column, then lag: the correlation of the target with the column's value that many bars earlier. */
  readonly correlations: readonly (readonly number[])[];
  /** The strongest at the first lag, strongest first. */
  readonly columns: readonly number[];
}

export interface ScreeningOptions {
  /** Default: 0, 1, 2 and 5. A negative lag reads later rows, which no forecast could. */
  readonly lags?: readonly number[];
  /** How many columns to keep. Default: all. */
  readonly most?: number;
  /** The rows whose targets are used. Default: all. */
  readonly rows?: Int32Array;
  /** The row of the same series `lag` bars earlier, or -1. Default: the rows are one series. */
  readonly earlier?: (row: number, lag: number) => number;
}

/** Cross-correlation screening. Classes count as the numbers that they are. */
export function crossCorrelation(
  { x, y }: Pick<TrainingSet, 'x' | 'y'>,
  { lags = [0, 1, 2, 5], most, rows = range(0, y.length), earlier = (row, lag) => row - lag }: ScreeningOptions = {},
): CrossCorrelation {
  const byLag = lags.map((lag) => {
    const paired = rows.filter((row) => earlier(row, lag) >= 0 && earlier(row, lag) < x.rowCount);
    const sources = paired.map((row) => earlier(row, lag));
    return { lagged: Matrix.pickRows(x, sources), targets: pick(y, paired) };
  });
  const correlations = Array.from(range(0, x.columnCount), (column) =>
    byLag.map(({ lagged, targets }) => correlationOfPresent(Matrix.column(lagged, column), targets)),
  );
  const strengths = correlations.map(([first]) => Math.abs(first));
  return { lags, correlations, columns: highest(strengths, most) };
}
