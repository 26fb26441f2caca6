import * as z from 'zod';
import type { Matrix } from '../../core/numeric/matrix.ts';
import type { Engine, Fitted, ImportancesOf, LearnerSpec, ModelMethods } from '../definition.ts';

export type AnyLearnerSchema = z.ZodType<LearnerSpec, LearnerSpec | string>;

/** A placeholder for a wrapper's option `learner`, or the items of its option `learners`. See `resolveNested`. */
export const nestedLearner: AnyLearnerSchema = z.custom<LearnerSpec>();

/** The schema of any learner is built from the wrappers' own, so it can only replace their placeholders afterwards. */
export function resolveNested(schema: z.ZodObject, anyLearner: AnyLearnerSchema): z.ZodObject {
  const { learner, learners } = schema.shape;
  const nested = z.lazy(() => anyLearner);
  if (learner) return schema.safeExtend({ learner: nested.describe(learner.description) });
  return learners ? schema.safeExtend({ learners: z.array(nested).min(1).describe(learners.description) }) : schema;
}

/** The learners that a complete spec wraps; none for one that learns by itself. */
export function nestedSpecs({ learner, learners }: LearnerSpec): LearnerSpec[] {
  return (learners ?? (learner ? [learner] : [])) as LearnerSpec[];
}

/** The state of a wrapper around one model. */
export interface Wrapped {
  readonly model: Fitted;
}

/** Answers as the wrapped model does on the rows that `inputOf` gives it. */
export function passThrough<State extends Wrapped>(inputOf = (_state: State, x: Matrix) => x) {
  return {
    outputs: ({ state }: Fitted<State>, x: Matrix, engine: Engine) => engine.outputs(state.model, inputOf(state, x)),
    decide: ({ state }: Fitted<State>, x: Matrix, engine: Engine) => engine.predict(state.model, inputOf(state, x)),
    explain: ({ state }: Fitted<State>, x: Matrix, engine: Engine) => engine.explain(state.model, inputOf(state, x)),
    importances: ({ state }: Fitted<State>, importancesOf: ImportancesOf) => importancesOf(state.model),
  };
}

/** For a wrapper whose work is done once it has fitted, so that it is the wrapped model in every respect. */
export const transparent = <State extends Wrapped>(): ModelMethods<State> => ({
  ...passThrough<State>(),
  toOnnx: (_, { state }, x, convert) => convert(state.model, x),
  unwrap: ({ state }) => ({ model: state.model, restate: (condition) => condition }),
});
