import { Matrix } from '../../../core/numeric/matrix.ts';
import type { TreeConfig } from './splitter.ts';

/** Spare entries after the last row, so that loops can take rows four at a time. */
const PADDING = 3;
const ROWS_AHEAD = 64;

/**
 * The rows that a tree, or a subtree, learns from. Each open node owns a range of positions in `rows` and `offsets`.
 */
export class FeatureBlock {
  readonly capacity: number;
  /** By position: the row, and its index in each of `columns`. In a copy they are one array. */
  readonly rows: Int32Array;
  readonly offsets: Int32Array;
  readonly columns: readonly Float32Array[];
  /** The same cells' bins, if they have any. */
  readonly binColumns: readonly Uint8Array[];
  /** By row, before class weights. Undefined when all are 1. */
  readonly weights: Float64Array | undefined;
  /** By row. Undefined for classes, where a row's position tells its label. */
  readonly targets: Float64Array | undefined;
  readonly #rowStarts: Int32Array;
  /** For each four rows: 1 if they are known to have no missing value. */
  readonly #complete: Uint8Array;
  readonly #config: TreeConfig;
  readonly #cells: Float32Array;
  readonly #bins: Uint8Array | undefined;

  /** A copy holds its own cells, column-major. Any other block reads the matrix. */
  constructor(config: TreeConfig, capacity: number, isCopy: boolean) {
    const { values, columnCount } = config.x;
    const cells = isCopy ? new Float32Array(capacity * columnCount) : values;
    const columnStep = isCopy ? capacity : 1;
    this.capacity = capacity;
    this.rows = new Int32Array(capacity + PADDING);
    this.offsets = isCopy ? this.rows : new Int32Array(capacity + PADDING);
    this.columns = Array.from({ length: columnCount }, (_, column) => cells.subarray(column * columnStep));
    const bins = config.bins && isCopy ? new Uint8Array(cells.length) : config.bins;
    this.binColumns = bins ? this.columns.map((_, column) => bins.subarray(column * columnStep)) : [];
    this.weights = config.weights || config.bootstrap ? new Float64Array(capacity) : undefined;
    this.targets = config.classCount === 0 ? new Float64Array(capacity) : undefined;
    this.#rowStarts = new Int32Array(capacity);
    this.#complete = new Uint8Array(Math.ceil(capacity / 4));
    this.#config = config;
    this.#cells = cells;
    this.#bins = bins;
  }

  weightOf(row: number): number {
    return this.weights === undefined ? 1 : this.weights[row];
  }

  /** What each unit of the row's weight adds to the sum of its class. */
  targetOf(row: number): number {
    return this.targets === undefined ? 1 : this.targets[row];
  }

  /** Whether a range is known to have no missing value. Only a copy knows. */
  isComplete(start: number, count: number): boolean {
    for (let i = start; i < start + count; i++) if (this.#complete[this.rows[i] >> 2] === 0) return false;
    return true;
  }

  /** Takes in the given rows of the training set. */
  load(sources: Int32Array, weights: Float64Array | undefined): void {
    for (let row = 0; row < sources.length; row++) {
      this.#setRow(row, Matrix.rowStart(this.#config.x, sources[row]));
      if (this.weights && weights) this.weights[row] = weights[sources[row]];
      if (this.targets) this.targets[row] = this.#config.y[sources[row]];
    }
  }

  /** Takes in a range of another block. */
  copy(from: FeatureBlock, start: number, count: number): void {
    for (let row = 0; row < count; row++) {
      const source = from.rows[start + row];
      this.#setRow(row, from.#rowStarts[source]);
      if (this.weights) this.weights[row] = from.weightOf(source);
      if (this.targets) this.targets[row] = from.targetOf(source);
    }
  }

  /** Puts the rows back in their first order. */
  rewind(count: number): void {
    for (let row = 0; row < count; row++) this.#setRow(row, this.#rowStarts[row]);
  }

  /**
   * Completes `load` or `copy`. Reading four rows at a time overlaps cache misses: fits take 20 to 40% longer without.
   */
  gatherCells(count: number): void {
    if (this.offsets !== this.rows) return;
    for (let first = 0; first < count; first += 4) {
      if (first % ROWS_AHEAD === 0) this.#preload(first, Math.min(count, first + ROWS_AHEAD));
      this.#gatherFour(first, count - 1);
    }
    if (this.#bins) this.#gatherBins(this.#config.bins as Uint8Array, this.#bins, count);
  }

  #gatherBins(from: Uint8Array, to: Uint8Array, count: number): void {
    const { capacity } = this;
    for (let row = 0; row < count; row++) {
      for (let cell = this.#rowStarts[row], at = row; at < to.length; at += capacity) to[at] = from[cell++];
    }
  }

  /** Prefetches scattered rows. With the random splitter's unrolled scan, that saves about 5% of a fit. */
  #preload(start: number, end: number): void {
    const { values, columnCount } = this.#config.x;
    const rowStarts = this.#rowStarts;
    let touched = 0;
    for (let row = start; row < end; row++)
      touched += values[rowStarts[row]] + values[rowStarts[row] + columnCount - 1];
    this.#cells[start] = touched;
  }

  #gatherFour(a: number, last: number): void {
    const { values, columnCount } = this.#config.x;
    const { capacity } = this;
    const cells = this.#cells;
    const b = Math.min(a + 1, last);
    const c = Math.min(a + 2, last);
    const d = Math.min(a + 3, last);
    const fromA = this.#rowStarts[a];
    const fromB = this.#rowStarts[b];
    const fromC = this.#rowStarts[c];
    const fromD = this.#rowStarts[d];
    let total = 0;
    for (let column = 0, to = 0; column < columnCount; column++, to += capacity) {
      const valueA = values[fromA + column];
      const valueB = values[fromB + column];
      const valueC = values[fromC + column];
      const valueD = values[fromD + column];
      cells[to + a] = valueA;
      cells[to + b] = valueB;
      cells[to + c] = valueC;
      cells[to + d] = valueD;
      total += valueA + valueB + valueC + valueD;
    }
    this.#complete[a >> 2] = +!Number.isNaN(total);
  }

  #setRow(row: number, rowStart: number): void {
    this.#rowStarts[row] = rowStart;
    this.offsets[row] = rowStart;
    this.rows[row] = row;
  }
}
