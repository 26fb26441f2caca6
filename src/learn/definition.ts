import * as z from 'zod';
import type { Executor } from '../compute/executor.ts';
import type { Matrix } from '../numeric/matrix.ts';

export type LearningTask = 'classification' | 'regression';

/** A learner as plain data, the same in a config file, a worker, a queue and a form. */
export interface LearnerSpec {
  readonly kind: string;
  readonly [option: string]: unknown;
}

/** Checked rows to learn from: at least one, with no infinities, and a finite target for each. */
export interface TrainingSet {
  readonly x: Matrix;
  /** Classes 0, 1, 2... or, for regression, any numbers. A class below `classCount` may have no rows. */
  readonly y: Float64Array;
  /** 0 for regression. */
  readonly classCount: number;
  readonly weights?: Float64Array;
  /** For rows in time order: when each was observed, and when its target became known. `holdOut` purges by these. */
  readonly time?: { readonly at: Int32Array; readonly known: Int32Array };
}

/** A fitted model as plain data: JSON values and typed arrays, never changed after fitting. */
export interface Fitted<State = unknown> {
  readonly spec: LearnerSpec;
  readonly classCount: number;
  readonly columnCount: number;
  readonly state: State;
}

/** How wrappers reach other learners without importing the registry that lists them. */
export interface Engine {
  readonly executor: Executor;
  /** `seed` is used unless the spec has its own. */
  fit(spec: LearnerSpec, data: TrainingSet, seed: number): Promise<Fitted>;
  /** As `LearnerDefinition.outputs`. */
  outputs(fitted: Fitted, x: Matrix): Promise<Float64Array>;
  /** As `LearnerDefinition.decide`, or the likeliest class, or the regression's value. */
  predict(fitted: Fitted, x: Matrix): Promise<Float64Array>;
  /** As `LearnerDefinition.explain`; undefined for a model that cannot. */
  explain(fitted: Fitted, x: Matrix): Explanation | undefined;
}

/** Each output of a row is `base[output]` plus the sum of its columns' contributions. */
export interface Explanation {
  readonly base: Float64Array;
  /** By row, then column, then output. */
  readonly contributions: Float64Array;
}

/** What a classifier predicts when it makes no call. */
export const NO_CALL = -1;

export interface LearnerDefinition<Schema extends z.ZodObject = z.ZodObject, State = unknown> {
  /** From `learnerSchema`. */
  readonly schema: Schema;
  readonly title: string;
  /** What it can do, its default first. */
  readonly tasks: readonly LearningTask[];
  /** It refuses missing values; a study fills them in for it. */
  readonly needsComplete?: boolean;
  /** It is misled by columns of different sizes; a study scales them for it. */
  readonly needsScaled?: boolean;
  /** `fit` hands its own parts to `engine.executor`. Otherwise a large fit is sent to one worker whole. */
  readonly spreadsFit?: boolean;
  /** The column positions that its options name; `[Infinity]` if they depend on the position of every column. */
  namedColumns?(options: z.output<Schema>): readonly number[] | undefined;
  fit(data: TrainingSet, options: z.output<Schema> & { seed: number }, engine: Engine): State | Promise<State>;
  /** For each row, the probability of each class, or the one value of a regression. A row never affects another. */
  outputs(fitted: Fitted<State>, x: Matrix, engine: Engine): Float64Array | Promise<Float64Array>;
  /** Each row's class or NO_CALL, for learners whose call is not simply the likeliest class. */
  decide?(fitted: Fitted<State>, x: Matrix, engine: Engine): Float64Array | Promise<Float64Array>;
  explain?(fitted: Fitted<State>, x: Matrix, engine: Engine): Explanation | undefined;
  /** Each column's share of the impurity that the model's splits removed. */
  importances?(fitted: Fitted<State>): Float64Array;
}

/** A learner's options, with those that every learner has. Give each a default and a description. */
export function learnerSchema<const Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return z.strictObject({
    kind: z.literal(kind),
    task: z
      .enum(['classification', 'regression'])
      .optional()
      .describe('What the targets are. A study sets it from its label.'),
    seed: z.int().optional().describe('Fixes every random choice.'),
    ...shape,
  });
}

/** Infers the types of the options and the state. */
export function defineLearner<Schema extends z.ZodObject, State>(
  definition: LearnerDefinition<Schema, State>,
): LearnerDefinition<Schema, State> {
  return definition;
}
