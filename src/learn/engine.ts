import * as z from 'zod';
import { type Executor, inline, type Task } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { argMax } from '../core/numeric/arrays.ts';
import type { Matrix } from '../core/numeric/matrix.ts';
import { sum } from '../core/numeric/statistics.ts';
import { parseOptions } from '../core/parse-options.ts';
import { suggest } from '../core/words.ts';
import { checkComplete, checkSize } from './checks.ts';
import type {
  Engine,
  Fitted,
  ImportancesOf,
  LearnerDefinition,
  LearnerSpec,
  LearningTask,
  TrainingSet,
} from './definition.ts';
import * as registry from './registry.ts';
import type { SpaceConfig } from './tuning/space.ts';
import { type AnyLearnerSchema, nestedSpecs, resolveNested } from './wrappers/nested.ts';

/** Below this many cells, starting a thread takes longer than the fit. */
const CELLS_WORTH_A_THREAD = 20_000;

export const kindOf = ({ schema }: LearnerDefinition) => (schema.shape.kind as z.ZodLiteral<string>).value;

/** Any learner in a config file: its spec, or only its kind. */
export const anyLearnerSchema: AnyLearnerSchema = z.preprocess(
  (spec: LearnerSpec | string = '') => (typeof spec === 'string' ? { kind: spec } : spec),
  z.lazy(() => z.discriminatedUnion('kind', learners.map(({ schema }) => schema) as [z.ZodObject])),
) as never;

export const learners: LearnerDefinition[] = Object.values<LearnerDefinition>(registry)
  .map((one) => ({ ...one, schema: resolveNested(one.schema, anyLearnerSchema).describe(one.description) }))
  .sort((a, b) => (kindOf(a) < kindOf(b) ? -1 : 1));

const definitions = new Map(learners.map((definition) => [kindOf(definition), definition]));

export function definitionOf({ kind }: LearnerSpec): LearnerDefinition {
  const definition = definitions.get(kind);
  if (definition) return definition;
  throw new InputError(`Unknown learner "${kind}". ${suggest(String(kind), [...definitions.keys()])}`);
}

/** The spec, checked and with every default filled in. */
export function completeSpec(spec: LearnerSpec): LearnerSpec {
  return parseOptions(definitionOf(spec).schema, spec, spec.kind) as LearnerSpec;
}

/** A complete spec and every spec inside it, outermost first. */
export function specsWithin(spec: LearnerSpec): LearnerSpec[] {
  return [spec, ...nestedSpecs(spec).flatMap(specsWithin)];
}

/** The options most worth tuning in a learner and in those inside it, by their paths after `prefix`. */
export function defaultSpace(spec: LearnerSpec, prefix = ''): SpaceConfig {
  const own = definitionOf(spec).defaultSpace;
  if (own) return Object.fromEntries(Object.entries(own).map(([path, dimension]) => [prefix + path, dimension]));
  const pathOf = (i: number) => (spec.learners ? `learners.${i}.` : 'learner.');
  return Object.assign({}, ...nestedSpecs(spec).map((inner, i) => defaultSpace(inner, prefix + pathOf(i))));
}

export function checkTask(spec: LearnerSpec, task: LearningTask): void {
  const unable = specsWithin(spec).find((part) => !definitionOf(part).tasks.includes(task));
  if (!unable) return;
  throw new InputError(`${unable.kind} cannot do ${task}. Choose another learner or another kind of target.`);
}

function checkInput(spec: LearnerSpec, x: Matrix): void {
  if (definitionOf(spec).needsComplete) checkComplete(x, spec.kind);
}

export const fitTask: Task<{ spec: LearnerSpec; data: TrainingSet; seed: number }, Fitted> = {
  name: 'fit',
  async run({ spec: given, data, seed }, executor) {
    const task = data.classCount === 0 ? 'regression' : 'classification';
    const spec = { ...completeSpec(given), task, seed: (given.seed as number | undefined) ?? seed };
    checkTask(spec, task);
    checkSize(data.x);
    checkInput(spec, data.x);
    const state = await definitionOf(spec).fit(data, spec, engineOn(executor));
    return { spec, classCount: data.classCount, columnCount: data.x.columnCount, state };
  },
};

export function likeliestClasses(probabilities: Float64Array, classCount: number): Float64Array {
  const classes = new Float64Array(probabilities.length / classCount);
  for (let row = 0; row < classes.length; row++)
    classes[row] = argMax(probabilities, row * classCount, (row + 1) * classCount);
  return classes;
}

export function engineOn(executor: Executor): Engine {
  const isSmall = (x: Matrix) => x.rowCount * x.columnCount < CELLS_WORTH_A_THREAD;
  const engine: Engine = {
    executor,
    defaultSpace,
    async fit(spec, data, seed) {
      const input = { spec, data, seed };
      if (isSmall(data.x)) return fitTask.run(input, inline);
      const staysHere = definitionOf(spec).spreadsFit && executor.sharesMemory;
      return staysHere ? fitTask.run(input, executor) : executor.run(fitTask, input);
    },
    async outputs(fitted, x) {
      if (x.rowCount === 0) return new Float64Array();
      checkInput(fitted.spec, x);
      return definitionOf(fitted.spec).outputs(fitted, x, engine);
    },
    async predict(fitted, x) {
      if (fitted.classCount === 0 || x.rowCount === 0) return engine.outputs(fitted, x);
      const definition = definitionOf(fitted.spec);
      if (!definition.decide) return likeliestClasses(await engine.outputs(fitted, x), fitted.classCount);
      checkInput(fitted.spec, x);
      return definition.decide(fitted, x, engine);
    },
    explain(fitted, x) {
      checkInput(fitted.spec, x);
      return definitionOf(fitted.spec).explain?.(fitted, x, engine);
    },
  };
  return engine;
}

/** Undefined unless the model, or every model inside it, has importances. */
export const importancesOf: ImportancesOf = (fitted) => definitionOf(fitted.spec).importances?.(fitted, importancesOf);

/** A whole fit, and the parts of fits and predictions that some learners hand to workers themselves. */
export const learnerTasks = [fitTask, ...new Set(learners.flatMap(({ workerTasks = [] }) => workerTasks))];

/** Roughly the bytes that a complete spec's model takes, fitted on so many rows. */
export function modelBytes(spec: LearnerSpec, rowCount: number): number {
  const innerBytes = (rows: number) => sum(nestedSpecs(spec).map((inner) => modelBytes(inner, rows)));
  return definitionOf(spec).modelBytes?.(spec, rowCount, innerBytes) ?? innerBytes(rowCount);
}

function prepared(spec: LearnerSpec): LearnerSpec {
  if (spec.kind === 'scaled') return spec;
  if (spec.learner) return { ...spec, learner: prepared(spec.learner as LearnerSpec) };
  if (spec.learners) return { ...spec, learners: (spec.learners as LearnerSpec[]).map(prepared) };
  const { needsScaled, needsComplete } = definitionOf(spec);
  return needsScaled || needsComplete ? { kind: 'scaled', learner: spec } : spec;
}

/** The complete spec, with `scaled` around each learner in it that needs scaled or complete inputs and lacks them. */
export function withPreparedInputs(spec: LearnerSpec): LearnerSpec {
  return prepared(completeSpec(spec));
}

/** The highest column position that a complete spec, or one inside it, names; -1 if none does. */
export function lastNamedColumn(spec: LearnerSpec): number {
  const named = specsWithin(spec).flatMap((part) => definitionOf(part).namedColumns?.(part) ?? []);
  return named.reduce((last, column) => Math.max(last, column), -1);
}
