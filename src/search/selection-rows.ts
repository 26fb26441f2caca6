import { InputError } from '../core/input-error.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { atMost } from '../core/numeric/random.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { trainingSetOf } from '../forecast/fit-forecaster.ts';
import type { Selecting } from '../learn/selection/selectors.ts';
import { holdOutRows } from '../learn/training-set.ts';
import type { Payoffs } from './subset-trials.ts';

const HELD_SHARE = 0.3;

/** A sample of a dataset's labelled rows: the latest held out, and the rest purged of any that overlap them. */
export function selectionRows(
  dataset: Dataset,
  { rows: most, seed }: { rows: number; seed: number },
): Required<Pick<Selecting, 'split' | 'series'>> & { payoffs: Payoffs } {
  const { x, target, day, stock, bar, rowOfBar, horizon } = dataset;
  const labelled = positionsWhere(target.length, (row) => !Number.isNaN(target[row]));
  const rows = atMost(most, labelled, seed);
  const [kept, held] = holdOutRows(trainingSetOf(dataset, rows), HELD_SHARE, seed).map((side) => pick(rows, side));
  if (kept.length === 0 || held.length === 0)
    throw new InputError(`${rows.length} rows are too few to select features on. Raise \`rows\`, or add prices.`);
  // One small copy, so that a cluster is never sent the rows that were left out.
  const setOf = (side: Int32Array) => {
    const data = trainingSetOf(dataset, side);
    return { ...data, x: Matrix.dense(data.x) };
  };
  return {
    split: { train: setOf(kept), validation: setOf(held) },
    series: { x, y: target, rows: kept, earlier: (row, lag) => rowOfBar[stock[row]][bar[row] - lag] ?? -1 },
    payoffs: {
      tradableReturn: pick(dataset.tradableReturn, held),
      period: pick(day, held).map((at) => (at - day[held[0]]) / Math.max(1, horizon)),
    },
  };
}
