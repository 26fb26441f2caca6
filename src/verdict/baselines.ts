// Simple rivals that a forecast should beat before anyone trusts it.

import { series } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { pastReturnAt } from '../dataset/moves.ts';
import type { Predictions } from '../forecast/predictions.ts';
import type { Interval } from '../metrics/bootstrap.ts';
import { dailyLogLosses, dailyRankIc, lossRemoved, meanInterval } from '../metrics/skill.ts';
import { type Blocks, joinedColumns, targetUnder } from './outcomes.ts';

/** Each band of volatility is about 13% wide. */
const BANDS_PER_LOG = 8;
const BAND_COUNT = 100;
/** A band's class shares start from the overall ones, weighted as this many rows. */
const BORROWED_ROWS = 100;

const bandOf = (volatility: number) =>
  Math.min(BAND_COUNT - 1, Math.max(0, Math.round(-BANDS_PER_LOG * Math.log(volatility)) || 0));

/** The log-loss skill of knowing only volatility: each fold's class shares among training rows that were as volatile. */
export function volatilityOnlySkill(dataset: Dataset, predictions: Predictions, blocks: Blocks): number {
  const { classCount, target } = dataset;
  if (classCount === 0) return NaN;
  const bands = new Uint8Array(target.length).map((_, row) => bandOf(dataset.volatility[row]));
  const shares = predictions.folds.map(({ fold, prior, thresholds }) => {
    const counts = Array.from({ length: BAND_COUNT }, () => prior.map((share) => share * BORROWED_ROWS));
    const train = fold.train();
    for (let i = 0; i < train.length; i++) counts[bands[train[i]]][targetUnder(dataset, thresholds, train[i])]++;
    return counts.map((band) => band.map((count) => count / sum(band)));
  });
  const losses = joinedColumns(blocks, ({ row, day, fold, target, priors }) => {
    const outputs = new Float64Array(row.length * classCount);
    for (let i = 0; i < row.length; i++) {
      const ofBand = shares[fold[i]][bands[row[i]]];
      for (let k = 0; k < classCount; k++) outputs[i * classCount + k] = ofBand[k];
    }
    return dailyLogLosses({ day, fold, target, priors, classCount, outputs });
  });
  return lossRemoved(losses.map(sum));
}

/** The tradable rank IC of `sign` times the return from `from` bars ago to `to`. A stock too new for that stood still. */
function pastReturnRankIc(dataset: Dataset, blocks: Blocks, sign: number, from: number, to: number): Interval {
  const { market, stock, bar } = dataset;
  const [daily] = joinedColumns(blocks, ({ row, day, tradableReturn }) => {
    const score = series(
      row.length,
      (i) => sign * pastReturnAt(market.stocks[stock[row[i]]], bar[row[i]], from, to) || 0,
    );
    return [dailyRankIc({ day, score }, tradableReturn)];
  });
  return meanInterval(daily, dataset);
}

/** Favours the stocks that rose most from 250 bars ago to 20 bars ago. */
export const momentumRankIc = (dataset: Dataset, blocks: Blocks) => pastReturnRankIc(dataset, blocks, 1, 250, 20);

/** Favours the stocks that fell most over the last 5 bars. */
export const reversalRankIc = (dataset: Dataset, blocks: Blocks) => pastReturnRankIc(dataset, blocks, -1, 5, 0);
