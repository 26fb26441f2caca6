import { withLazy } from '../core/lazy.ts';
import { concatenated, countBelow, pick, positionsWhere, series } from '../core/numeric/arrays.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { moveClass, type Thresholds } from '../dataset/labels.ts';
import type { Predictions } from '../forecast/predictions.ts';

/** Outcomes are copies, of about 90 bytes a row, so a large market is judged this many rows at a time. */
const BLOCK_ROWS = 2 ** 20;

/** The predictions whose outcome is known, each beside that outcome. A column is copied when it is first read. */
export interface Outcomes {
  readonly classCount: number;
  readonly horizon: number;
  /** Position in the dataset. */
  readonly row: Int32Array;
  readonly day: Int32Array;
  readonly fold: Int32Array;
  /** Each fold's forecast of no skill. */
  readonly priors: readonly Float64Array[];
  /** Each fold's class thresholds, where it fitted its own. */
  readonly thresholds: readonly (Thresholds | undefined)[];
  readonly outputs: Float64Array;
  readonly calls: Float64Array;
  readonly score: Float64Array;
  readonly signal: Int8Array;
  readonly target: Float64Array;
  readonly forwardReturn: Float64Array;
  readonly tradableReturn: Float64Array;
  /** The naive forecast of a price. */
  readonly close: Float64Array;
  readonly volatility: Float64Array;
}

/** One or more runs of whole days, in order. They can be gone through any number of times. */
export type Blocks<Columns extends keyof Outcomes = keyof Outcomes> = Iterable<Pick<Outcomes, Columns>>;

function pickGroups(values: Float64Array, positions: Int32Array, width: number): Float64Array {
  const picked = new Float64Array(positions.length * width);
  for (let i = 0, cell = 0; i < positions.length; i++) {
    for (let k = 0; k < width; k++) picked[cell++] = values[positions[i] * width + k];
  }
  return picked;
}

/** A row's label as a fold with these thresholds, or with none of its own, sees it. */
export const targetUnder = ({ target, forwardReturn }: Dataset, thresholds: Thresholds | undefined, row: number) =>
  thresholds ? moveClass(forwardReturn[row], thresholds) : target[row];

/** `includes` takes a row of the dataset, and narrows the outcomes to a stock, say. */
export function outcomesOf(
  dataset: Dataset,
  predictions: Predictions,
  includes = (_row: number) => true,
  [start, end] = [0, predictions.row.length],
): Outcomes {
  const { classCount, horizon, target, market, stock, bar } = dataset;
  const tested = predictions.row.subarray(start, end);
  const known = positionsWhere(tested.length, (at) => includes(tested[at]) && !Number.isNaN(target[tested[at]]));
  const row = pick(tested, known);
  const fold = pick(predictions.fold.subarray(start), known);
  const thresholds = predictions.folds.map((record) => record.thresholds);
  const width = Math.max(1, classCount);
  return withLazy(
    { classCount, horizon, row, fold, thresholds, priors: predictions.folds.map(({ prior }) => prior) },
    {
      day: () => pick(dataset.day, row),
      outputs: () => pickGroups(predictions.outputs.subarray(start * width), known, width),
      calls: () => new Float64Array(pick(predictions.calls.subarray(start), known)),
      score: () => pick(predictions.score.subarray(start), known),
      signal: () => pick(predictions.signal.subarray(start), known),
      target: () => series(row.length, (i) => targetUnder(dataset, thresholds[fold[i]], row[i])),
      forwardReturn: () => pick(dataset.forwardReturn, row),
      tradableReturn: () => pick(dataset.tradableReturn, row),
      close: () => series(row.length, (i) => market.stocks[stock[row[i]]].close[bar[row[i]]]),
      volatility: () => pick(dataset.volatility, row),
    },
  );
}

export function outcomeBlocks(dataset: Dataset, predictions: Predictions, blockRows = BLOCK_ROWS): Blocks {
  const { day } = predictions;
  if (day.length <= blockRows) return [outcomesOf(dataset, predictions)];
  return {
    *[Symbol.iterator]() {
      for (let start = 0, end = 0; start < day.length; start = end) {
        end = countBelow(day, day[Math.min(start + blockRows, day.length) - 1] + 1);
        yield outcomesOf(dataset, predictions, undefined, [start, end]);
      }
    },
  };
}

/** The columns that each block gives, joined end to end. */
export function joinedColumns<Block>(
  blocks: Iterable<Block>,
  columnsOf: (block: Block) => readonly ArrayLike<number>[],
): Float64Array[] {
  const parts = Array.from(blocks, (block) => columnsOf(block));
  return parts[0].map((_, column) => concatenated(parts.map((part) => part[column])));
}
