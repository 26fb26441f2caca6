import pLimit from 'p-limit';
import { executorFor } from '../core/executor.ts';
import { InputError } from '../core/input-error.ts';
import { messagesOf } from '../core/notice.ts';
import { trainingSetOf } from '../forecast/fit-forecaster.ts';
import type { LearnerSpec } from '../learn/definition.ts';
import { completeSpec, definitionOf, specsWithin } from '../learn/engine.ts';
import { byScore } from '../learn/tuning/ranking.ts';
import { leaksIn } from '../study/leaks.ts';
import type { PreparedStudy } from '../study/prepare.ts';
import { checkObjective, type Objective } from './objectives.ts';
import { type StudyTrial, studyTrials, type TrialOptions } from './study-trial.ts';

export interface Contender {
  readonly name: string;
  readonly learner: LearnerSpec;
}

/** Table 1 of Pagliaro (2023), in its order, each with the defaults of the library that he used. */
export const TABLE_ONE: readonly Contender[] = [
  { name: 'Extra Trees', learner: { kind: 'extra-trees' } },
  { name: 'Random forest', learner: { kind: 'random-forest' } },
  { name: 'Bagging', learner: { kind: 'bagging' } },
  { name: 'Decision tree', learner: { kind: 'decision-tree' } },
  { name: 'Nu-SVC', learner: { kind: 'svm', nu: 0.5 } },
  {
    name: 'Boosting, level-wise',
    learner: { kind: 'gradient-boosting', growth: 'level-wise', learningRate: 0.3, l2: 1, minLeaf: 1 },
  },
  { name: 'Nearest neighbours', learner: { kind: 'nearest-neighbors' } },
  { name: 'Boosting, leaf-wise', learner: { kind: 'gradient-boosting' } },
  { name: 'QDA', learner: { kind: 'qda' } },
];

export const QUADRATIC_ROWS = 2000;

interface LeaderboardOptions extends TrialOptions {
  /** Default: those of Table 1. */
  readonly contenders?: readonly Contender[];
  /** What to rank by. Default: balanced accuracy, or skill for a regression. */
  readonly objective?: Objective;
  /** The most rows that a learner gets in a fold, drawn at random. Default: all. */
  readonly maxRows?: number;
  /** The same, for those that compare rows with each other. Default: 2,000. */
  readonly quadraticRows?: number;
}

export interface Standing extends Contender, StudyTrial {
  /** The objective's estimate. */
  readonly score: number;
  /** Absent where it had every row. */
  readonly rowCap?: number;
}

export interface Leaderboard {
  readonly objective: Objective;
  /** Best first. Each `learner` includes its row cap. */
  readonly standings: readonly Standing[];
  readonly failures: readonly { readonly name: string; readonly message: string }[];
  readonly leaks: readonly string[];
}

function capped(given: LearnerSpec, { maxRows = Infinity, quadraticRows = QUADRATIC_ROWS }: LeaderboardOptions) {
  const learner = completeSpec(given);
  const parts = specsWithin(learner);
  const isQuadratic = parts.some((part) => 'rowLimit' in definitionOf(part).schema.shape);
  const hasOwnCap = parts.some((part) => part.kind === 'sampled' && part.maxRows !== undefined);
  const cap = isQuadratic ? Math.min(maxRows, quadraticRows) : maxRows;
  if (hasOwnCap || cap === Infinity) return { learner, cap: Infinity };
  return { learner: completeSpec({ kind: 'sampled', maxRows: cap, learner }), cap };
}

/** Tries each learner on a study's own folds, making its signals too. One that fails is listed, and the rest go on. */
export async function rankLearners(prepared: PreparedStudy, options: LeaderboardOptions = {}): Promise<Leaderboard> {
  const { study, dataset, folds } = prepared;
  const { contenders = TABLE_ONE, onProgress, signal } = options;
  const defaultObjective = dataset.classCount > 0 ? 'balanced-accuracy' : 'skill';
  const objective = checkObjective(options.objective ?? defaultObjective, dataset.classCount);
  const tryStudy = studyTrials(options);
  const largestFold = Math.max(...folds.map((fold) => fold.train().length));
  const progress = { stage: 'Comparing', done: 0, total: contenders.length };

  async function standingOf({ name, learner: given }: Contender): Promise<Standing> {
    signal?.throwIfAborted();
    const trainingSets = () => folds.map((fold) => trainingSetOf(dataset, fold.train()));
    const { learner, cap } = capped(definitionOf(given).solvableOn?.(given, trainingSets()) ?? given, options);
    const trial = await tryStudy({
      ...prepared,
      study: { ...study, learner, scorer: undefined, rangeWeight: undefined },
    });
    return {
      name,
      learner,
      rowCap: cap < largestFold ? cap : undefined,
      score: trial.scores[objective].estimate,
      ...trial,
    };
  }

  onProgress?.({ ...progress });
  const tried = await pLimit(executorFor(options).slots + 1).map(contenders, (contender) =>
    standingOf(contender)
      .catch((error: Error) => ({ name: contender.name, error }))
      .finally(() => onProgress?.({ ...progress, done: ++progress.done })),
  );
  signal?.throwIfAborted();
  const failed = tried.filter((entry) => 'error' in entry);
  const failures = failed.map(({ name, error }) => ({ name, message: error.message }));
  if (failed.length === tried.length) {
    const fault = failed.find(({ error }) => !(error instanceof InputError));
    throw fault?.error ?? new InputError(failures.map(({ name, message }) => `${name}: ${message}`).join('\n'));
  }
  const standings = tried.filter((entry) => 'score' in entry).sort(byScore);
  return { objective, standings, failures, leaks: messagesOf(leaksIn(study, dataset.horizon)) };
}
