// How the rule-based recipes show their calls of up or down.

import type { Block, Section } from '../../report/document.ts';
import { tradeSignals } from '../../study/run-study.ts';
import { eachWay, type Pair, TRADABLE } from '../both-ways.ts';
import type { RecipeFigure } from '../recipe.ts';
import { tradingBlocks } from '../trading.ts';
import { accuracyOf, classScoresOf, upShareOf, type Variant } from '../variant.ts';

export const DIRECTIONS = ['down', 'up'];

/** Of the test's own outcomes, so that no constant call can beat it. */
function majorityAccuracyOf(variant: Variant): number {
  const risen = upShareOf(variant);
  return Math.max(risen, 1 - risen);
}

export function accuracyFigure(name: string, { published, tradable }: Pair<Variant>, printed?: number): RecipeFigure {
  return {
    name,
    printed: printed ?? null,
    asPublished: accuracyOf(published),
    asTradable: accuracyOf(tradable),
    baseline: majorityAccuracyOf(tradable),
    baselineName: 'always the commoner outcome',
  };
}

export function confusionBlocks(variants: Pair<Variant>, classes = DIRECTIONS): Block[] {
  return eachWay(variants, (variant, title) => ({
    kind: 'confusion',
    title,
    half: true,
    classes,
    counts: classScoresOf(variant).confusion,
  }));
}

export function tradingSection({ dataset, study, predictions }: Variant): Section {
  return {
    title: 'Trading the calls',
    text: 'The source reports no trading. Here a buy opens a position at the next open and a sell closes it, with costs.',
    blocks: tradingBlocks([[TRADABLE, tradeSignals(dataset.market, study, predictions)]]),
  };
}
