import { InputError } from '../core/input-error.ts';
import { nextGap, sharedArray } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { LearningTask, TrainingSet } from './definition.ts';

const MAX_CLASSES = 1000;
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

function checkMatrix(x: Matrix): void {
  if (x?.values instanceof Float32Array && x.rowCount >= 0 && x.storedRows !== undefined) return;
  throw new InputError('x is not a Matrix. Make one with Matrix.fromRows(rows) or Matrix.fromRowMajor(values, width).');
}

/** A user's rows for a fitted model. */
export function checkInputs(x: Matrix, columnCount: number): void {
  checkMatrix(x);
  checkFinite(x);
  if (x.columnCount === columnCount || x.rowCount === 0) return;
  throw new InputError(
    `x has ${x.columnCount} columns but the model was fitted on ${columnCount}. Give it the same ones, in order.`,
  );
}

/** One finite number for each row, in shared memory. */
function perRow(name: string, given: ArrayLike<number | boolean>, rowCount: number): Float64Array {
  if (given?.length !== rowCount) {
    throw new InputError(`${name} has ${given?.length ?? 'no'} values but x has ${rowCount} rows. Give one for each.`);
  }
  const values = sharedArray(Float64Array, rowCount);
  for (let row = 0; row < rowCount; row++) {
    const value: unknown = given[row];
    if (!Number.isFinite(value) && typeof value !== 'boolean') {
      const shown = typeof value === 'number' || typeof value === 'bigint' ? value : JSON.stringify(value);
      throw new InputError(`${name}[${row}] is ${shown}, not a finite number. Correct it or leave that row out.`);
    }
    values[row] = Number(given[row]);
  }
  return values;
}

function countClasses(y: Float64Array): number {
  const row = y.findIndex((label) => !Number.isInteger(label) || label < 0 || label >= MAX_CLASSES);
  if (row < 0) return y.reduce((largest, label) => Math.max(largest, label)) + 1;
  throw new InputError(
    `y[${row}] is ${y[row]}, but classes are whole numbers from 0 to ${MAX_CLASSES - 1}. ` +
      "Number them 0, 1, 2... or, to predict a quantity, set task: 'regression'.",
  );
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

/** A user's rows as learners expect them. The engine checks for missing values, since it knows who needs them all. */
export function checkedTrainingSet(
  task: LearningTask,
  x: Matrix,
  targets: ArrayLike<number | boolean>,
  weights?: ArrayLike<number>,
): TrainingSet {
  checkMatrix(x);
  checkSize(x);
  checkFinite(x);
  const y = perRow('y', targets, x.rowCount);
  const classCount = task === 'regression' ? 0 : countClasses(y);
  return { x, y, classCount, weights: weights && checkedWeights(weights, x.rowCount) };
}
