import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { countBelow, joinInto, pick, positionsWhere, range, sharedArray } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { Random } from '../core/numeric/random.ts';
import { mean } from '../core/numeric/statistics.ts';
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
  fraction: number,
  seed: number,
): [train: Int32Array, validation: Int32Array] {
  const trainCount = Math.floor(y.length * (1 - fraction));
  if (!time) {
    const shuffled = new Random(seed).shuffle(range(0, y.length));
    return [shuffled.slice(0, trainCount).sort(), shuffled.slice(trainCount).sort()];
  }
  const validationStart = time.at[trainCount];
  const firstValidation = countBelow(time.at, validationStart);
  return [
    positionsWhere(firstValidation, (row) => time.known[row] <= validationStart),
    range(firstValidation, y.length),
  ];
}

/** Rows to learn from, and rows to score on. */
export interface ValidationSplit {
  readonly train: TrainingSet;
  readonly validation: TrainingSet;
}

/**
 * Sets a fraction of the rows aside, for early stopping, calibration or a threshold. Rows in time order give up their
 * latest, and those whose targets were not known by then are dropped. Undefined when a side has no row of any weight.
 */
export function holdOut(data: TrainingSet, fraction: number, seed: number): ValidationSplit | undefined {
  const [train, validation] = holdOutRows(data, fraction, seed);
  const counts = (row: number) => data.weights?.[row] !== 0;
  if (!train.some(counts) || !validation.some(counts)) return undefined;
  return { train: pickTrainingRows(data, train), validation: pickTrainingRows(data, validation) };
}

export function rowLimitOption(limit: number) {
  return z.int().min(1).default(limit).describe('Refuse more training rows than this, since the cost is quadratic.');
}

/** The rows of any weight, unless they are too many for a learner that compares rows with each other. */
export function rowsWithinLimit(
  data: TrainingSet,
  { kind, rowLimit }: { kind: string; rowLimit: number },
): TrainingSet {
  const counted = withoutWeightless(data);
  const { rowCount } = counted.x;
  if (rowCount <= rowLimit) return counted;
  throw new InputError(
    `${kind} compares rows with each other, so its cost is quadratic, and ${rowCount} rows are over its limit of ` +
      `${rowLimit}. Train it on a sample, with { kind: sampled, maxRows: ${Math.ceil(rowLimit / 5)}, learner: ${kind} }, ` +
      'or raise its rowLimit and expect a long wait.',
  );
}

/** Rows with a target and a weight each. */
export interface WeightedRows {
  readonly x: Matrix;
  readonly y: Float64Array;
  readonly weights: Float64Array;
}

/** The values in memory that tasks can be handed without a copy. */
export function inSharedMemory(values: Float64Array | number[]): Float64Array {
  if (values instanceof Float64Array && !(values.buffer instanceof ArrayBuffer)) return values;
  return joinInto(sharedArray(Float64Array, values.length), [values]);
}

export function weightedRows({ x, y, weights }: { x: Matrix; y: Float64Array; weights?: Float64Array }): WeightedRows {
  return {
    x,
    y: inSharedMemory(y),
    weights: weights ? inSharedMemory(weights) : sharedArray(Float64Array, y.length).fill(1),
  };
}

/** A view of the rows from `start` up to `end`. */
export function sliceWeightedRows({ x, y, weights }: WeightedRows, start: number, end: number): WeightedRows {
  return { x: Matrix.sliceRows(x, start, end), y: y.subarray(start, end), weights: weights.subarray(start, end) };
}
