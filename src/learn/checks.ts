import { InputError } from '../core/input-error.ts';
import { nextGap, sharedArray } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { sum } from '../core/numeric/statistics.ts';
import { type ClassLabel, classPositions, shown } from '../metrics/classes.ts';
import type { LearningTask, TrainingSet } from './definition.ts';
import { classesOf } from './labels.ts';

const MAX_COLUMNS = 1_000_000;

/** Row and column of the first cell that is infinite or, if that matters, missing. */
function findUnusable(x: Matrix, allowsMissing: boolean): string | undefined {
  const { values, rowCount, columnCount } = x;
  if (x.storedRows === null && nextGap(values, 0) === values.length) return undefined;
  for (let row = 0; row < rowCount; row++) {
    const start = Matrix.rowStart(x, row);
    for (let column = 0; column < columnCount; column++) {
      const value = values[start + column];
      if (!(Math.abs(value) < Infinity) && !(allowsMissing && Number.isNaN(value)))
        return `Row ${row}, column ${column}`;
    }
  }
  return undefined;
}

/** For a user's own matrix. Those that treecast builds hold no infinities. */
function checkFinite(x: Matrix): void {
  const cell = findUnusable(x, true);
  if (!cell) return;
  throw new InputError(
    `${cell} is infinite, or too large for a 32-bit float. Use NaN for a value that does not exist.`,
  );
}

/** For a learner that needs every value. */
export function checkComplete(x: Matrix, kind: string): void {
  const cell = findUnusable(x, false);
  if (!cell) return;
  throw new InputError(
    `${cell} is missing, and ${kind} needs every value. Fill it in, or wrap the learner: scaled({ learner }).`,
  );
}

/** A table of features: a Matrix, or its rows. NaN, null and undefined are missing values. */
export type FeatureRows = Matrix | readonly ArrayLike<number | null | undefined>[];

function checkedMatrix(given: FeatureRows): Matrix {
  const x = Array.isArray(given) ? matrixOfRows(given) : (given as Matrix);
  if (!(x?.values instanceof Float32Array && x.rowCount >= 0 && x.storedRows !== undefined)) {
    throw new InputError('x is not a table. Give an array of rows, or Matrix.fromRowMajor(values, width).');
  }
  checkFinite(x);
  return x;
}

/** Text would otherwise become a missing value, or 0, in silence. */
function matrixOfRows(rows: readonly ArrayLike<number | null | undefined>[]): Matrix {
  for (const [row, cells] of rows.entries()) {
    if (typeof cells !== 'object' || cells?.length === undefined) {
      throw new InputError(`x[${row}] is not an array. Give each row as an array of numbers, even if it has only one.`);
    }
    for (let column = 0; column < cells.length; column++) {
      const cell: unknown = cells[column];
      if (typeof cell === 'number' || typeof cell === 'boolean' || cell === null || cell === undefined) continue;
      throw new InputError(
        `x[${row}][${column}] is ${shown(cell)}, not a number. Convert it, or use NaN for a missing value.`,
      );
    }
  }
  return Matrix.fromRows(rows);
}

/** A user's rows for a fitted model. */
export function checkedInputs(given: FeatureRows, columnCount: number): Matrix {
  const x = checkedMatrix(given);
  if (x.columnCount === columnCount || x.rowCount === 0) return x;
  throw new InputError(
    `x has ${x.columnCount} columns but the model was fitted on ${columnCount}. Give it the same ones, in order.`,
  );
}

export function checkOneForEach(name: string, given: ArrayLike<unknown>, rowCount: number): void {
  if (given?.length === rowCount) return;
  throw new InputError(`${name} has ${given?.length ?? 'no'} values but x has ${rowCount} rows. Give one for each.`);
}

/** One finite number for each row, in shared memory. */
function perRow(name: string, given: ArrayLike<unknown>, rowCount: number): Float64Array {
  checkOneForEach(name, given, rowCount);
  const values = sharedArray(Float64Array, rowCount);
  for (let row = 0; row < rowCount; row++) {
    const value: unknown = given[row];
    if (!Number.isFinite(value) && typeof value !== 'boolean') {
      throw new InputError(
        `${name}[${row}] is ${shown(value)}, not a finite number. Correct it or leave that row out.`,
      );
    }
    values[row] = Number(given[row]);
  }
  return values;
}

function checkedWeights(given: ArrayLike<number>, rowCount: number): Float64Array {
  const weights = perRow('weights', given, rowCount);
  const row = weights.findIndex((weight) => weight < 0);
  if (row >= 0) throw new InputError(`weights[${row}] is ${weights[row]}. Use 0 or more.`);
  if (sum(weights) === 0) throw new InputError('Every weight is 0. Give some rows more.');
  return weights;
}

export function checkSize(x: Matrix): void {
  if (x.columnCount > MAX_COLUMNS) {
    throw new InputError(
      `x has ${x.columnCount} columns, and the most is ${MAX_COLUMNS}. Give one row for each example.`,
    );
  }
  if (x.rowCount > 0 && x.columnCount > 0) return;
  throw new InputError(
    `x has ${x.rowCount} rows and ${x.columnCount} columns. Give at least one of each to learn from.`,
  );
}

/** A user's rows as learners expect them, with what the user calls each class. */
export interface LabelledSet extends TrainingSet {
  readonly classes: readonly ClassLabel[];
}

/**
 * With no `task` it is a classification, unless the targets could be quantities. The engine checks for missing values,
 * since it knows who needs them all.
 */
export function checkedTrainingSet(
  task: LearningTask | undefined,
  rows: FeatureRows,
  targets: ArrayLike<ClassLabel>,
  given: { readonly weights?: ArrayLike<number>; readonly classes?: readonly ClassLabel[] } = {},
): LabelledSet {
  const x = checkedMatrix(rows);
  checkSize(x);
  checkOneForEach('y', targets, x.rowCount);
  const classes = task === 'regression' ? [] : Array.from(given.classes ?? classesOf(targets, task !== undefined));
  const y = task === 'regression' ? perRow('y', targets, x.rowCount) : classPositions('y', targets, classes);
  const weights = given.weights && checkedWeights(given.weights, x.rowCount);
  return { x, y, classCount: classes.length, classes, weights };
}
