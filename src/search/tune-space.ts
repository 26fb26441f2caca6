import { InputError } from '../core/input-error.ts';
import { suggest } from '../core/words.ts';
import { entryOf } from '../dataset/features/feature-entries.ts';
import { featuresNamed } from '../dataset/features/feature-sets.ts';
import { defaultSpace } from '../learn/engine.ts';
import { type Space, spaceSchema } from '../learn/tuning/space.ts';
import type { Market } from '../market/market.ts';
import type { Plugins } from '../study/plugins.ts';
import type { PreparedStudy } from '../study/prepare.ts';
import type { Objective } from './objectives.ts';

/** The rest of a study sets the test, which must be the same for every trial. */
const TUNABLE = ['learner', 'scorer', 'rangeWeight', 'label', 'features', 'signal', 'trading', 'customStrategy'];

export function checkPaths(space: Space): void {
  for (const path of Object.keys(space)) {
    const [section] = path.split('.');
    if (!TUNABLE.includes(section)) throw new InputError(`"${path}" cannot be tuned. ${suggest(section, TUNABLE)}`);
  }
}

/** The options that bear on an objective: those of the learner or, for trading, of whatever makes the signals. */
export function usualStudySpace({ learner, scorer, signal }: PreparedStudy['study'], objective: Objective): Space {
  const usesSignals = objective === 'sharpe' || objective === 'direction';
  return spaceSchema.parse({
    ...(usesSignals && scorer ? defaultSpace(scorer, 'scorer.') : defaultSpace(learner, 'learner.')),
    ...(objective === 'sharpe' && signal.rule === 'edge' && { 'signal.share': { from: 0.05, to: 0.8 } }),
  });
}

/** Every feature or set that a space may ask for, to be worked out once. */
export function featuresIn({ features }: Space = {}): string[] {
  if (Array.isArray(features)) return features.flat().map(String);
  return features && 'someOf' in features ? features.someOf : [];
}

/** A mask over these features and sets, with a gene for each feature. */
export function featureMask(names: readonly string[], market: Market, plugins: Plugins = {}): Space {
  return { features: { someOf: featuresNamed(names, market, plugins.features).map(entryOf) } };
}
