import { argMax } from '../../core/numeric/arrays.ts';
import { sum } from '../../core/numeric/statistics.ts';

/** Weighted fractions that are equal on paper can differ by this much. */
const ROUNDING = 1e-9;
/** Up to this many columns, every subset is tried. */
const MAX_FOR_EXACT = 10;

/** Rows of categories, each with its class. */
export interface DecisionTable {
  /** By column, then row: whole numbers from 0. */
  readonly columns: readonly Int32Array[];
  readonly y: ArrayLike<number>;
  readonly classCount: number;
  readonly weights?: ArrayLike<number>;
}

export interface Certainty {
  /** The fraction of a group's rows that must agree: 1 is Pawlak's rough set, and less is Ziarko's variable precision. */
  readonly precision: number;
  /** The least weight of a group that counts. */
  readonly minRows: number;
}

/** Rows that some columns cannot tell apart share a group. Groups are numbered from 0, in order of their first row. */
interface Partition {
  readonly groupOf: Int32Array;
  readonly count: number;
}

function refined({ groupOf, count }: Partition, column: Int32Array): Partition {
  const categories = 1 + column[argMax(column)];
  const numbers = new Int32Array(count * categories).fill(-1);
  const finer = new Int32Array(groupOf.length);
  let finerCount = 0;
  for (let row = 0; row < finer.length; row++) {
    const pair = groupOf[row] * categories + column[row];
    if (numbers[pair] < 0) numbers[pair] = finerCount++;
    finer[row] = numbers[pair];
  }
  return { groupOf: finer, count: finerCount };
}

export function partitionBy(table: DecisionTable, columns: readonly number[]): Partition {
  const whole: Partition = { groupOf: new Int32Array(table.y.length), count: 1 };
  return columns.reduce((partition, column) => refined(partition, table.columns[column]), whole);
}

/** By group, then class. */
export function groupWeights({ y, classCount, weights }: DecisionTable, { groupOf, count }: Partition): Float64Array {
  const totals = new Float64Array(count * classCount);
  for (let row = 0; row < y.length; row++) totals[groupOf[row] * classCount + y[row]] += weights?.[row] ?? 1;
  return totals;
}

/** Whether a group is in the positive region, given its weight and that of its commonest class. */
export function isCertain(weight: number, commonest: number, { precision, minRows }: Certainty): boolean {
  return weight >= minRows - ROUNDING && commonest >= (precision - ROUNDING) * weight;
}

interface Reduct {
  readonly columns: readonly number[];
  /** By class: the fraction of all rows that lie in its lower approximation, the groups that are certain of it. */
  readonly settled: readonly number[];
  /** Their sum, the degree of dependency. */
  readonly dependency: number;
}

function measure(table: DecisionTable, columns: readonly number[], partition: Partition, certainty: Certainty): Reduct {
  const totals = groupWeights(table, partition);
  const all = sum(totals);
  const settled = Array<number>(table.classCount).fill(0);
  for (let start = 0; start < totals.length; start += table.classCount) {
    const end = start + table.classCount;
    const commonest = argMax(totals, start, end);
    let weight = 0;
    for (let cell = start; cell < end; cell++) weight += totals[cell];
    if (isCertain(weight, totals[start + commonest], certainty)) settled[commonest] += weight / all;
  }
  return { columns, settled, dependency: sum(settled) };
}

/** Class by class: by their sum alone, no columns at all would do wherever one class is commoner than the precision. */
const reaches = (found: Reduct, wanted: Reduct) =>
  found.settled.every((fraction, k) => fraction >= wanted.settled[k] - ROUNDING);

/** Below a precision of 1, dropping a column can raise the dependency, so no branch of the search can be ruled out by it. */
function smallestOf(table: DecisionTable, start: Reduct, wanted: Reduct, certainty: Certainty): Reduct {
  let best = start;
  function visit(columns: readonly number[], partition: Partition, untried: readonly number[]): void {
    const found = measure(table, columns, partition, certainty);
    const isBetter = columns.length < best.columns.length || found.dependency > best.dependency + ROUNDING;
    if (isBetter && reaches(found, wanted)) best = found;
    for (const [i, column] of untried.entries()) {
      if (columns.length >= best.columns.length) return;
      visit([...columns, column], refined(partition, table.columns[column]), untried.slice(i + 1));
    }
  }
  visit([], partitionBy(table, []), start.columns);
  return best;
}

/**
 * The fewest columns that settle as many rows of each class as all of them do; of several such, those with the highest
 * dependency. A table too wide to search first loses, one at a time, the columns that it misses least.
 */
export function findReduct(table: DecisionTable, certainty: Certainty): Reduct {
  const measured = (columns: readonly number[]) => measure(table, columns, partitionBy(table, columns), certainty);
  const all = measured([...table.columns.keys()].filter((column) => partitionBy(table, [column]).count > 1));
  let reduct = all;
  while (reduct.columns.length > MAX_FOR_EXACT) {
    const { columns } = reduct;
    const smaller = columns.map((_, i) => measured(columns.toSpliced(i, 1))).filter((found) => reaches(found, all));
    if (smaller.length === 0) return reduct;
    reduct = smaller[argMax(smaller.map(({ dependency }) => dependency))];
  }
  return smallestOf(table, reduct, all, certainty);
}
