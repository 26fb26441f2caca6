import { InputError } from '../../core/input-error.ts';
import { messagesOf, type Notice, notice } from '../../core/notice.ts';
import { suggest } from '../../core/words.ts';
import { COLUMN_WORDS, extraColumnsOf } from '../../formula/columns.ts';
import type { Market, OptionalColumn } from '../../market/market.ts';
import { alpha158 } from './alpha158.ts';
import { defaultFeatures } from './default-features.ts';
import { extraFeatures } from './extra-features.ts';
import type { Feature } from './feature.ts';
import { checkFormulaNames, formulaFeature, isFormula } from './formula-features.ts';
import { ownLags, peerLags, seriesReturns } from './lag-features.ts';
import { levelFeatures } from './level-features.ts';
import { paper15, paper24, rebased } from './paper-features.ts';
import { eigenScores, eigenVotes } from './rules/eigen-features.ts';
import { oscillatorHistory, oscillators } from './rules/oscillators.ts';
import { binaryInputs, gauges, priceSigns } from './rules/signs.ts';

const MAX_FEATURES = 2000;

const fixedSets: Readonly<Record<string, readonly Feature[]>> = {
  'paper-15': paper15,
  'paper-24': paper24,
  'paper-15-rebased': paper15.map(rebased),
  'paper-24-rebased': paper24.map(rebased),
  alpha158,
  'nvidia-14': levelFeatures,
  'own-lags': ownLags,
  'ohlc-signs': priceSigns,
  'cart-binary': binaryInputs,
  'cart-numeric': gauges,
  oscillators,
  'oscillator-history': oscillatorHistory,
  'eigen-votes-1': eigenVotes(1),
  'eigen-votes-2': eigenVotes(2),
  'eigen-scores': eigenScores,
};

const builtInNames = new Set([defaultFeatures, ...Object.values(fixedSets)].flat().map(({ name }) => name));
const isTaken = (name: string) => builtInNames.has(name) || Object.hasOwn(featureSets, name);

/** A model knows its features by name, so a user's column such as `beta` or `rsi` must not share one of ours. */
const extrasOf = (market: Market) =>
  extraFeatures(market).map((feature) =>
    isTaken(feature.name) ? { ...feature, name: `my_${feature.name}` } : feature,
  );

/** A set may depend on the market, such as one feature for each of the user's columns. */
const featureSets: Readonly<Record<string, (market: Market) => readonly Feature[]>> = {
  default: (market) => [...defaultFeatures, ...extrasOf(market)],
  extras: extrasOf,
  ...Object.fromEntries(Object.entries(fixedSets).map(([name, features]) => [name, () => features])),
  'peer-lags': peerLags,
  'series-returns': seriesReturns,
};

export const FEATURE_SET_NAMES = Object.keys(featureSets);

/** The features that the names stand for, each once. A name is a set's, a feature's, a custom one's or a formula. */
export function featuresNamed(names: readonly string[], market: Market, custom: readonly Feature[] = []): Feature[] {
  const sets = new Map(Object.entries(featureSets).map(([name, make]) => [name, make(market)]));
  const singles = new Map([...[...sets.values()].flat(), ...custom].map((feature) => [feature.name, [feature]]));
  const features = names.flatMap((name) => {
    const found = singles.get(name) ?? sets.get(name);
    if (found) return found;
    if (isFormula(name, extraColumnsOf(market))) return formulaFeature(name, extraColumnsOf(market));
    const near = suggest(name, [...sets.keys(), ...singles.keys()]);
    const cure = near.startsWith('Did')
      ? near
      : `The sets are ${FEATURE_SET_NAMES.join(', ')}; your own come from \`plugins\`.`;
    throw new InputError(`No feature or feature set is called "${name}". ${cure}`);
  });
  checkFormulaNames(features);
  const distinct = [...new Map(features.map((feature) => [feature.name, feature])).values()];
  if (distinct.length > MAX_FEATURES)
    throw new InputError(`${distinct.length} features is past the limit of ${MAX_FEATURES}. Choose fewer.`);
  return distinct;
}

/** Leaves out the features that need a column which no stock has, and says so. */
export function featuresAllowedBy(
  market: Market,
  wanted: readonly Feature[],
): { features: Feature[]; notices: Notice[] } {
  const columns = Object.keys(COLUMN_WORDS) as OptionalColumn[];
  const absent = columns.filter((column) => !market.stocks.some(({ has }) => has[column]));
  const features = wanted.filter(({ needs = [] }) => !needs.some((column) => absent.includes(column)));
  const notices = absent.flatMap((column) => {
    const names = wanted.filter(({ needs }) => needs?.includes(column)).map(({ name }) => name);
    return names.length > 0
      ? notice(
          'features-left-out',
          'low',
          `The prices have no ${COLUMN_WORDS[column]}, so these features are left out: ${names.join(', ')}.`,
        )
      : [];
  });
  if (features.length === 0)
    throw new InputError(
      [...messagesOf(notices), 'No feature is left to learn from. Choose others, such as "default".'].join(' '),
    );
  return { features, notices };
}
