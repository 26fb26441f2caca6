import { sharedArray } from '../../core/numeric/arrays.ts';
import type { TrainingSet } from '../definition.ts';
import { BINS, sampleRows } from '../tree/bins.ts';
import { type BoostingOptions, treeLimits } from './options.ts';

/** Rows are worked on in shards that fit a core's cache. Their size is fixed, so that threads never change a sum. */
const SHARD_ROWS = 2 ** 14;
/** A histogram takes in this many columns of a row at once, as two words. */
export const GROUP_COLUMNS = 8;
export const GROUP_CELLS = GROUP_COLUMNS * BINS;
/** A histogram prefetches rows this far ahead. Past a node's end it reads some other row, and never uses it. */
const READ_AHEAD = 2;
const SAMPLED_ROWS = 50_000;
/** The numbers in a step's longest list of arguments, and in a split. */
const MAX_ARGUMENTS = 8;
export const SPLIT_FIELDS = 8;

/** All that the threads of one fit share. Arrays "by output" hold every row for one output, then for the next. */
export type BoostingWorkspace = ReturnType<typeof newWorkspace>;

export function newWorkspace(data: TrainingSet, options: BoostingOptions, maxThreads: number) {
  const { rowCount, columnCount } = data.x;
  const shardCount = Math.ceil(rowCount / SHARD_ROWS);
  const groupCount = Math.ceil(columnCount / GROUP_COLUMNS);
  const threads = Math.min(maxThreads, shardCount * groupCount);
  // Threads share out the groups of columns. Only where those would not go round evenly do they share out rows too.
  const isEven = groupCount % threads === 0 || groupCount >= 4 * threads;
  const partCount = isEven ? 1 : Math.min(shardCount, threads);
  const maxLeaves = Math.min(treeLimits(options).maxLeaves, rowCount);
  const nodeCapacity = 2 * maxLeaves;
  const reportCapacity = 2 * Math.max(nodeCapacity, data.classCount);
  return {
    data,
    threads,
    shardCount,
    groupCount,
    /** How many runs of shards have a histogram built apart. */
    partCount,
    /** The rows that the edges are fitted to. */
    sample: sampleRows(data.x, SAMPLED_ROWS, options.seed),
    edges: sharedArray(Float32Array, columnCount * BINS),
    /** The step that the leader has posted, and its arguments. */
    posted: sharedArray(Float64Array, 1 + MAX_ARGUMENTS),
    /** For each group of columns, each cell's bin by row, four to a word: for histograms. */
    binWords: Array.from({ length: groupCount }, () => sharedArray(Int32Array, (rowCount * GROUP_COLUMNS) / 4)),
    /** The same by column, then row: for splitting. */
    binsByColumn: Array.from({ length: columnCount }, () => sharedArray(Uint8Array, rowCount)),
    /** By column: 1 if the tree being grown may split on it. */
    isDrawn: sharedArray(Uint8Array, groupCount * GROUP_COLUMNS),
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
    /**
     * By slot, column and bin: the sum of `packed`. Each leaf has a slot. Before those come the slots in which all but
     * the first part build theirs.
     */
    histograms: sharedArray(Float64Array, (partCount - 1 + maxLeaves) * groupCount * GROUP_CELLS),
    /** By group, then each of two leaves: its best split. */
    splits: sharedArray(Float64Array, groupCount * 2 * SPLIT_FIELDS),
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
