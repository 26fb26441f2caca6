import * as z from 'zod';
import type { Executor, Task } from '../core/executor.ts';
import type { Matrix } from '../core/numeric/matrix.ts';
import type { ClassLabel } from '../metrics/classes.ts';
import type { Outline } from './explain/describe-tree.ts';
import type { Rule } from './explain/rules.ts';
import type { InnerModel } from './explain/unwrap.ts';
import { namingOurs } from './foreign-options.ts';
import type { Converter, Outputs } from './onnx/graph.ts';
import type { SpaceConfig } from './tuning/space.ts';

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
  /** What the user calls each class. Default: 0, 1, 2... */
  readonly classes?: readonly ClassLabel[];
  readonly columnCount: number;
  readonly state: State;
}

/** How wrappers reach other learners without importing the registry that lists them. */
export interface Engine {
  readonly executor: Executor;
  /** As `LearnerDefinition.defaultSpace`, through any wrappers. */
  defaultSpace(spec: LearnerSpec): SpaceConfig;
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

/** What a classifier predicts when it abstains. */
export const NO_CALL = -1;

export type ImportancesOf = (fitted: Fitted) => Float64Array | undefined;

/** All that the rest of treecast knows about a kind of learner. Leave out what does not apply. */
export interface LearnerDefinition<Schema extends z.ZodObject = z.ZodObject, State = unknown> {
  /** From `learnerSchema`. */
  readonly schema: Schema;
  readonly title: string;
  /** One or two sentences for someone choosing a learner. The web app and the reference page show it. */
  readonly description: string;
  /** What it can do, its default first. */
  readonly tasks: readonly LearningTask[];
  /** It refuses missing values; a study fills them in for it. */
  readonly needsComplete?: boolean;
  /** It is misled by columns of different sizes; a study scales them for it. */
  readonly needsScaled?: boolean;
  /** `fit` hands its own parts to `engine.executor`. Otherwise a large fit is sent to one worker whole. */
  readonly spreadsFit?: boolean;
  /** The tasks that it hands to `engine.executor`, which workers must know by name. */
  readonly workerTasks?: readonly Task<never, unknown>[];
  /** What `tuned` and `treecast tune` search by default. Default: the spaces of the learners inside it. */
  readonly defaultSpace?: SpaceConfig;
  /** Roughly the bytes that a model of so many rows takes. Default: `innerBytes`, those of the learners inside it. */
  modelBytes?(options: z.output<Schema>, rowCount: number, innerBytes: (rowCount: number) => number): number;
  /** The column positions that its options name; `[Infinity]` if they depend on the position of every column. */
  namedColumns?(options: z.output<Schema>): readonly number[] | undefined;
  /** For `compare`: the spec, with any option eased that would make a fit on a sample of these rows fail. */
  solvableOn?(spec: LearnerSpec, trainingSets: readonly TrainingSet[]): LearnerSpec;
  fit(data: TrainingSet, options: z.output<Schema> & { seed: number }, engine: Engine): State | Promise<State>;
  /** For each row, the probability of each class, or the one value of a regression. A row never affects another. */
  outputs(fitted: Fitted<State>, x: Matrix, engine: Engine): Float64Array | Promise<Float64Array>;
  /** Each row's class or NO_CALL, for learners whose prediction is not simply the likeliest class. */
  decide?(fitted: Fitted<State>, x: Matrix, engine: Engine): Float64Array | Promise<Float64Array>;
  explain?(fitted: Fitted<State>, x: Matrix, engine: Engine): Explanation | undefined;
  /** Each column's fraction of the impurity that the model's splits removed. */
  importances?(fitted: Fitted<State>, importancesOf: ImportancesOf): Float64Array | undefined;
  toOnnx?(...parts: Parameters<Converter<State>>): Outputs;
  /** For `describeTree`: the nodes of a model that is a single tree, parents first. */
  outline?(fitted: Fitted<State>, outlineOf: (inner: Fitted) => Outline[]): Outline[] | undefined;
  /** For `modelRules`: the rules of a model that is not a tree. */
  rules?(fitted: Fitted<State>): Rule[];
  /** For `modelRules`: the one model inside a wrapper. */
  unwrap?(fitted: Fitted<State>): InnerModel;
}

/** The part of a definition that reads fitted models, which learners with the same state share. */
export type ModelMethods<State> = Pick<
  LearnerDefinition<z.ZodObject, State>,
  'outputs' | 'decide' | 'explain' | 'importances' | 'toOnnx' | 'outline' | 'unwrap'
>;

/** A learner's options, with those that every learner has. Give each a default and a description. */
export function learnerSchema<const Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) {
  return z.strictObject(
    {
      kind: z.literal(kind),
      task: z
        .enum(['classification', 'regression'])
        .optional()
        .describe('What the targets are. A study sets it from its label.'),
      seed: z.int().optional().describe('Fixes every random choice.'),
      ...shape,
    },
    namingOurs,
  );
}

/** Infers the types of the options and the state. */
export function defineLearner<Schema extends z.ZodObject, State>(
  definition: LearnerDefinition<Schema, State>,
): LearnerDefinition<Schema, State> {
  return definition;
}
