import type { Task } from '../core/executor.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { deriveSeed } from '../core/numeric/random.ts';
import { mean } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import {
  fitsThresholds,
  fitThresholds,
  type LabelOptions,
  moveClass,
  type Thresholds,
  thresholdsOf,
} from '../dataset/labels.ts';
import type { Engine, LearnerSpec, TrainingSet } from '../learn/definition.ts';
import { engineOn, withPreparedInputs } from '../learn/engine.ts';
import { pickTrainingRows } from '../learn/training-set.ts';
import { directionsOf, netOfVolatility } from './direction.ts';
import { type ImportanceBatch, importanceBatches, type Sampling, sampledPositions } from './feature-importance.ts';
import { onFilledColumns } from './filled-columns.ts';
import { type Forecast, type Forecaster, forecast, type SignalOptions } from './forecaster.ts';
import { pickObservations, type StockObservations, symbolsOf } from './observations.ts';
import { fitEachStock } from './per-stock.ts';
import { fitThreshold } from './threshold.ts';

/** Moves beyond this many standard deviations are news that no price foretold; they should not steer the scorer. */
const DIRECTION_LIMIT = 2;

/** What to fit in each fold. */
export interface ForecastPlan {
  readonly label: LabelOptions;
  readonly learner: LearnerSpec;
  readonly scorer?: LearnerSpec;
  readonly signal: SignalOptions;
  readonly perStock?: boolean;
  readonly maxTrainingRows?: number;
  readonly rangeWeight?: number;
}

/** The part of a dataset that crosses to a worker: arrays in shared memory, and no functions. */
type FoldData = StockObservations &
  Pick<Dataset, 'day' | 'labelEnd' | 'target' | 'forwardReturn' | 'tradableReturn' | 'classCount' | 'horizon'>;

export function foldDataOf(dataset: Dataset): FoldData {
  const { market, features, universe, rowOfBar, bar, ...arrays } = dataset;
  return { ...arrays, market: symbolsOf(market) };
}

export function trainingSetOf({ x, target, classCount, day, labelEnd }: FoldData, rows: Int32Array): TrainingSet {
  return pickTrainingRows({ x, y: target, classCount, time: { at: day, known: labelEnd } }, rows);
}

/** One is added to each count, so that no class is ever thought impossible. */
function priorOf({ y, classCount }: TrainingSet): Float64Array {
  if (classCount === 0) return Float64Array.of(mean(y));
  const counts = new Float64Array(classCount).fill(1);
  for (let row = 0; row < y.length; row++) counts[y[row]]++;
  return counts.map((count) => count / (y.length + classCount));
}

/** Directions come from the training rows alone, since a day's mean must not hold an outcome that is still open. */
function directionSet(data: FoldData, rows: Int32Array, labelled: TrainingSet): TrainingSet {
  const moves = {
    day: pick(data.day, rows),
    tradableReturn: pick(data.tradableReturn, rows),
    volatility: pick(data.volatility, rows),
  };
  return { ...labelled, y: netOfVolatility(directionsOf(moves, data.horizon, DIRECTION_LIMIT), moves), classCount: 0 };
}

function labelledSet(data: FoldData, rows: Int32Array, thresholds?: Thresholds): TrainingSet {
  const labelled = trainingSetOf(data, rows);
  if (thresholds)
    for (let i = 0; i < rows.length; i++) labelled.y[i] = moveClass(data.forwardReturn[rows[i]], thresholds);
  return labelled;
}

