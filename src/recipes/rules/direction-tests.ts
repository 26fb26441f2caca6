// How the rule-based recipes test their calls of up or down.

import type { Market } from '../../market/market.ts';
import type { StudyConfig } from '../../study/schema.ts';
import { bothWays, type Pair } from '../both-ways.ts';
import type { RecipeContext } from '../recipe.ts';
import { runVariant, type Variant } from '../variant.ts';

/** Indicators warm up, the first fit takes 200 outcomes, and some months must be left to test. */
export const MIN_BARS = 400;

export const TEN_FOLDS = { kind: 'k-fold', folds: 10, shuffle: true } as const;
export const TWO_THIRDS = { kind: 'shuffled', testShare: 0.34 } as const;
export const SHUFFLING_LEAK = 'rows are dealt into training and test at random, so models learn from later years.';
export const FEWER_YEARS = 'The tradable test leaves out the first months, which it can only learn from.';

/** Shuffled 10-fold validation, and walk-forward with the last model kept. */
export function testBothWays(
  market: Market,
  study: StudyConfig,
  name: string,
  context: RecipeContext,
): Promise<Pair<Variant>> {
  return bothWays<StudyConfig, Variant>(
    { published: { ...study, validation: TEN_FOLDS }, tradable: study },
    (config, title) =>
      runVariant(market, config, { ...context, stage: `${title}: ${name}`, keepsModel: config === study }),
  );
}
