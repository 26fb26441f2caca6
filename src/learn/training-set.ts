import { countBelow, pick, positionsWhere, range } from '../numeric/arrays.ts';
import { Matrix } from '../numeric/matrix.ts';
import { Random } from '../numeric/random.ts';
import { mean } from '../numeric/statistics.ts';
import type { TrainingSet } from './definition.ts';

export function pickTrainingRows(
  { x, y, classCount, weights, time }: TrainingSet,
  rows: ArrayLike<number>,
): TrainingSet {
  return {
    x: Matrix.pickRows(x, rows),
    y: pick(y, rows, true),
    classCount,
    weights: weights && pick(weights, rows, true),
    time: time && { at: pick(time.at, rows, true), known: pick(time.known, rows, true) },
  };
}

export function pickTrainingColumns(data: TrainingSet, columns: ArrayLike<number>): TrainingSet {
  return { ...data, x: Matrix.pickColumns(data.x, columns) };
}

export function withoutWeightless(data: TrainingSet): TrainingSet {
  const { weights } = data;
  if (!weights) return data;
  const counted = positionsWhere(weights.length, (row) => weights[row] > 0);
  return pickTrainingRows(data, counted);
}

/** Drops rows of no weight and scales the rest to average 1, so that a sum of weights reads as a count of rows. */
export function weighedAsRows(data: TrainingSet): TrainingSet {
  const counted = withoutWeightless(data);
  const meanWeight = mean(counted.weights ?? [1]);
  return { ...counted, weights: counted.weights?.map((weight) => weight / meanWeight) };
}

/** The positions behind `holdOut`. */
export function holdOutRows(
  { y, time }: TrainingSet,
  share: number,
  seed: number,
): [kept: Int32Array, held: Int32Array] {
  const keptCount = Math.floor(y.length * (1 - share));
  if (!time) {
    const shuffled = new Random(seed).shuffle(range(0, y.length));
    return [shuffled.slice(0, keptCount).sort(), shuffled.slice(keptCount).sort()];
  }
  const firstHeldTime = time.at[keptCount];
  const firstHeld = countBelow(time.at, firstHeldTime);
  return [positionsWhere(firstHeld, (row) => time.known[row] <= firstHeldTime), range(firstHeld, y.length)];
}

/** Rows to learn from, and rows to score on. */
export interface Split {
  readonly kept: TrainingSet;
  readonly held: TrainingSet;
}

/**
 * Sets a share of the rows aside, for early stopping, calibration or a threshold. Rows in time order give up their
 * latest, and those whose targets were not known by then are dropped. Undefined when a side has no row of any weight.
 */
export function holdOut(data: TrainingSet, share: number, seed: number): Split | undefined {
  const [kept, held] = holdOutRows(data, share, seed);
  const counts = (row: number) => data.weights?.[row] !== 0;
  if (!kept.some(counts) || !held.some(counts)) return undefined;
  return { kept: pickTrainingRows(data, kept), held: pickTrainingRows(data, held) };
}
