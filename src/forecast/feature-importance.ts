// Permutation importance on small batches of test rows, each scored by the model of its own fold.

import { range } from '../core/numeric/arrays.ts';
import { studentTCdf } from '../core/numeric/distributions.ts';
import { atMost, deriveSeed, Random } from '../core/numeric/random.ts';
import { mean, standardDeviation, sum } from '../core/numeric/statistics.ts';
import type { Engine, Fitted, TrainingSet } from '../learn/definition.ts';
import { shuffleColumns } from '../learn/importance.ts';
import { pickTrainingRows } from '../learn/training-set.ts';

const BATCHES = 10;
const MIN_BATCH_ROWS = 10;
/** Rows times features, over all batches. It is never more than the test's own rows either, which bounds a slow learner. */
const MAX_FORECASTS = 24_000;
const MAX_FEATURES = 200;
/** One-sided. It is strict because dozens of features are tried at once. */
const SIGNIFICANCE = 0.005;

export type Forecasted = 'size' | 'direction';

export interface Sampling {
  readonly batches: number;
  readonly rows: number;
}

/** What shuffling each column did in one batch. */
export interface ImportanceBatch {
  readonly of: Forecasted;
  readonly rows: number;
  readonly falls: readonly number[];
  readonly shifts: readonly number[];
}

export interface FeatureImportance {
  readonly feature: string;
  /** Its part of the mean squared change in the forecasts, when each feature is shuffled in turn. The parts sum to 1. */
  readonly influence: number;
  /** The mean fall in skill when it is shuffled. */
  readonly skillLost: number;
  /** Whether that fall is beyond luck, by a t-test across the batches. */
  readonly isSignificant: boolean;
}

export interface ImportanceRanking {
  readonly of: Forecasted;
  /** The test rows that it was measured on. */
  readonly rows: number;
  /** The significant ones first, by the skill lost; then the rest, by influence. */
  readonly features: readonly FeatureImportance[];
}

/** A fold's part of the batches, which are spread evenly through the folds. */
export function samplingFor(fold: number, foldCount: number, testRows: number, featureCount: number): Sampling {
  const own = range(0, BATCHES).filter((batch) => Math.floor(((batch + 0.5) * foldCount) / BATCHES) === fold);
  const rows = Math.floor(Math.min(MAX_FORECASTS, testRows * foldCount) / featureCount / BATCHES);
  return { batches: featureCount > MAX_FEATURES ? 0 : own.length, rows: Math.max(MIN_BATCH_ROWS, rows) };
}

/** The positions that the batches are drawn from, among so many test rows. */
export const sampledPositions = ({ batches, rows }: Sampling, count: number, seed: number) =>
  atMost(batches * rows, range(0, count), seed);

/** `tested` holds rows that the model did not learn from. No row is in two batches, so that they err independently. */
export async function importanceBatches(
  { of, model, tested }: { of: Forecasted; model: Fitted; tested: TrainingSet },
  sampling: Sampling,
  seed: number,
  engine: Engine,
): Promise<ImportanceBatch[]> {
  const sample = sampledPositions(sampling, tested.y.length, seed);
  const count = Math.min(sampling.batches, Math.floor(sample.length / MIN_BATCH_ROWS));
  const measured: ImportanceBatch[] = [];
  for (let batch = 0; batch < count; batch++) {
    const validation = pickTrainingRows(
      tested,
      sample.filter((_, i) => i % count === batch),
    );
    const shuffling = { metric: 'skill', repeats: 1, random: new Random(deriveSeed(seed, batch)) } as const;
    const { importances, shifts } = await shuffleColumns(model, { train: tested, validation }, shuffling, engine);
    const falls = importances.map((importance) => importance.mean);
    if (falls.every(Number.isFinite)) measured.push({ of, rows: validation.y.length, falls, shifts });
  }
  return measured;
}

export function rankFeatures(names: readonly string[], all: readonly ImportanceBatch[]): ImportanceRanking[] {
  return (['size', 'direction'] as const).flatMap((of) => {
    const batches = all.filter((batch) => batch.of === of);
    const totalShift = sum(batches.map(({ shifts }) => sum(shifts)));
    if (batches.length < 2 || !(totalShift > 0)) return [];
    const features = names.map((feature, column) => {
      const falls = batches.map((batch) => batch.falls[column]);
      // t = mean / (standard deviation / √batches)
      const t = (mean(falls) * Math.sqrt(falls.length)) / standardDeviation(falls) || 0;
      return {
        feature,
        influence: sum(batches.map(({ shifts }) => shifts[column])) / totalShift,
        skillLost: mean(falls),
        isSignificant: studentTCdf(-t, falls.length - 1) < SIGNIFICANCE,
      };
    });
    const provenLoss = ({ isSignificant, skillLost }: FeatureImportance) => (isSignificant ? skillLost : 0);
    features.sort((a, b) => provenLoss(b) - provenLoss(a) || b.influence - a.influence);
    return { of, rows: sum(batches.map(({ rows }) => rows)), features };
  });
}
