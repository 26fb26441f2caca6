import { InputError } from '../core/input-error.ts';
import { sharedArray } from '../core/numeric/arrays.ts';
import type { Matrix } from '../core/numeric/matrix.ts';
import type { Market, Stock } from '../market/market.ts';
import type { Feature } from './features/feature.ts';
import { featureMatrix, warmUpOf } from './features/feature-matrix.ts';
import type { Label } from './labels.ts';
import { forwardReturns, logReturns, tradableReturns, volatilityOf } from './moves.ts';
import { byRow, layRows, type Rows } from './rows.ts';

/** The day on which a label that is still open becomes known. */
export const NEVER = 2 ** 31 - 1;

/** All that a forecast is made from: known at each row's close. */
export interface Observations {
  readonly x: Matrix;
  /** Needed only to forecast a price. */
  readonly close?: Float64Array;
  /** The standard deviation of the stock's recent returns, per bar. */
  readonly volatility: Float64Array;
}

export interface ObservedRows extends Rows, Observations {
  readonly features: readonly Feature[];
  /** The stocks that stood for the market, where that is not all of them. */
  readonly universe?: Market;
}

/** Rows with what followed them. */
export interface OutcomeRows extends Rows {
  readonly horizon: number;
  /** The return over the horizon; NaN while it is open, or if it spans a doubted move. */
  readonly forwardReturn: Float64Array;
  /** The same from the first price that a trader could have got, or 0 if there was none. Direction is judged by it. */
  readonly tradableReturn: Float64Array;
  /** The first day on which the row may be learnt from. */
  readonly labelEnd: Int32Array;
}

export interface Targets {
  /** The label of each row; NaN for rows that are forecast but never learnt from or scored. */
  readonly target: Float64Array;
  /** 0 for regression. */
  readonly classCount: number;
}

export interface Dataset extends ObservedRows, OutcomeRows, Targets {}

export const closesOf = (rows: Rows) => byRow(rows, (stock) => stock.close);

/** All but the closes and the features, which are most of the memory. */
export function observeWithoutFeatures(market: Market, features: readonly Feature[], firstDay = 0) {
  const rows = layRows(market, warmUpOf(features), firstDay);
  return {
    ...rows,
    features,
    volatility: byRow(rows, (stock) => volatilityOf(logReturns(stock))),
  };
}

export function observe(market: Market, features: readonly Feature[], firstDay = 0): ObservedRows {
  const rows = observeWithoutFeatures(market, features, firstDay);
  return { ...rows, x: featureMatrix(rows, features), close: closesOf(rows) };
}

/** `{ ...dataset, x }`, without reading the dataset's own, which may be worked out only then. */
export function withFeatures(dataset: Dataset, x: Matrix): Dataset {
  const fields = { ...Object.getOwnPropertyDescriptors(dataset), x: { value: x, enumerable: true } };
  return Object.defineProperties({}, fields) as Dataset;
}

export function withOutcomes<Laid extends Rows>(rows: Laid, horizon: number): Laid & OutcomeRows {
  const labelEnd = sharedArray(Int32Array, rows.day.length);
  const tradableReturn = sharedArray(Float64Array, rows.day.length);
  rows.market.stocks.forEach((stock, index) => {
    const { returns, end } = tradableReturns(stock, horizon);
    const rowOf = rows.rowOfBar[index];
    for (let bar = 0; bar < rowOf.length; bar++) {
      if (rowOf[bar] < 0) continue;
      // One bar after the last price, since it can take the next bar to reveal a bad tick.
      const settled = (horizon > 0 ? end[bar] : bar) + 1;
      labelEnd[rowOf[bar]] = settled < rowOf.length ? stock.day[settled] : NEVER;
      tradableReturn[rowOf[bar]] = (horizon > 0 && returns[bar]) || 0;
    }
  });
  const forwardReturn = byRow(rows, (stock) => forwardReturns(stock, horizon));
  return { ...rows, horizon, labelEnd, forwardReturn, tradableReturn };
}

/** What the splitters need to know of the rows. */
export function timelineOf({ market, day, labelEnd, horizon, forwardReturn }: OutcomeRows) {
  const hasOutcome = (row: number) => !Number.isNaN(forwardReturn[row]);
  return { calendar: market.calendar, day, labelEnd, horizon, hasOutcome };
}

function labelValues({ name, classCount, compute }: Label, stock: Stock): Float64Array {
  const values = new Float64Array(compute(stock));
  const isWrong = (value: number) => classCount > 0 && (value < 0 || value >= classCount || value % 1 > 0);
  if (values.length !== stock.time.length || values.some(isWrong)) {
    const kind = classCount > 0 ? `a class from 0 to ${classCount - 1}` : 'a number';
    throw new InputError(`The label "${name}" must give ${kind}, or NaN, for each bar of ${stock.symbol}.`);
  }
  return values;
}

export function withTargets<Laid extends OutcomeRows>(rows: Laid, label: Label): Laid & Targets {
  const target = byRow(rows, (stock) => labelValues(label, stock));
  for (let row = 0; row < target.length; row++) {
    if (Number.isNaN(rows.forwardReturn[row]) || !Number.isFinite(target[row])) target[row] = NaN;
  }
  return { ...rows, target, classCount: label.classCount };
}
