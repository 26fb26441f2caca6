// How the rule-based recipes test and show their predictions of up or down.

import type { LearnerSpec } from '../../learn/definition.ts';
import type { Market } from '../../market/market.ts';
import type { ClassScores } from '../../metrics/class-scores.ts';
import type { Block, Section } from '../../report/document.ts';
import { tradeSignals } from '../../study/run-study.ts';
import type { StudyConfig } from '../../study/schema.ts';
import type { RecipeContext, RecipeFigure } from '../recipe.ts';
import { bothWays, eachWay, measureBoth, type Pair, TRADABLE } from './both-ways.ts';
import { tradingBlocks } from './trading.ts';
import { accuracyOf, classScoresOf, runVariant, upShareOf, type Variant } from './variant.ts';

/** Indicators warm up, the first fit takes 200 outcomes, and some months must be left to test. */
export const MIN_BARS = 400;

export const TEN_FOLDS = { kind: 'k-fold', folds: 10, shuffle: true } as const;
export const TWO_THIRDS = { kind: 'shuffled', testShare: 0.34 } as const;
export const SHUFFLING_LEAK = 'rows are dealt into training and test at random, so models learn from later years.';
export const FEWER_YEARS = 'The tradable test leaves out the first months, which it can only learn from.';

/** A study that trades its learner's own predictions of the move over `horizon` bars. */
export function ruleStudy(
  features: string,
  horizon: number,
  learner: LearnerSpec,
  kind: 'direction' | 'return' = 'direction',
) {
  return { features: [features], label: { kind, horizon }, learner, signal: { rule: 'call' } } satisfies StudyConfig;
}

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

export const DIRECTIONS = ['down', 'up'];

/** The baseline is the test's own majority class, so that no constant prediction can beat it. */
export function accuracyFigure(name: string, fits: Pair<Variant>, printed: number | null = null): RecipeFigure {
  const risen = upShareOf(fits.tradable);
  const baseline = Math.max(risen, 1 - risen);
  return { name, printed, ...measureBoth(fits, accuracyOf), baseline, baselineName: 'always the commoner outcome' };
}

export function confusionBlocks(variants: Pair<Variant>, classes = DIRECTIONS): Block[] {
  return eachWay(variants, (variant, title) => confusionBlock(classScoresOf(variant), title, classes));
}

export function confusionBlock({ confusion }: ClassScores, title: string, classes: readonly string[]): Block {
  return { kind: 'confusion', title, half: true, classes, counts: confusion };
}

export function tradingSection({ dataset, study, predictions }: Variant): Section {
  return {
    title: 'Trading the calls',
    text: 'The source reports no trading. Here a buy opens a position at the next open and a sell closes it, with costs.',
    blocks: tradingBlocks([[TRADABLE, tradeSignals(dataset.market, study, predictions)]]),
  };
}
