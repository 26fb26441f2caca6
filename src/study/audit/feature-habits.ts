// Ways in which a feature can mislead without reading a later bar.

import { countBelow, pick, positionsWhere } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { rankCorrelation, sortedPresent, standardDeviation } from '../../core/numeric/statistics.ts';
import { someOf } from '../../core/words.ts';
import { type Dataset, observe } from '../../dataset/dataset.ts';
import { warmUpOf } from '../../dataset/features/feature-matrix.ts';
import { logReturns } from '../../dataset/moves.ts';
import { byRow } from '../../dataset/rows.ts';
import { atTwiceThePrice, betweenDays } from './altered-markets.ts';

export const HISTORY_LENGTHS = [100, 250, 500, 1500];
const DAYS_RESCALED = 100;
const ROWS_SAMPLED = 20_000;
/** Honest features reach a few hundredths. */
const PLAUSIBLE_CORRELATION = 0.15;

export interface HistoryDependence {
  readonly feature: string;
  /** For each of HISTORY_LENGTHS: how far the latest values move, at most, in standard deviations of the feature. NaN where that is all the history; Infinity where they go missing. */
  readonly shifts: number[];
}

/** Loads only the latest bars, and compares each feature's last values with those from the whole history. */
export function historyDependence(dataset: Dataset): HistoryDependence[] {
  const { market, features, x } = dataset;
  const days = market.calendar.length;
  const latest = Matrix.sliceRows(x, countBelow(dataset.day, days - 1), x.rowCount);
  const shortened = HISTORY_LENGTHS.map((length) =>
    length < days ? observe(betweenDays(market, days - length, days), features, length - 1).x : undefined,
  );
  const recent = Matrix.sliceRows(x, Math.max(0, x.rowCount - ROWS_SAMPLED), x.rowCount);
  return features.map(({ name }, column) => {
    const whole = Matrix.column(latest, column);
    const spread = standardDeviation(sortedPresent(Matrix.column(recent, column)));
    const shiftOf = (value: number, row: number) =>
      Object.is(value, whole[row]) ? 0 : Math.abs(value - whole[row]) / spread || Infinity;
    const shifts = shortened.map((short) => {
      if (!short) return NaN;
      return short.rowCount === whole.length
        ? Math.max(0, ...Array.from(Matrix.column(short, column), shiftOf))
        : Infinity;
    });
    return { feature: name, shifts };
  });
}

/** The features that change when a later split rewrites the past. */
export function priceLevels({ market, features }: Dataset): string[] {
  const days = market.calendar.length;
  const recent = betweenDays(market, Math.max(0, days - DAYS_RESCALED - warmUpOf(features)), days);
  const [plain, doubled] = [recent, atTwiceThePrice(recent)].map(
    (one) => observe(one, features, one.calendar.length - 5).x,
  );
  return features.flatMap(({ name }, column) => {
    const other = Matrix.column(doubled, column);
    return Matrix.column(plain, column).some(
      (value, row) => Math.abs(value - other[row]) > 1e-3 * Math.abs(value) + 1e-6,
    )
      ? name
      : [];
  });
}

export const priceLevelWords = (names: readonly string[]) =>
  `These features depend on the level of prices: ${someOf(names)}. Vendors rewrite past levels after each split and dividend, so they hold a trace of later events, and they do not carry over to other stocks.`;

export interface Foresight {
  readonly feature: string;
  /** Of the feature, or its change since the last bar, with the next bar's return. */
  readonly correlation: number;
}

/**
 * Features that foretell the next bar too well to be true. Replacing the future cannot expose one that brings its own
 * data, such as a file of closes from an exchange that closes later; this can.
 */
export function implausibleForesight(dataset: Dataset): Foresight[] {
  const { x, features, rowOfBar, stock, bar } = dataset;
  const step = Math.ceil(x.rowCount / ROWS_SAMPLED);
  const neighbour = (row: number, offset: number) => rowOfBar[stock[row]][bar[row] + offset] ?? -1;
  const rows = positionsWhere(
    x.rowCount,
    (row) => row % step === 0 && neighbour(row, -1) >= 0 && neighbour(row, 1) >= 0,
  );
  const returns = byRow(dataset, logReturns);
  const next = pick(
    returns,
    rows.map((row) => neighbour(row, 1)),
  );
  const correlationWith = (values: ArrayLike<number>) => {
    const present = positionsWhere(rows.length, (i) => !Number.isNaN(values[i]));
    const found = rankCorrelation(pick(new Float64Array(values), present), pick(next, present));
    return Math.abs(found) > 5 / Math.sqrt(present.length) ? found : 0;
  };
  // Prices that bounce between bid and ask make the last return itself a fair guide to the next.
  const limit = PLAUSIBLE_CORRELATION + Math.abs(correlationWith(pick(returns, rows)));
  const [now, before] = [rows, rows.map((row) => neighbour(row, -1))].map((some) => Matrix.pickRows(x, some));
  return features.flatMap(({ name }, column) => {
    const [values, earlier] = [now, before].map((side) => Matrix.column(side, column));
    const correlation = [values, values.map((value, i) => value - earlier[i])]
      .map(correlationWith)
      .find((found) => Math.abs(found) > limit);
    return correlation === undefined ? [] : { feature: name, correlation };
  });
}
