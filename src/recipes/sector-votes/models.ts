import { LAGS } from '../../dataset/features/lag-features.ts';
import type { LearnerSpec } from '../../learn/definition.ts';
import type { Market } from '../../market/market.ts';
import { prepareStudy } from '../../study/prepare.ts';
import { parseStudy, type StudyConfig } from '../../study/schema.ts';
import type { RecipeContext } from '../recipe.ts';
import { ruleStudy } from '../shared/direction.ts';
import { fitVariant, type Variant } from '../shared/variant.ts';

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

export const DEFAULT_MODEL_OPTIONS = { members: 100, minLeaf: 30, costRatio: 1 };
type ModelOptions = typeof DEFAULT_MODEL_OPTIONS;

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

const INDIVIDUAL_LEARNERS: Record<string, LearnerSpec> = {
  Logistic: { kind: 'logistic-regression', penalty: 'none' },
  'Ridge logistic': { kind: 'logistic-regression', penalty: 'ridge', strength: 'auto' },
};
export const CONFIDENCES = [0.5, 0.55, 0.6];

export const TRADING = {
  cash: 500_000,
  strategy: { kind: 'pyramid', unit: 100 },
  maxLeverage: 2,
} satisfies StudyConfig['trading'];

export const sectorStudy = (learner: LearnerSpec, features = 'peer-lags') => ({
  ...ruleStudy(features, 1, learner),
  perStock: true,
  trading: TRADING,
});

export type TestedSector = Awaited<ReturnType<typeof testSector>>;

/** Each learner on the same rows: the first 80% of days train, and the rest test. */
async function testEach<Name extends string>(
  market: Market,
  features: string,
  learners: Record<Name, LearnerSpec>,
  { stage, onProgress, ...context }: RecipeContext & { stage: string },
): Promise<Record<Name, Variant>> {
  const entries = Object.entries<LearnerSpec>(learners);
  const validation = { kind: 'holdout', testShare: 0.2 };
  const prepared = prepareStudy(market, parseStudy({ ...sectorStudy(entries[0][1], features), validation }));
  const variants: Record<string, Variant> = {};
  for (const [done, [name, learner]] of entries.entries()) {
    onProgress?.({ stage, done, total: entries.length });
    variants[name] = await fitVariant({ ...prepared, study: { ...prepared.study, learner } }, { ...context, stage });
  }
  return variants;
}

export async function testSector(name: string, market: Market, options: ModelOptions, context: RecipeContext) {
  const learners = sectorLearners(options, market.stocks.length);
  return {
    name,
    individual: await testEach(market, 'own-lags', INDIVIDUAL_LEARNERS, { ...context, stage: `${name}: each alone` }),
    models: await testEach(market, 'peer-lags', learners, { ...context, stage: `${name}: sector models` }),
  };
}
