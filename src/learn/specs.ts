import type { LearnerSpec } from './definition.ts';
import { completeSpec, definitionOf } from './engine.ts';
import type { SpaceConfig } from './tuning/space.ts';

const counts = (from: number, to: number) => ({ from, to, log: true, whole: true });
const sizes = (from: number, to: number) => ({ from, to, log: true });
const tree = { minLeaf: counts(5, 500), maxDepth: counts(3, 40) };
const forest = { ...tree, featuresPerSplit: counts(2, 12) };

const DEFAULT_SPACES: Readonly<Record<string, SpaceConfig>> = {
  'extra-trees': forest,
  'random-forest': forest,
  bagging: tree,
  'decision-tree': tree,
  'gradient-boosting': { learningRate: sizes(0.01, 0.3), rounds: counts(20, 200), minLeaf: counts(20, 500) },
  'logistic-regression': { strength: sizes(0.1, 10_000) },
  'ridge-regression': { strength: sizes(1, 100_000) },
  svm: { cost: sizes(0.01, 10) },
  'nearest-neighbors': { neighbors: counts(3, 100) },
  qda: { shrinkage: { from: 0, to: 0.9 } },
};

/** The options most worth tuning in a learner and in those inside it, by their paths after `prefix`. */
export function defaultSpace(spec: LearnerSpec, prefix = ''): SpaceConfig {
  if (spec.kind === 'tuned') return {};
  const members = (spec.learners ?? []) as LearnerSpec[];
  return Object.fromEntries([
    ...Object.entries(DEFAULT_SPACES[spec.kind] ?? {}).map(([path, dimension]) => [prefix + path, dimension]),
    ...Object.entries(spec.learner ? defaultSpace(spec.learner as LearnerSpec, `${prefix}learner.`) : {}),
    ...members.flatMap((member, i) => Object.entries(defaultSpace(member, `${prefix}learners.${i}.`))),
  ]);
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
