import { sharedArray } from '../../core/numeric/arrays.ts';
import type { TrainingSet } from '../definition.ts';
import { BINS } from './bins.ts';

/** Rows are worked on in shards that fit a core's cache. Their size is fixed, so that threads never change a sum. */
const SHARD_ROWS = 2 ** 14;
/** A histogram takes in this many columns of a row at once, as four words. */
export const GROUP_COLUMNS = 16;
/** A histogram prefetches rows this far ahead. Past a node's end it reads some other row, and never uses it. */
const READ_AHEAD = 2;

/** All that the threads of one fit share. Arrays "by output" hold every row for one output, then for the next. */
export type BoostingWorkspace = ReturnType<typeof newWorkspace>;

export const shardCountOf = (rowCount: number) => Math.ceil(rowCount / SHARD_ROWS);

export function newWorkspace(data: TrainingSet, edges: Float32Array, maxLeaves: number, threads: number) {
  const { rowCount, columnCount } = data.x;
  const shardCount = shardCountOf(rowCount);
  const groupCount = Math.ceil(columnCount / GROUP_COLUMNS);
  const nodeCapacity = 2 * maxLeaves;
  const reportCapacity = Math.max(nodeCapacity, 2 * data.classCount);
  return {
    data,
    edges,
    shardCount,
    /** The step that the leader has posted, and its arguments. */
    posted: sharedArray(Float64Array, 8),
    /** For each group of columns, each cell's bin by row, four to a word: for histograms. */
    binWords: Array.from({ length: groupCount }, () => sharedArray(Int32Array, (rowCount * GROUP_COLUMNS) / 4)),
    /** The same by column, then row: for splitting. */
    binsByColumn: Array.from({ length: columnCount }, () => sharedArray(Uint8Array, rowCount)),
    /** By output: the forecast so far, which is a value or else a class's probability. */
    forecasts: sharedArray(Float64Array, rowCount * Math.max(1, data.classCount)),
    /** By row: its weight in this round, 0 if it sits the round out. */
    roundWeights: sharedArray(Float64Array, rowCount),
    /** By row: the gradient and hessian for the tree being grown. */
    packed: sharedArray(Float64Array, rowCount),
    /** Each shard's rows, grouped by node. A split moves them from one half of the array to the same place in the other. */
    rows: sharedArray(Int32Array, 2 * rowCount + READ_AHEAD),
    /** By shard, then node: where the node's rows start and end in `rows`. */
    spans: sharedArray(Int32Array, shardCount * nodeCapacity * 2),
    nodeCapacity,
    /** By node: a finished leaf's value, or NaN. */
    leafValues: sharedArray(Float64Array, nodeCapacity),
    /** By shard, then item: sums that a step reports to the leader. */
    reports: sharedArray(Float64Array, shardCount * reportCapacity),
    reportCapacity,
    /** One for each thread: by column, then bin, the sum of `packed`. */
    histograms: Array.from({ length: threads }, () => sharedArray(Float64Array, groupCount * GROUP_COLUMNS * BINS)),
  };
}

export const firstRowOf = (shard: number) => shard * SHARD_ROWS;

export const endRowOf = ({ data }: BoostingWorkspace, shard: number) =>
  Math.min(data.y.length, (shard + 1) * SHARD_ROWS);

export const spanOf = ({ nodeCapacity }: BoostingWorkspace, shard: number, node: number) =>
  2 * (shard * nodeCapacity + node);

/** The sum of one item over the shards' reports. */
export function reported({ reports, reportCapacity }: BoostingWorkspace, item: number): number {
  let total = 0;
  for (let at = item; at < reports.length; at += reportCapacity) total += reports[at];
  return total;
}

export function rowCountOf(workspace: BoostingWorkspace, node: number): number {
  let count = 0;
  for (let shard = 0; shard < workspace.shardCount; shard++) {
    const span = spanOf(workspace, shard, node);
    count += workspace.spans[span + 1] - workspace.spans[span];
  }
  return count;
}
