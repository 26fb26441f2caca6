import type * as z from 'zod';
import { type ComputeOptions, executorFor, inline } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import type { Matrix } from '../core/numeric/matrix.ts';
import { checkedTrainingSet, checkInputs } from './checks.ts';
import type { Explanation, Fitted, LearnerDefinition, LearnerSpec, LearningTask } from './definition.ts';
import { completeSpec, definitionOf, engineOn, importancesOf, kindOf, specsWithin } from './engine.ts';
import * as registry from './registry.ts';

export interface FitOptions extends ComputeOptions {
  /** How much each row counts. Default: all alike. */
  readonly weights?: ArrayLike<number>;
}

export interface Model<State = unknown> extends Fitted<State> {
  /** Each row's class, or its value for a regression. A model that may abstain gives NO_CALL where it does. */
  predict(x: Matrix, options?: ComputeOptions): Promise<Float64Array>;
  /** Each row's probability of each class: `classCount` values to a row. */
  predictProbabilities(x: Matrix, options?: ComputeOptions): Promise<Float64Array>;
  /** What each column adds to each row's probabilities or value. */
  explain(x: Matrix): Explanation;
  /** Each column's fraction of the impurity that the model's splits removed. */
  importances(): Float64Array;
}

export interface Learner<State = unknown> extends LearnerSpec {
  fit(x: Matrix, y: ArrayLike<number | boolean>, options?: FitOptions): Promise<Model<State>>;
}

export function toModel<State>(fitted: Fitted<State>, defaults: ComputeOptions = {}): Model<State> {
  const lacks = (what: string, cure: string): never => {
    throw new InputError(`This ${fitted.spec.kind} model has no ${what}. ${cure}`);
  };
  return {
    ...fitted,
    async predict(x, options = defaults) {
      checkInputs(x, fitted.columnCount);
      return engineOn(executorFor(options)).predict(fitted, x);
    },
    async predictProbabilities(x, options = defaults) {
      if (fitted.classCount === 0) lacks('probabilities', 'It is a regression: use predict.');
      checkInputs(x, fitted.columnCount);
      return engineOn(executorFor(options)).outputs(fitted, x);
    },
    explain(x) {
      checkInputs(x, fitted.columnCount);
      return engineOn(inline).explain(fitted, x) ?? lacks('exact explanation', 'Use trees, such as extra-trees.');
    },
    importances: () => importancesOf(fitted) ?? lacks('importances', 'Use trees, such as extra-trees.'),
  };
}

/** The task that the spec or one inside it names. Failing that, it classifies unless one of them is a regressor. */
function taskOf(spec: LearnerSpec): LearningTask {
  const specs = specsWithin(spec);
  const named = specs.find(({ task }) => task)?.task as LearningTask | undefined;
  return (
    named ?? (specs.some((part) => definitionOf(part).tasks[0] === 'regression') ? 'regression' : 'classification')
  );
}

/** A learner from its description or kind. `fit` is hidden from copying, so the learner is still plain data. */
export function learner<State = unknown>(description: LearnerSpec | string): Learner<State> {
  const spec = completeSpec(typeof description === 'string' ? { kind: description } : description);
  const fit: Learner<State>['fit'] = async (x, y, { weights, ...compute } = {}) => {
    const data = checkedTrainingSet(taskOf(spec), x, y, weights);
    return toModel((await engineOn(executorFor(compute)).fit(spec, data, 1)) as Fitted<State>, compute);
  };
  return Object.defineProperty(spec, 'fit', { value: fit }) as Learner<State>;
}

type LearnerFunction<Definition> =
  Definition extends LearnerDefinition<infer Schema, infer State>
    ? (options?: Omit<z.input<Schema>, 'kind'>) => Learner<State>
    : never;

/** The library's function for each learner, such as `extraTrees`. */
export const learnerFunctions = Object.fromEntries(
  Object.entries(registry).map(([name, definition]) => [
    name,
    (options?: object) => learner({ ...options, kind: kindOf(definition) }),
  ]),
) as { [Name in keyof typeof registry]: LearnerFunction<(typeof registry)[Name]> };
