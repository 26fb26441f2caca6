import type { Feature } from './feature.ts';
import { eigenScores, eigenVotes } from './rules/eigen-features.ts';
import { oscillatorHistory, oscillators } from './rules/oscillators.ts';
import { binaryInputs, gauges, priceSigns } from './rules/signs.ts';

export const ruleFeatureSets: Readonly<Record<string, readonly Feature[]>> = {
  'ohlc-signs': priceSigns,
  'cart-binary': binaryInputs,
  'cart-numeric': gauges,
  oscillators,
  'oscillator-history': oscillatorHistory,
  'eigen-votes-1': eigenVotes(1),
  'eigen-votes-2': eigenVotes(2),
  'eigen-scores': eigenScores,
};
