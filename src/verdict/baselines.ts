// Simple rivals that a forecast should beat before anyone trusts it.

import { series } from '../core/numeric/arrays.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { pastReturns } from '../dataset/moves.ts';
import type { Predictions } from '../forecast/predictions.ts';
import type { Stock } from '../market/market.ts';
import type { Interval } from '../metrics/bootstrap.ts';
import { dailyRankIc, logLossSkill, meanInterval } from '../metrics/skill.ts';
import { type Outcomes, targetUnder } from './outcomes.ts';

/** Each band of volatility is about 13% wide. */
const BANDS_PER_LOG = 8;
const BAND_COUNT = 100;
/** A band's class shares start from the overall ones, weighted as this many rows. */
const BORROWED_ROWS = 100;

const bandOf = (volatility: number) =>
  Math.min(BAND_COUNT - 1, Math.max(0, Math.round(-BANDS_PER_LOG * Math.log(volatility)) || 0));

/** The log-loss skill of knowing only volatility: each fold's class shares among training rows that were as volatile. */
export function volatilityOnlySkill(dataset: Dataset, predictions: Predictions, outcomes: Outcomes): number {
  const { classCount, target } = dataset;
  if (classCount === 0) return NaN;
  const bands = new Uint8Array(target.length).map((_, row) => bandOf(dataset.volatility[row]));
  const shares = predictions.folds.map(({ fold, prior, thresholds }) => {
    const counts = Array.from({ length: BAND_COUNT }, () => prior.map((share) => share * BORROWED_ROWS));
    const train = fold.train();
    for (let i = 0; i < train.length; i++) counts[bands[train[i]]][targetUnder(dataset, thresholds, train[i])]++;
    return counts.map((band) => band.map((count) => count / sum(band)));
  });
  const outputs = new Float64Array(outcomes.outputs.length);
  outcomes.row.forEach((row, i) => {
    outputs.set(shares[outcomes.fold[i]][bands[row]], i * classCount);
  });
  return logLossSkill({ ...outcomes, outputs });
}

/** The rank IC from the first price that a trader could have got. */
export function rankIcInterval(outcomes: Outcomes): Interval {
  return meanInterval(dailyRankIc(outcomes, outcomes.tradableReturn), outcomes);
}

/** A stock too new to have the figure counts as having stood still. */
function rankIcOf(dataset: Dataset, outcomes: Outcomes, scoreOf: (stock: Stock) => Float64Array): Interval {
  const scores = dataset.market.stocks.map(scoreOf);
  const { row } = outcomes;
  const score = series(row.length, (i) => scores[dataset.stock[row[i]]][dataset.bar[row[i]]] || 0);
  return rankIcInterval({ ...outcomes, score });
}

/** Favours the stocks that rose most from 250 bars ago to 20 bars ago. */
export const momentumRankIc = (dataset: Dataset, outcomes: Outcomes) =>
  rankIcOf(dataset, outcomes, (stock) => pastReturns(stock, 250, 20));

/** Favours the stocks that fell most over the last 5 bars. */
export const reversalRankIc = (dataset: Dataset, outcomes: Outcomes) =>
  rankIcOf(dataset, outcomes, (stock) => pastReturns(stock, 5).map((move) => -move));
