import { sum } from '../core/numeric/statistics.ts';
import { FEATURE_SET_NAMES, featuresNamed } from '../dataset/features/feature-sets.ts';
import { modelBytes } from '../learn/engine.ts';
import type { Market } from '../market/market.ts';
import type { Study } from './schema.ts';

/** Prices, labels, predictions, ranges and scores, as measured on large simulated markets. */
const BYTES_PER_BAR = 390;
const BYTES_PER_FEATURE = 4;

/** A rough figure for the memory that a study's rows take, and that of the forests which its threads grow at once. */
export function bytesNeeded(market: Market, study: Study, threads: number): { rows: number; trees: number } {
  const bars = sum(market.stocks.map(({ time }) => time.length));
  const featureCount = sum(
    study.features.map((name) => (FEATURE_SET_NAMES.includes(name) ? featuresNamed([name], market).length : 1)),
  );
  const forests = study.learner ? modelBytes(study.learner, Math.min(bars, study.maxTrainingRows ?? Infinity)) : 0;
  // Earlier folds are smaller, and one that runs alone has all the threads.
  const atOnce = study.validation.kind === 'walk-forward' ? 1 + (Math.min(threads, 10) - 1) / 2 : 1;
  return { rows: bars * (BYTES_PER_BAR + BYTES_PER_FEATURE * featureCount), trees: forests * atOnce };
}
