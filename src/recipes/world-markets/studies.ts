import { seriesReturnName } from '../../dataset/features/lag-features.ts';
import type { Market } from '../../market/market.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { bothWays, type Pair } from '../both-ways.ts';
import type { RecipeContext } from '../recipe.ts';
import { runVariant, type Variant } from '../variant.ts';

export const STUDY = {
  features: ['series-returns'],
  label: { kind: 'direction', horizon: 1 },
  learner: 'svm',
  signal: { rule: 'call' },
  validation: { kind: 'holdout', testShare: 0.3 },
} satisfies StudyConfig;

/** One index, both ways. */
export interface Setting extends RecipeContext {
  readonly title: string;
  readonly markets: Pair<Market>;
  /** The symbols that the models read. */
  readonly inputs: readonly string[];
}

export const returnsOver = (symbols: readonly string[], span = 1) =>
  symbols.map((symbol) => seriesReturnName(symbol, span));

/** The main study with some changes. */
export function testBothWays(setting: Setting, stage: string, changes: StudyConfig = {}): Promise<Pair<Variant>> {
  const study = { ...STUDY, features: returnsOver(setting.inputs), ...changes };
  return bothWays(setting.markets, (market) =>
    runVariant(market, study, { ...setting, stage: `${setting.title}: ${stage}` }),
  );
}
