import type { Matrix } from '../../../core/numeric/matrix.ts';
import type { Random } from '../../../core/numeric/random.ts';
import type { Criterion } from './impurity.ts';
import type { OpenNode } from './open-node.ts';
import type { NodeSplit } from './split.ts';

/** All that growing a tree takes, apart from its seed. It is plain data, with every option resolved to a number. */
export interface TreeConfig {
  readonly x: Matrix;
  readonly y: Float64Array;
  /** 0 for regression. */
  readonly classCount: number;
  readonly weights?: Float64Array;
  /** One for each class; a single 1 for regression. */
  readonly classWeights: Float64Array;
  /** The rows to draw from, where some have no weight. */
  readonly usableRows?: Int32Array;
  readonly drawCount: number;
  readonly bootstrap: boolean;
  readonly thresholds: 'random' | 'best' | 'binned';
  /** With binned thresholds: the edges of the bins, and the bin of each cell of `x`. */
  readonly edges?: Float32Array;
  readonly bins?: Uint8Array;
  readonly criterion: Criterion;
  readonly featuresPerSplit: number;
  readonly maxDepth: number;
  readonly minSplit: number;
  readonly minLeaf: number;
}

/** One step of a Fisher-Yates shuffle: a random column from those after the first `tried`. */
export function drawColumn(columns: Int32Array, tried: number, random: Random): number {
  const picked = tried + random.below(columns.length - tried);
  const column = columns[picked];
  columns[picked] = columns[tried];
  columns[tried] = column;
  return column;
}

// Branchless min and max, since a comparison would often be mispredicted. A missing value gives NaN.
export const lesser = (a: number, b: number): number => (a + b - Math.abs(a - b)) * 0.5;
export const greater = (a: number, b: number): number => (a + b + Math.abs(a - b)) * 0.5;

/** The 32-bit threshold that lies `fraction` of the way from `low` to `high`, and sends `high` right. */
export function thresholdAt(fraction: number, low: number, high: number): number {
  const threshold = Math.fround(low + fraction * (high - low));
  return threshold < high ? threshold : Math.fround(low);
}

/** The outcome of searching one column for a split. */
export type SearchResult = typeof CONSTANT | typeof NO_BETTER | typeof BETTER;
export const CONSTANT = 0;
export const NO_BETTER = 1;
export const BETTER = 2;

/** What the tree learners differ in. */
export interface Splitter {
  /** Called before the first column of each node. */
  begin(open: OpenNode): void;
  /** Seeks a split on `candidate.column` that gains more than `best`, and leaves it in `candidate`. */
  propose(open: OpenNode, candidate: NodeSplit, best: NodeSplit, random: Random): SearchResult;
  /** Marks the chosen split's rows and sums their weights, if `propose` does not. */
  finalise?(open: OpenNode, best: NodeSplit): void;
  /** Called once the node has moved some of its rows to `smaller`. */
  afterPartition?(open: OpenNode, smaller: OpenNode): void;
}
