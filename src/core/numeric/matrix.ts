import { InputError } from '../input-error.ts';
import { sharedArray } from './arrays.ts';

/** A row-major table in shared memory. It is plain data, so it crosses to a worker as it is. NaN is a missing value. */
export interface Matrix {
  readonly values: Float32Array;
  readonly rowCount: number;
  readonly columnCount: number;
  /** For a view, which stored row each of its rows is. Read cells through `Matrix.rowStart`. */
  readonly storedRows: Int32Array | null;
}

function zeros(rowCount: number, columnCount: number): Matrix {
  return { values: sharedArray(Float32Array, rowCount * columnCount), rowCount, columnCount, storedRows: null };
}

function fromRowMajor(values: ArrayLike<number>, columnCount: number): Matrix {
  if (!Number.isInteger(columnCount) || columnCount < 1 || values.length % columnCount !== 0) {
    throw new InputError(`${values.length} values do not fill rows of ${columnCount} columns. Check the column count.`);
  }
  const matrix = zeros(values.length / columnCount, columnCount);
  matrix.values.set(values);
  return matrix;
}

/** `null` and `undefined` cells become missing values. */
function fromRows(rows: readonly ArrayLike<number | null | undefined>[]): Matrix {
  const matrix = zeros(rows.length, rows[0]?.length ?? 0);
  const { values, columnCount } = matrix;
  rows.forEach((cells, row) => {
    if (cells.length !== columnCount) {
      throw new InputError(
        `Row ${row} has ${cells.length} values but row 0 has ${columnCount}. Use NaN for missing ones.`,
      );
    }
    for (let column = 0; column < columnCount; column++) values[row * columnCount + column] = cells[column] ?? NaN;
  });
  return matrix;
}

/** Where a row begins in `values`. */
function rowStart({ storedRows, columnCount }: Matrix, row: number): number {
  return (storedRows === null ? row : storedRows[row]) * columnCount;
}

function column(matrix: Matrix, index: number): Float32Array {
  const cells = new Float32Array(matrix.rowCount);
  for (let row = 0; row < cells.length; row++) cells[row] = matrix.values[rowStart(matrix, row) + index];
  return cells;
}

/** A view of the given rows, in that order. */
function pickRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const storedRows = sharedArray(Int32Array, rows.length);
  for (let i = 0; i < rows.length; i++) storedRows[i] = matrix.storedRows?.[rows[i]] ?? rows[i];
  return { ...matrix, rowCount: rows.length, storedRows };
}

/** A view of the rows from `start` up to `end`. */
function sliceRows(matrix: Matrix, start: number, end: number): Matrix {
  const { values, columnCount, storedRows } = matrix;
  const rowCount = end - start;
  return storedRows === null
    ? { ...matrix, rowCount, values: values.subarray(start * columnCount, end * columnCount) }
    : { ...matrix, rowCount, storedRows: storedRows.subarray(start, end) };
}

/** A copy of the given columns, in that order. */
function pickColumns(matrix: Matrix, columns: ArrayLike<number>): Matrix {
  const picked = zeros(matrix.rowCount, columns.length);
  for (let row = 0, cell = 0; row < matrix.rowCount; row++) {
    const start = rowStart(matrix, row);
    for (let i = 0; i < columns.length; i++) picked.values[cell++] = matrix.values[start + columns[i]];
  }
  return picked;
}

/** The same cells with `values` holding exactly the rows, in order. Copies only a view of picked rows. */
function dense(matrix: Matrix): Matrix {
  return matrix.storedRows === null ? matrix : pickColumns(matrix, [...Array(matrix.columnCount).keys()]);
}

export const Matrix = { zeros, fromRowMajor, fromRows, rowStart, column, pickRows, sliceRows, pickColumns, dense };
