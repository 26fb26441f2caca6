// Results as plain records: an object for each line of their CSV files.

import type { Curves } from '../../backtest/types.ts';
import { formatTimes } from '../../core/time.ts';
import type { Rows } from '../../dataset/rows.ts';
import type { RangeForecasts } from '../../forecast/range/forecast-ranges.ts';
import { type Range, rangeAt } from '../../forecast/range/predict.ts';
import { SIGNAL_NAMES } from '../../forecast/signals.ts';
import type { ClassLabel } from '../../metrics/classes.ts';
import type { FeatureTable } from '../../study/feature-table.ts';
import type { StudyResult } from '../../study/run-study.ts';
import type { CrossValidation, FoldResult } from '../../validation/cross-validate.ts';
import type { ValidationScores } from '../../validation/scores.ts';

export interface StockDate {
  readonly date: string;
  readonly symbol: string;
}

export interface PredictionRecord extends StockDate, Range {
  readonly pSell: number;
  readonly pHold: number;
  readonly pBuy: number;
  readonly score: number;
  readonly signal: 'sell' | 'hold' | 'buy';
  /** Of a regression. */
  readonly expectedReturn?: number;
}

export type EquityRecord = { readonly date: string } & {
  readonly [Name in keyof Omit<Curves, 'time' | 'largestWeights' | 'sectorWeights'>]: number;
};

/** With a value under each feature's name. */
export type FeatureRecord = StockDate & Readonly<Record<string, number>>;

/** With each class's probability under `p_` and its label. */
export interface TestedRecord<Label extends ClassLabel = ClassLabel> {
  readonly date: string | number;
  /** Position in `x`. */
  readonly row: number;
  readonly fold: number;
  readonly truth: Label;
  readonly predicted: Label | null;
  readonly [probability: `p_${string}`]: number;
}

export type FoldRecord = { readonly fold: number } & Omit<FoldResult, 'scores'> & ValidationScores;

function stockRecords<Fields>(
  { market, day, stock }: Pick<Rows, 'market' | 'day' | 'stock'>,
  fieldsOf: (row: number) => Fields,
): (StockDate & Fields)[] {
  const dates = formatTimes(market.calendar);
  return Array.from(day, (at, row) => ({
    date: dates[at],
    symbol: market.stocks[stock[row]].symbol,
    ...fieldsOf(row),
  }));
}

export function predictionRecords({ dataset, predictions }: StudyResult): PredictionRecord[] {
  const { day, stock, probabilities, expectedReturn, score, signal, ranges } = predictions;
  return stockRecords({ market: dataset.market, day, stock }, (row) => ({
    pSell: probabilities?.[3 * row] ?? NaN,
    pHold: probabilities?.[3 * row + 1] ?? NaN,
    pBuy: probabilities?.[3 * row + 2] ?? NaN,
    score: score[row],
    signal: SIGNAL_NAMES[signal[row] + 1],
    ...rangeAt(ranges, row),
    ...(expectedReturn && { expectedReturn: expectedReturn[row] }),
  }));
}

export const rangeRecords = (ranges: RangeForecasts) => stockRecords(ranges, (row) => rangeAt(ranges, row));

export function featureRecords(table: FeatureTable): FeatureRecord[] {
  const { names, values } = table;
  return stockRecords(table, (row) =>
    Object.fromEntries(names.map((name, column) => [name, values[row * names.length + column]])),
  );
}

export function equityRecords({ time, largestWeights, sectorWeights, ...curves }: Curves): EquityRecord[] {
  const columns = Object.entries(curves);
  return formatTimes(time).map(
    (date, i) => ({ date, ...Object.fromEntries(columns.map(([name, values]) => [name, values[i]])) }) as EquityRecord,
  );
}

export function testedRecords(result: CrossValidation): TestedRecord[] {
  const { dates, rows, fold, truth, predicted, classes, probabilities } = result;
  return dates.map((date, i) => ({
    date,
    row: rows[i],
    fold: fold[i],
    truth: truth[i],
    predicted: predicted[i],
    ...Object.fromEntries(classes.map((label, k) => [`p_${label}`, probabilities[i * classes.length + k]])),
  }));
}

export const foldRecords = ({ folds }: CrossValidation): FoldRecord[] =>
  folds.map(({ scores, ...sides }, fold) => ({ fold, ...sides, ...scores }));
