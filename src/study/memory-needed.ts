import { sum } from '../core/numeric/statistics.ts';
import { FEATURE_SET_NAMES, featuresNamed } from '../dataset/features/feature-sets.ts';
import { DEFAULT_TRAINING_ROWS } from '../forecast/default-learners.ts';
import { modelBytes } from '../learn/engine.ts';
import type { Market } from '../market/market.ts';
import type { Study } from './schema.ts';

/** Prices, labels, predictions, ranges and scores, as measured on large simulated markets. */
const BYTES_PER_BAR = { whole: 290, inBlocks: 210 };
const BYTES_PER_FEATURE = 4;
/** Blocks take longer, so they are used only where they save more than this. */
const MIN_SAVED_BYTES = 2 ** 29;
/** In blocks, every fold's model is held at once. A walk through 20 years has about this many folds. */
const USUAL_FOLDS = 35;

function sizesOf(market: Market, { features, learner, maxTrainingRows }: Study) {
  const bars = sum(market.stocks.map(({ time }) => time.length));
  const featureCount = sum(
    features.map((name) => (FEATURE_SET_NAMES.includes(name) ? featuresNamed([name], market).length : 1)),
  );
  const trainRows = Math.min(bars, maxTrainingRows ?? (learner ? Infinity : DEFAULT_TRAINING_ROWS));
  // Samples of k rows from a history that grows to n share most of them: all together hold k × (1 + ln(n / k)).
  const sampledRows = trainRows * (1 + Math.log(bars / trainRows));
  return {
    bars,
    sampledRows,
    rowBytes: BYTES_PER_FEATURE * featureCount,
    model: learner ? modelBytes(learner, trainRows) : 0,
  };
}

/** Whether a run should forecast a block of stocks at a time, and hold only the features that it learns from. */
export function runsInBlocks(market: Market, study: Study): boolean {
  const { bars, sampledRows, rowBytes, model } = sizesOf(market, study);
  const saved = (bars - sampledRows) * rowBytes + bars * (BYTES_PER_BAR.whole - BYTES_PER_BAR.inBlocks);
  return sampledRows < bars / 2 && !study.perStock && saved - USUAL_FOLDS * model > MIN_SAVED_BYTES;
}

/** A rough figure for the memory that a study's rows take, and that of the forests which its threads grow at once. */
export function bytesNeeded(market: Market, study: Study, threads: number, inBlocks: boolean) {
  const { bars, sampledRows, rowBytes, model } = sizesOf(market, study);
  if (inBlocks) return { rows: bars * BYTES_PER_BAR.inBlocks + sampledRows * rowBytes, trees: USUAL_FOLDS * model };
  // Earlier folds are smaller, and one that runs alone has all the threads.
  const atOnce = study.validation.kind === 'walk-forward' ? 1 + (Math.min(threads, 10) - 1) / 2 : 1;
  return { rows: bars * (BYTES_PER_BAR.whole + rowBytes), trees: model * atOnce };
}
