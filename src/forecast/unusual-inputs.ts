// Inputs far outside those that a model was trained on. Trees go flat out there, and linear models run on unchecked.

import { type Notice, notice } from '../core/notice.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import { atMost } from '../core/numeric/random.ts';
import { quantiles } from '../core/numeric/statistics.ts';
import { someOf } from '../core/words.ts';
import type { Feature } from '../dataset/features/feature.ts';
import type { Stock } from '../market/market.ts';
import type { Reason } from './reasons.ts';

/** Only a sample is searched, so that a rare bad value seldom sets a bound for all. */
const MAX_ROWS = 20_000;
const MIN_MARGIN = 0.05;
const MARGIN_SCALE = 18;

/** For each feature, the values past which it counts as unusual. */
export interface InputBounds {
  readonly low: Float64Array;
  readonly high: Float64Array;
}

export type UnusualInput = Omit<Reason, 'effect'>;

export const boundsSample = (train: Int32Array) => atMost(MAX_ROWS, train, 1);

/**
 * The extremes of training, widened by max(0.05, 18 / √rows) of the span from its 1st to its 99th percentile. A short
 * history sets new records all the time, so it gets a wider margin.
 */
export function inputBounds(x: Matrix, train: Int32Array): InputBounds {
  const sample = Matrix.pickRows(x, boundsSample(train));
  const margin = Math.max(MIN_MARGIN, MARGIN_SCALE / Math.sqrt(train.length));
  const [low, high] = [new Float64Array(x.columnCount), new Float64Array(x.columnCount)];
  for (let column = 0; column < x.columnCount; column++) {
    const [min, p1, p99, max] = quantiles(Matrix.column(sample, column), [0, 0.01, 0.99, 1]);
    low[column] = min - margin * (p99 - p1);
    high[column] = max + margin * (p99 - p1);
  }
  return { low, high };
}

/** One row's inputs that are out of bounds, the furthest first. */
export function unusualInputs(
  bounds: InputBounds,
  features: readonly Feature[],
  x: Matrix,
  row: number,
): UnusualInput[] {
  return features
    .map(({ name, title = name }, column) => {
      const [value, low, high] = [x.values[Matrix.rowStart(x, row) + column], bounds.low[column], bounds.high[column]];
      const excess = Math.max(low - value, value - high) / (high - low);
      return { feature: name, text: `${title}: ${value > high ? 'high' : 'low'}`, value, excess };
    })
    .filter(({ excess }) => excess > 0)
    .sort((a, b) => b.excess - a.excess)
    .map(({ excess, ...input }) => input);
}

/** Cleaning hides a slip of units from the features, but no model is trained on a move that it set aside. */
export function doubtedClose({ suspect, tradable, quotedClose }: Stock, bar: number): UnusualInput[] {
  const isSetAside = suspect[bar] && !tradable[bar] && quotedClose[bar] !== quotedClose[bar - 1];
  return isSetAside ? [{ feature: 'close', text: 'last close: doubted', value: quotedClose[bar] }] : [];
}

export const unusualInWords = ([furthest, ...others]: readonly UnusualInput[]) =>
  furthest.text + (others.length > 0 ? `, and ${others.length} more` : '');

interface Checked {
  readonly symbol: string;
  readonly unusualInputs?: readonly UnusualInput[];
}

/** One notice for all the stocks, since a crash takes most of them out of bounds at once. */
export function unusualInputNotices(signals: readonly Checked[]): Notice[] {
  const stocks = signals.flatMap(({ symbol, unusualInputs: inputs = [] }) =>
    inputs.length > 0 ? `${symbol} (${unusualInWords(inputs)})` : [],
  );
  if (stocks.length === 0) return [];
  const message =
    `The latest inputs lie outside what the model was trained on for ${someOf(stocks)}. ` +
    'The test says little about such forecasts. Check the latest data for a wrong unit or a bad value; if it is right, trust them less.';
  return [notice('unusual-inputs', 'medium', message)];
}
