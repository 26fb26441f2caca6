import pLimit from 'p-limit';
import * as z from 'zod';
import { executorFor, inline } from '../core/executor.ts';
import { range } from '../core/numeric/arrays.ts';
import { entryOf } from '../dataset/features/feature-entries.ts';
import type { LearnerSpec } from '../learn/definition.ts';
import { engineOn, withPreparedInputs } from '../learn/engine.ts';
import {
  DEFAULT_MAX_FEATURES,
  SELECTION_METHODS,
  type SelectionMethod,
  selectorOptions,
  selectors,
} from '../learn/selection/selectors.ts';
import { planSubsets } from '../learn/selection/subsets.ts';
import { ascending, byScore } from '../learn/tuning/ranking.ts';
import { validationMetric } from '../learn/tuning/validation-score.ts';
import type { PreparedStudy } from '../study/prepare.ts';
import { checkObjective, OBJECTIVES, type Objective } from './objectives.ts';
import { onColumns, type StudyTrial, studyTrials, type TrialOptions } from './study-trial.ts';
import { selectionRows, subsetJudge } from './subset-trials.ts';
import { ReturnsSample } from './trial-log.ts';

/** Selection takes hundreds of fits, so where the study names no learner a light one stands in. */
const LIGHT_LEARNER: LearnerSpec = { kind: 'extra-trees', trees: 20, minLeaf: 50 };

export const selectionOptions = {
  ...selectorOptions,
  methods: z.array(z.enum(SELECTION_METHODS)).min(1).default(SELECTION_METHODS).describe('Which methods to run.'),
  rows: z.int().min(50).default(20_000).describe('The most rows that they use, drawn at random.'),
  metric: validationMetric,
  objective: z.enum(OBJECTIVES).default('skill').describe("What decides between the methods' choices."),
};

type SelectionOptions = z.output<z.ZodObject<typeof selectionOptions>> &
  TrialOptions & { readonly learner?: LearnerSpec };

export type Evidence = { [Method in SelectionMethod]?: Awaited<ReturnType<(typeof selectors)[Method]>> };

/** A method's choice of features, tried in the study itself. */
export interface Finalist extends StudyTrial {
  readonly method: SelectionMethod | 'all';
  readonly features: readonly string[];
  readonly score: number;
}

export interface Selection {
  readonly objective: Objective;
  /** What the columns in `evidence` stand for. */
  readonly features: readonly string[];
  readonly evidence: Evidence;
  /** Best first. The one called `all` is there to compare with. */
  readonly finalists: readonly Finalist[];
  /** The best of the methods' choices, or every feature if none made one. */
  readonly winner: Finalist;
  /** The returns of the subsets that were fitted. */
  readonly subsetSample: ReturnsSample;
}

async function gatherEvidence({ study, dataset }: PreparedStudy, options: SelectionOptions, sample: ReturnsSample) {
  const { seed, label } = study;
  const columnCount = dataset.features.length;
  const learner = withPreparedInputs(options.learner ?? LIGHT_LEARNER);
  const selecting = { ...options, ...selectionRows(dataset, { ...options, seed }), learner, seed };
  const fitCounts: Partial<Record<SelectionMethod, () => number>> = {
    subsets: () => planSubsets(columnCount, selecting).count,
    forward: () => Math.min(columnCount, options.most ?? DEFAULT_MAX_FEATURES) * columnCount,
  };
  const executor = executorFor(options);
  const engine = engineOn(executor.sharesMemory ? executor : inline);
  const evidence: Record<string, unknown> = {};
  for (const method of new Set(options.methods)) {
    const progress = { stage: `Selecting by ${method}`, done: 0, total: fitCounts[method]?.() ?? 1 };
    options.onProgress?.({ ...progress });
    const judge = subsetJudge(selecting, {
      ...options,
      rowsName: [label, options.rows, dataset.features.map(entryOf).join()],
      onFit: () => options.onProgress?.({ ...progress, done: ++progress.done }),
      onTrial: ({ returns }) => sample.add(returns),
    });
    evidence[method] = await selectors[method]({ ...selecting, judge, engine });
  }
  return evidence as Evidence;
}

/** Runs each method on a sample of the rows, then tries each one's choice on the study's own folds. */
export async function selectFeatures(prepared: PreparedStudy, options: SelectionOptions): Promise<Selection> {
  const objective = checkObjective(options.objective, prepared.dataset.classCount);
  const features = prepared.dataset.features.map(({ name }) => name);
  const subsetSample = new ReturnsSample();
  const evidence = await gatherEvidence(prepared, options, subsetSample);

  const choices = Object.entries({ ...evidence, all: { columns: [...range(0, features.length)] } })
    .map(([method, { columns }]) => ({ method: method as Finalist['method'], columns: ascending(columns) }))
    .filter(({ columns }) => columns.length > 0);
  const tryStudy = studyTrials(options);
  const progress = { stage: 'Trying their choices', done: 0, total: choices.length };
  options.onProgress?.({ ...progress });
  const finalists = await pLimit(executorFor(options).slots + 1).map(choices, async ({ method, columns }) => {
    const trial = await tryStudy(onColumns(prepared, columns));
    options.onProgress?.({ ...progress, done: ++progress.done });
    const names = columns.map((column) => features[column]);
    return { method, features: names, score: trial.scores[objective].estimate, ...trial };
  });
  finalists.sort(byScore);
  const winner = finalists.find(({ method }) => method !== 'all') ?? finalists[0];
  return { objective, features, evidence, finalists, winner, subsetSample };
}
