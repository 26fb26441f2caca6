import * as z from 'zod';
import { range } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import type { Random } from '../core/numeric/random.ts';
import { mean, standardDeviation } from '../core/numeric/statistics.ts';
import type { Engine, Fitted } from './definition.ts';
import { namingOurs } from './foreign-options.ts';
import type { ValidationSplit } from './training-set.ts';
import { scoreModel, validationMetric } from './tuning/validation-score.ts';

/** How far the held-out score falls when a column is shuffled, over several shuffles. */
export interface Importance {
  readonly mean: number;
  /** The standard deviation of those falls. */
  readonly deviation: number;
}

export interface ImportanceOptions {
  /** `skill` is the fraction of a constant forecast's squared error that the model removes. Default: `skill`. */
  readonly metric?: 'skill' | 'accuracy';
  /** Shuffles of each column. Default: 5. */
  readonly repeats?: number;
  /** Fixes the shuffles. Default: 1. */
  readonly seed?: number;
}

export const importanceSchema = z.strictObject(
  { metric: validationMetric, repeats: z.int().min(1).max(1000).default(5), seed: z.int().default(1) },
  namingOurs,
);

function withShuffled({ train, validation }: ValidationSplit, column: number, random: Random): ValidationSplit {
  const x = Matrix.pickColumns(validation.x, range(0, validation.x.columnCount));
  random.shuffle(Matrix.column(x, column)).forEach((value, row) => {
    x.values[Matrix.rowStart(x, row) + column] = value;
  });
  return { train, validation: { ...validation, x } };
}

interface Shuffling extends Required<Omit<ImportanceOptions, 'seed'>> {
  readonly random: Random;
  readonly signal?: AbortSignal;
}

/** A model's score on the validation rows, each column's importance to it, and the mean squared shift in its answers. */
export async function shuffleColumns(
  model: Fitted,
  split: ValidationSplit,
  { metric, repeats, random, signal }: Shuffling,
  engine: Engine,
): Promise<{ score: number; importances: Importance[]; shifts: number[] }> {
  const scoreOn = (rows: ValidationSplit) => scoreModel(model, rows, metric, engine);
  const { score, answers } = await scoreOn(split);
  const importances: Importance[] = [];
  const shifts: number[] = [];
  for (const column of range(0, model.columnCount)) {
    signal?.throwIfAborted();
    const shuffled = await Promise.all(
      Array.from({ length: repeats }, () => scoreOn(withShuffled(split, column, random))),
    );
    const scores = shuffled.map((one) => one.score);
    importances.push({ mean: score - mean(scores), deviation: standardDeviation(scores) || 0 });
    shifts.push(mean(shuffled[0].answers.map((answer, i) => (answer - answers[i]) ** 2)));
  }
  return { score, importances, shifts };
}
