import pLimit from 'p-limit';
import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { sum } from '../../core/numeric/statistics.ts';
import type { Engine, Fitted, LearnerSpec, TrainingSet } from '../definition.ts';
import { constantForecast } from '../targets.ts';
import { pickTrainingColumns, type ValidationSplit } from '../training-set.ts';

export const validationMetric = z
  .enum(['skill', 'accuracy'])
  .default('skill')
  .describe('`skill` is the share of the squared error of a constant forecast that is removed.');

/** How a split is used. The seed is the same for every candidate, so that they differ by less luck. */
export interface Scoring {
  readonly learner: LearnerSpec;
  readonly metric: z.output<typeof validationMetric>;
  readonly seed: number;
}

/** Scores each list of columns. Higher is better. */
export type SubsetScorer = (subsets: readonly (readonly number[])[]) => Promise<number[]>;

/**
 * Skill = 1 - SSE(model) / SSE(training mean). For classes that is the Brier skill score, which, unlike log loss, stays
 * finite at a probability of 0.
 */
function skillOf(outputs: Float64Array, { train, validation: { y, classCount, weights } }: ValidationSplit): number {
  const constant = constantForecast(train);
  const errors = { model: 0, constant: 0 };
  for (let row = 0, cell = 0; row < y.length; row++) {
    const weight = weights?.[row] ?? 1;
    for (let k = 0; k < constant.length; k++) {
      const truth = classCount > 0 ? Number(y[row] === k) : y[row];
      errors.model += weight * (outputs[cell++] - truth) ** 2;
      errors.constant += weight * (constant[k] - truth) ** 2;
    }
  }
  return 1 - errors.model / errors.constant;
}

function accuracyOf(predictions: Float64Array, { y, classCount, weights }: TrainingSet): number {
  if (classCount === 0) throw new InputError('A regression has no accuracy. Use the metric "skill".');
  const hits = predictions.map((prediction, row) => (prediction === y[row] ? (weights?.[row] ?? 1) : 0));
  return sum(hits) / (weights ? sum(weights) : y.length);
}

/** A model's score on the validation rows, and the outputs (for accuracy, the predictions) that it came from. */
export async function scoreModel(model: Fitted, split: ValidationSplit, metric: Scoring['metric'], engine: Engine) {
  const { x } = split.validation;
  const predictions = await (metric === 'skill' ? engine.outputs(model, x) : engine.predict(model, x));
  return {
    answers: predictions,
    score: metric === 'skill' ? skillOf(predictions, split) : accuracyOf(predictions, split.validation),
  };
}

export async function fitAndScore(split: ValidationSplit, { learner, metric, seed }: Scoring, engine: Engine) {
  return scoreModel(await engine.fit(learner, split.train, seed), split, metric, engine);
}

export function withColumns({ train, validation }: ValidationSplit, columns: readonly number[]): ValidationSplit {
  return { train: pickTrainingColumns(train, columns), validation: pickTrainingColumns(validation, columns) };
}

/** Each fit copies its columns, so only as many start as can run. */
export function subsetScorer(split: ValidationSplit, scoring: Scoring, engine: Engine): SubsetScorer {
  const scoreOf = async (columns: readonly number[]) =>
    (await fitAndScore(withColumns(split, columns), scoring, engine)).score;
  return (subsets) => pLimit(engine.executor.slots).map(subsets, scoreOf);
}
