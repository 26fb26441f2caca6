import { LAGS } from '../../dataset/features/lag-features.ts';
import type { LearnerSpec } from '../../learn/definition.ts';
import type { StudyConfig } from '../../study/schema.ts';

export const MODEL_TITLES = {
  lasso: 'Lasso logistic',
  tree: 'Decision tree',
  bayes: 'Naive Bayes',
  svm: 'SVM',
  'bayes-roc': 'Naive Bayes with ROC',
  majority: 'Majority vote',
  'random-subset': 'Random subset',
};

export type ModelName = keyof typeof MODEL_TITLES;
export const MODEL_NAMES = Object.keys(MODEL_TITLES) as [ModelName, ...ModelName[]];

export interface ModelOptions {
  readonly members: number;
  readonly minLeaf: number;
  readonly costRatio: number;
}

export const DEFAULT_MODEL_OPTIONS: ModelOptions = { members: 100, minLeaf: 30, costRatio: 1 };

/** Given the number of stocks, a random subset draws whole stocks; without it, single returns. */
export function sectorLearners(options: ModelOptions, stockCount?: number): Record<ModelName, LearnerSpec> {
  const { members, minLeaf, costRatio } = options;
  const base = {
    lasso: { kind: 'logistic-regression', penalty: 'lasso', strength: 'auto' },
    tree: { kind: 'decision-tree', minLeaf },
    bayes: { kind: 'naive-bayes' },
    svm: { kind: 'svm' },
  };
  const withRoc = { kind: 'abstaining', rule: 'roc', costRatio, learner: base.bayes };
  const lagsOf = (_: unknown, stock: number) => LAGS.map((lag) => stock * LAGS.length + lag);
  const groups = stockCount && { groups: Array.from({ length: stockCount }, lagsOf) };
  const subsets = { kind: 'random-subspace', learner: withRoc, members, share: 0.1, quorum: 0.5, ...groups };
  return {
    ...base,
    'bayes-roc': withRoc,
    majority: { kind: 'voting', learners: Object.values(base), quorum: 0.75 },
    // Scaled once for all the members.
    'random-subset': { kind: 'scaled', learner: subsets },
  };
}

export const INDIVIDUAL_LEARNERS: Record<string, LearnerSpec> = {
  Logistic: { kind: 'logistic-regression', penalty: 'none' },
  'Ridge logistic': { kind: 'logistic-regression', penalty: 'ridge', strength: 'auto' },
};
export const CONFIDENCES = [0.5, 0.55, 0.6];

export const TRADING = {
  cash: 500_000,
  strategy: { kind: 'pyramid', unit: 100 },
  maxLeverage: 2,
} satisfies StudyConfig['trading'];

export const sectorStudy = (learner: LearnerSpec, features = 'peer-lags') =>
  ({
    features: [features],
    label: { kind: 'direction', horizon: 1 },
    learner,
    perStock: true,
    signal: { rule: 'call' },
    trading: TRADING,
  }) satisfies StudyConfig;