async function fitForecaster(
  plan: ForecastPlan,
  data: FoldData,
  rows: Int32Array,
  seed: number,
  engine: Engine,
  thresholds?: Thresholds,
): Promise<Forecaster> {
  if (plan.perStock)
    return fitEachStock(data, rows, seed, (own) =>
      fitForecaster({ ...plan, perStock: false }, data, own, seed, engine, thresholds),
    );
  const labelled = labelledSet(data, rows, thresholds);
  const scored = plan.scorer ? directionSet(data, rows, labelled) : labelled;
  const specOf = (learner: LearnerSpec) => onFilledColumns(withPreparedInputs(learner), labelled.x);
  const [model, scorer] = await Promise.all([
    engine.fit(specOf(plan.learner), labelled, deriveSeed(seed, 1)),
    plan.scorer && engine.fit(specOf(plan.scorer), scored, deriveSeed(seed, 2)),
  ]);
  const { rule, share } = plan.signal;
  const forecaster = {
    label: { ...plan.label, ...thresholds },
    horizon: data.horizon,
    model,
    scorer,
    prior: priorOf(labelled),
    rule,
    threshold: 0,
  };
  if (rule !== 'edge') return forecaster;
  const observe = (positions: Int32Array) => pickObservations(data, pick(rows, positions));
  return { ...forecaster, threshold: await fitThreshold(forecaster, scored, observe, { share, seed, engine }) };
}

export interface FoldInput {
  readonly plan: ForecastPlan;
  readonly data: FoldData;
  readonly train: Int32Array;
  readonly test: Int32Array;
  readonly seed: number;
  readonly keepsModel: boolean;
  /** False where `data` lacks the test rows' features, but for `importanceRows`. */
  readonly forecastsTest: boolean;
  /** Absent where feature importance is not measured. */
  readonly sampling?: Sampling;
}

const labelledRows = ({ target }: Pick<FoldData, 'target'>, rows: Int32Array) =>
  pick(
    rows,
    positionsWhere(rows.length, (i) => !Number.isNaN(target[rows[i]])),
  );

/** The test rows whose features are read to measure importance. */
export function importanceRows(
  data: Pick<FoldData, 'target'>,
  { test, seed, sampling }: Pick<FoldInput, 'test' | 'seed' | 'sampling'>,
): Int32Array {
  if (!sampling?.batches) return new Int32Array();
  const known = labelledRows(data, test);
  return pick(known, sampledPositions(sampling, known.length, deriveSeed(seed, 3)));
}

/** A move's classes are mostly about size. Any other label is about direction, unless a scorer has that job. */
async function measureImportance(
  { data, test, seed, sampling }: FoldInput,
  { model, scorer, label, byStock }: Forecaster,
  engine: Engine,
): Promise<ImportanceBatch[]> {
  if (!sampling?.batches || byStock) return [];
  const known = labelledRows(data, test);
  const tested = labelledSet(data, known, thresholdsOf(label));
  const models = [
    ...(label.kind === 'move' ? [{ of: 'size' as const, model, tested }] : []),
    ...(scorer ? [{ of: 'direction' as const, model: scorer, tested: directionSet(data, known, tested) }] : []),
  ];
  if (models.length === 0) models.push({ of: 'direction', model, tested });
  return (await Promise.all(models.map((one) => importanceBatches(one, sampling, deriveSeed(seed, 3), engine)))).flat();
}

export interface FoldOutput extends Pick<Forecaster, 'prior' | 'threshold'> {
  readonly made?: Forecast;
  /** The classes' thresholds, where the fold fitted its own. */
  readonly thresholds?: Thresholds;
  readonly fitSeconds: number;
  readonly importance: readonly ImportanceBatch[];
  readonly forecaster?: Forecaster;
}

export const foldTask: Task<FoldInput, FoldOutput> = {
  name: 'fold',
  async run(input, executor) {
    const { plan, data, train, test, seed, keepsModel, forecastsTest } = input;
    const engine = engineOn(executor);
    const began = performance.now();
    const thresholds = fitsThresholds(plan.label) ? fitThresholds(pick(data.forwardReturn, train)) : undefined;
    const forecaster = await fitForecaster(plan, data, train, seed, engine, thresholds);
    const fitSeconds = (performance.now() - began) / 1000;
    const made = forecastsTest ? await forecast(forecaster, pickObservations(data, test), engine) : undefined;
    const { prior, threshold } = forecaster;
    return {
      made,
      prior,
      threshold,
      thresholds,
      fitSeconds,
      importance: await measureImportance(input, forecaster, engine),
      forecaster: keepsModel ? forecaster : undefined,
    };
  },
};
