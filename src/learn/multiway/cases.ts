import { countBelow, positionsWhere, range } from '../../core/numeric/arrays.ts';
import { sum } from '../../core/numeric/statistics.ts';

/** The training table by column. */
export interface ColumnTable {
  readonly columns: readonly Float32Array[];
  readonly y: Float64Array;
  readonly classCount: number;
}

/** The rows that reach a node. One that lacked a value further up arrives with a fraction of its weight. */
export interface Cases {
  readonly rows: Int32Array;
  readonly weights: Float64Array;
  /** For each column searched for thresholds: the positions in `rows` that have a value, by that value. */
  readonly orders: ReadonlyMap<number, Int32Array>;
}

/** A test of one column, with a branch for each of its ascending `values`. */
export interface Test {
  readonly column: number;
  /** A branch takes the category equal to its value or else, for numbers, all that is left up to its value. */
  readonly isCategorical: boolean;
  readonly values: ArrayLike<number>;
}

export function allCases({ columns }: ColumnTable, weights: Float64Array, orderedColumns: readonly number[]): Cases {
  const rows = range(0, weights.length);
  const orderOf = (cells: Float32Array) =>
    rows.filter((row) => !Number.isNaN(cells[row])).sort((a, b) => cells[a] - cells[b]);
  return { rows, weights, orders: new Map(orderedColumns.map((column) => [column, orderOf(columns[column])])) };
}

export function classWeightsOf({ y, classCount }: ColumnTable, { rows, weights }: Cases): Float64Array {
  const totals = new Float64Array(classCount);
  for (let i = 0; i < rows.length; i++) totals[y[rows[i]]] += weights[i];
  return totals;
}

/** A case without a branch goes down all of them, its weight divided as that of the other cases is. */
export function partitionCases(table: ColumnTable, cases: Cases, test: Test): Cases[] {
  const cells = table.columns[test.column];
  const branches = cases.rows.map((row) => branchOf(test, cells[row]));
  const branchWeights = new Float64Array(test.values.length);
  for (let i = 0; i < branches.length; i++) if (branches[i] >= 0) branchWeights[branches[i]] += cases.weights[i];
  const knownWeight = sum(branchWeights);
  return Array.from(branchWeights, (weight, branch) => casesOfBranch(cases, branches, branch, weight / knownWeight));
}

/** -1 for a missing value, or a category that has no branch. */
export function branchOf({ isCategorical, values }: Test, value: number): number {
  const branch = countBelow(values, value);
  return Number.isNaN(value) || (isCategorical && values[branch] !== value) ? -1 : branch;
}

function casesOfBranch(
  { rows, weights, orders }: Cases,
  branches: Int32Array,
  branch: number,
  fraction: number,
): Cases {
  const taken = positionsWhere(rows.length, (i) => branches[i] === branch || (branches[i] < 0 && fraction > 0));
  const newPositions = new Int32Array(rows.length).fill(-1);
  const takenWeights = new Float64Array(taken.length);
  taken.forEach((position, i) => {
    newPositions[position] = i;
    takenWeights[i] = weights[position] * (branches[position] < 0 ? fraction : 1);
  });
  const narrow = (order: Int32Array) => {
    const narrowed = new Int32Array(taken.length);
    let count = 0;
    for (let i = 0; i < order.length; i++) if (newPositions[order[i]] >= 0) narrowed[count++] = newPositions[order[i]];
    return narrowed.subarray(0, count);
  };
  return {
    rows: taken.map((position) => rows[position]),
    weights: takenWeights,
    orders: new Map(Array.from(orders, ([column, order]) => [column, narrow(order)])),
  };
}
