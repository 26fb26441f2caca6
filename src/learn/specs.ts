import { sum } from '../core/numeric/statistics.ts';
import type { LearnerSpec } from './definition.ts';
import { completeSpec, definitionOf, specsWithin } from './engine.ts';
import { nestedSpecs } from './wrappers/nested.ts';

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
