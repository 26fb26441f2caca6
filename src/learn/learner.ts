import type * as z from 'zod';
import { type ComputeOptions, executorFor, inline } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { type ClassLabel, numberedClasses } from '../metrics/classes.ts';
import { checkedInputs, checkedTrainingSet, type FeatureRows } from './checks.ts';
import type { Explanation, Fitted, LearnerDefinition, LearnerSpec, LearningTask } from './definition.ts';
import { completeSpec, definitionOf, engineOn, importancesOf, kindOf, specsWithin } from './engine.ts';
import { FIT_OPTIONS, foreignCure } from './foreign-options.ts';
import { type LabelOf, labelled, type Predicted } from './labels.ts';
import * as registry from './registry.ts';

export interface FitOptions<Label extends ClassLabel = ClassLabel> extends ComputeOptions {
  /** How much each row counts. Default: all alike. */
  readonly weights?: ArrayLike<number>;
  /** Every class, in the order wanted for the probabilities. Default: those of `y`, ascending. */
  readonly classes?: readonly Label[];
}

/** `Label` is the type of the `y` that it was fitted on, with null if it may abstain. */
export interface Model<State = unknown, Label extends ClassLabel | null = number> extends Fitted<State> {
  /** The class of each column of the probabilities and explanations. Empty for a regression. */
  readonly classes: readonly NonNullable<Label>[];
  /**
   * Each row's class, or its value for a regression. Where a model abstains it gives NO_CALL (-1); NaN if -1 is a class;
   * null if the classes are text or booleans.
   */
  predict(x: FeatureRows, options?: ComputeOptions): Promise<Predicted<Label>>;
  /** Each row's probability of each of `classes`, row after row in one array. */
  predictProbabilities(x: FeatureRows, options?: ComputeOptions): Promise<Float64Array>;
  /** What each column adds to each row's probabilities or value. */
  explain(x: FeatureRows): Explanation;
  /** Each column's fraction of the impurity that the model's splits removed. */
  importances(): Float64Array;
}

/** `NoCall` is null for a learner that may abstain. */
export interface Learner<State = unknown, NoCall extends null = null> extends LearnerSpec {
  /** Learns `y` from the rows of `x`. Classes may be whole numbers, text or booleans. */
  fit<Label extends ClassLabel>(
    x: FeatureRows,
    y: ArrayLike<Label>,
    options?: FitOptions<NoInfer<LabelOf<Label>>>,
  ): Promise<Model<State, Label extends number ? number : LabelOf<Label> | NoCall>>;
}

export function toModel<State, Label extends ClassLabel | null = number>(
  fitted: Fitted<State>,
  defaults: ComputeOptions = {},
): Model<State, Label> {
  const lacks = (what: string, cure: string): never => {
    throw new InputError(`This ${fitted.spec.kind} model has no ${what}. ${cure}`);
  };
  const inputs = (x: FeatureRows) => checkedInputs(x, fitted.columnCount);
  return {
    ...fitted,
    classes: (fitted.classes ?? numberedClasses(fitted.classCount)) as NonNullable<Label>[],
    async predict(x, options = defaults) {
      return labelled(await engineOn(executorFor(options)).predict(fitted, inputs(x)), fitted) as Predicted<Label>;
    },
    async predictProbabilities(x, options = defaults) {
      if (fitted.classCount === 0) lacks('probabilities', 'It is a regression: use predict.');
      return engineOn(executorFor(options)).outputs(fitted, inputs(x));
    },
    explain: (x) =>
      engineOn(inline).explain(fitted, inputs(x)) ?? lacks('exact explanation', 'Use trees, such as extra-trees.'),
    importances: () => importancesOf(fitted) ?? lacks('importances', 'Use trees, such as extra-trees.'),
  };
}

/** The task that a complete spec or one inside it names, or regression if one of them is a regressor. */
export function taskOf(spec: LearnerSpec): LearningTask | undefined {
  const specs = specsWithin(spec);
  const named = specs.find(({ task }) => task)?.task as LearningTask | undefined;
  return named ?? (specs.some((part) => definitionOf(part).tasks[0] === 'regression') ? 'regression' : undefined);
}

/** A `sample_weight` that was passed over would change the result in silence. */
function checkFitOptions(options: object): void {
  for (const key of Object.keys(options)) {
    const cure = foreignCure(key, FIT_OPTIONS);
    if (cure) throw new InputError(`fit: unknown option "${key}". ${cure}`);
  }
}

/**
 * A learner from its description or kind. `fit` is hidden from copying, so the learner is still plain data.
 *
 * @example
 * const model = await learner({ kind: 'decision-tree', maxDepth: 2 }).fit([[1], [2], [8], [9]], [-1, -1, 1, 1]);
 * console.log(await model.predict([[7]]));
 */
export function learner<State = unknown>(description: LearnerSpec | string): Learner<State> {
  const spec = completeSpec(typeof description === 'string' ? { kind: description } : description);
  async function fit(x: FeatureRows, y: ArrayLike<ClassLabel>, options: FitOptions = {}) {
    checkFitOptions(options);
    const { classes, ...data } = checkedTrainingSet(taskOf(spec), x, y, options);
    return toModel({ ...(await engineOn(executorFor(options)).fit(spec, data, 1)), classes }, options);
  }
  return Object.defineProperty(spec, 'fit', { value: fit }) as Learner<State>;
}

/** Only wrappers abstain. */
type NoCallOf<Options> = Options extends { learner: unknown } | { learners: unknown } ? null : never;

type LearnerFunction<Definition> =
  Definition extends LearnerDefinition<infer Schema, infer State>
    ? (options?: Omit<z.input<Schema>, 'kind'>) => Learner<State, NoCallOf<z.output<Schema>>>
    : never;

/** The library's function for each learner, such as `extraTrees`. */
export const learnerFunctions = Object.fromEntries(
  Object.entries(registry).map(([name, definition]) => [
    name,
    (options?: object) => learner({ ...options, kind: kindOf(definition) }),
  ]),
) as { [Name in keyof typeof registry]: LearnerFunction<(typeof registry)[Name]> };
