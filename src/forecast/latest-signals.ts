import { quantiles } from '../core/numeric/statistics.ts';
import { formatTime, isIntraday } from '../core/time.ts';
import type { ObservedRows } from '../dataset/dataset.ts';
import type { Feature } from '../dataset/features/feature.ts';
import { type Thresholds, thresholdsOf } from '../dataset/labels.ts';
import { MIN_CROSS_SECTION } from '../dataset/market-index.ts';
import type { Rows } from '../dataset/rows.ts';
import type { Engine } from '../learn/definition.ts';
import { futureBars } from '../market/future-bars.ts';
import type { Market, Stock } from '../market/market.ts';
import { type Forecaster, forecast, signalsOf, tradingColumns, withRanges } from './forecaster.ts';
import { pickObservations } from './observations.ts';
import { rangeInputs, sharedRangeInputs } from './range/inputs.ts';
import { predictRange, type Range, type RangeScales, rangeAt, scalesOf } from './range/predict.ts';
import { type Reason, reasonsFor } from './reasons.ts';
import type { SavedModel } from './saved-model.ts';
import { SIGNAL_NAMES, type SignalName } from './signals.ts';
import { doubtedClose, type UnusualInput, unusualInputs } from './unusual-inputs.ts';

const MAX_DAYS_BEHIND = 5;
const RECENT_DAYS = 60;

/**
 * A stock whose last bar is before this day has stopped trading, and gets no signal. It counts back from where most of
 * the recent stocks end, so that one file saved a few weeks after the rest does not retire them all.
 */
export function firstCurrentDay({ stocks, calendar }: Market): number {
  const ends = stocks.map(({ day }) => day[day.length - 1]).filter((end) => end >= calendar.length - RECENT_DAYS);
  return Math.floor(quantiles(ends, [0.5])[0]) - MAX_DAYS_BEHIND;
}

/** A move's forecast carries the thresholds of its classes. The range is NaN from a model that has none. */
export interface LatestSignal extends Partial<Thresholds>, Range {
  /** The bar that it is based on. It is for acting on at the next. */
  readonly date: string;
  readonly symbol: string;
  readonly signal: SignalName;
  /** NaN for a regression, which gives `expectedReturn` instead. */
  readonly pSell: number;
  readonly pHold: number;
  readonly pBuy: number;
  readonly expectedReturn?: number;
  readonly score: number;
  /** As quoted. */
  readonly close: number;
  /** `q05` and `q95` as quoted prices, and the date or time at which the horizon ends. Absent without a range. */
  readonly rangeLow?: number;
  readonly rangeHigh?: number;
  readonly rangeEnd?: string;
  readonly reasons: readonly Reason[];
  /** Those far outside what the model was trained on, the furthest first. Absent if the model has no bounds. */
  readonly unusualInputs?: readonly UnusualInput[];
}

/** The row of each stock's last bar, for the stocks that are still trading. */
export function latestRows({ market, rowOfBar, day }: Rows): Int32Array {
  const firstDay = firstCurrentDay(market);
  const isCurrent = (row: number) => row >= 0 && day[row] >= firstDay;
  return Int32Array.from(rowOfBar, (rows) => rows[rows.length - 1] ?? -1).filter(isCurrent);
}

/** The features under titles that are true today: with too few stocks, nothing is netted out. */
export function titledFeatures({ universe }: SavedModel, observed: ObservedRows): readonly Feature[] {
  const { features, market, stock } = observed;
  const members = new Set(universe);
  const peers = latestRows(observed).filter((row) => members.has(market.stocks[stock[row]].symbol));
  if (peers.length >= MIN_CROSS_SECTION) return features;
  return features.map((feature) => ({ ...feature, title: feature.titleAlone ?? feature.title }));
}

/** A bar's quoted close and its range, as returns and, if there is one, as prices. */
export function closeAndRange(stock: Stock, bar: number, range: Range, horizon: number, withClock: boolean) {
  const close = stock.quotedClose[bar];
  if (Number.isNaN(range.q05)) return { ...range, close };
  return {
    ...range,
    close,
    rangeLow: close * (1 + range.q05),
    rangeHigh: close * (1 + range.q95),
    rangeEnd: formatTime(futureBars(stock, bar, horizon)[horizon - 1], withClock),
  };
}

export function scalesAt(
  { range, horizon }: Pick<Forecaster, 'range' | 'horizon'>,
  { market, universe, stock, bar }: ObservedRows,
  rows: Int32Array,
): RangeScales | undefined {
  if (!range || rows.length === 0) return undefined;
  const inputs = universe ? rangeInputs(market, Math.max(1, horizon), universe) : sharedRangeInputs(market, horizon);
  return scalesOf(range.model, inputs, { stock, bar, rows });
}

/** The signals of the given rows, best score first, by the same code that made the backtest's. */
export async function signalsAt(
  model: SavedModel,
  observed: ObservedRows,
  rows: Int32Array,
  engine: Engine,
  scales = scalesAt(model.forecaster, observed, rows),
): Promise<LatestSignal[]> {
  if (rows.length === 0) return [];
  const { forecaster } = model;
  const { stocks, calendar } = observed.market;
  const observations = pickObservations(observed, rows);
  const { stock, bar } = observed;
  const horizon = Math.max(1, forecaster.horizon);
  const made = withRanges(forecaster, await forecast(forecaster, observations, engine), scales);
  const ranges = forecaster.range && scales && predictRange(forecaster.range.model, scales);
  const signals = signalsOf(forecaster, made);
  const { probabilities, expectedReturn } = tradingColumns(made, forecaster.model.classCount);
  const features = titledFeatures(model, observed);
  const reasons = reasonsFor(model, features, observations.x, made.score, engine);
  const withClock = isIntraday(calendar);
  return Array.from(rows, (row, i) => {
    const [pSell, pHold, pBuy] = probabilities?.subarray(3 * i, 3 * i + 3) ?? [NaN, NaN, NaN];
    const { symbol } = stocks[stock[row]];
    return {
      date: formatTime(calendar[observed.day[row]], withClock),
      symbol,
      signal: SIGNAL_NAMES[signals[i] + 1],
      pSell,
      pHold,
      pBuy,
      ...thresholdsOf(forecaster.label),
      expectedReturn: expectedReturn?.[i],
      score: made.score[i],
      ...closeAndRange(stocks[stock[row]], bar[row], rangeAt(ranges, i), horizon, withClock),
      reasons: reasons[i],
      unusualInputs: model.bounds && [
        ...doubtedClose(stocks[stock[row]], bar[row]),
        ...unusualInputs(model.bounds, features, observations.x, i),
      ],
    };
  }).sort((a, b) => b.score - a.score);
}
