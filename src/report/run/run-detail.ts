import type { Backtest } from '../../backtest/backtest.ts';
import type { Curves, Trade, WeightCurves } from '../../backtest/types.ts';
import { whole } from '../../core/format.ts';
import { argMax, pick, range } from '../../core/numeric/arrays.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { formatTimes } from '../../core/time.ts';
import { drawdownsOf } from '../../metrics/returns.ts';
import type { StudyResult } from '../../study/run-study.ts';
import type { Document } from '../document.ts';
import type { ShownSummary } from '../run-words.ts';
import type { ShownTrade } from './chart-data.ts';

export type ShownWeights = readonly { readonly name: string; readonly weights: readonly number[] }[];

/** Means over spans of `bars`, each dated at its end. Drawn bar by bar, weights that come and go are a blur. */
interface MeanWeights {
  readonly bars: number;
  readonly dates: readonly string[];
  readonly stocks: ShownWeights;
  readonly sectors: ShownWeights;
}

/** The account through time, thinned to what a screen can show. */
export interface ShownCurves {
  readonly dates: readonly string[];
  readonly equity: readonly number[];
  readonly benchmark: readonly number[];
  readonly benchmarkAtExposure: readonly number[];
  readonly index?: readonly number[];
  readonly drawdown: readonly number[];
  readonly benchmarkDrawdown: readonly number[];
  /** Fractions of equity, negative for short. These three are absent from the first stored runs. */
  readonly long?: readonly number[];
  readonly short?: readonly number[];
  readonly weights?: MeanWeights;
}

/** What the pages of a run need beyond its summary. */
export interface RunDetail {
  readonly curves: ShownCurves;
  /** The latest of `tradeCount`. */
  readonly trades: readonly ShownTrade[];
  readonly tradeCount: number;
  /** What was thinned or left out. */
  readonly omissions: readonly string[];
}

export interface RunView<Shown = ShownSummary> extends RunDetail {
  readonly record: Shown & { readonly version: string; readonly createdAt: string; readonly pricesHash: string };
  /** The text of study.yaml. */
  readonly config: string;
}

/** What report.html carries. A run's `charted` stocks follow it, each compressed by itself. */
export type ReportContent =
  { readonly run: RunView; readonly charted: readonly string[] } | { readonly document: Document };

const MAX_CURVE_POINTS = 4000;
const MAX_WEIGHT_POINTS = 30;
const MAX_LISTED_TRADES = 5000;

const rounded = (value: number) => Number(value.toPrecision(7));
const roundedWeight = (weight: number) => Math.round(1e4 * weight) / 1e4 + 0;

export function shownTrade({
  quotedEntryPrice,
  quotedExitPrice,
  quotedShares,
  costs,
  bars,
  ...trade
}: Trade): ShownTrade {
  const { entryPrice, exitPrice, shares, pnl } = trade;
  const isQuoted = quotedEntryPrice === entryPrice && quotedExitPrice === exitPrice;
  const prices = {
    entryPrice,
    exitPrice,
    shares,
    ...(!isQuoted && { quotedEntryPrice, quotedExitPrice, quotedShares }),
  };
  const figures = Object.fromEntries(Object.entries(prices).map(([name, value]) => [name, rounded(value)]));
  return { ...trade, ...figures, pnl: Math.round(100 * pnl) / 100, return: Math.round(1e4 * trade.return) / 1e4 };
}

/** The ends, and in each chunk of bars the lowest point of each curve, so that thinning never hides a fall. */
export function thinnedPositions(curves: readonly Float64Array[], most: number): number[] {
  const { length } = curves[0];
  const chunk = length <= most ? 1 : Math.ceil((curves.length * length) / most);
  const kept = new Set([0, length - 1]);
  for (const values of curves) {
    for (let start = 0; start < length; start += chunk)
      kept.add(start + argMax(values.subarray(start, start + chunk).map((value) => -value)));
  }
  return [...kept].sort((a, b) => a - b);
}

function meanWeights({ time, largestWeights, sectorWeights }: Curves): MeanWeights {
  const bars = Math.ceil(time.length / MAX_WEIGHT_POINTS);
  const ends = range(1, Math.ceil(time.length / bars) + 1).map((span) => Math.min(span * bars, time.length));
  const meansOf = (curves: WeightCurves) =>
    curves.map(({ name, weights }) => ({
      name,
      weights: Array.from(ends, (end, span) => roundedWeight(mean(weights.subarray(span * bars, end)))),
    }));
  const dates = formatTimes(Float64Array.from(ends, (end) => time[end - 1]));
  return { bars, dates, stocks: meansOf(largestWeights), sectors: meansOf(sectorWeights) };
}

function shownCurves(curves: Curves, cash: number): ShownCurves {
  const { time, equity, benchmark, benchmarkAtExposure, index, drawdown, exposure, grossExposure } = curves;
  const benchmarkDrawdown = drawdownsOf(benchmark, cash);
  const kept = thinnedPositions([drawdown, benchmarkDrawdown], MAX_CURVE_POINTS);
  const thin = (values: Float64Array) => kept.map((i) => rounded(values[i]));
  return {
    dates: formatTimes(pick(time, kept)),
    equity: thin(equity),
    benchmark: thin(benchmark),
    benchmarkAtExposure: thin(benchmarkAtExposure),
    index: index && thin(index),
    drawdown: thin(drawdown),
    benchmarkDrawdown: thin(benchmarkDrawdown),
    long: kept.map((i) => roundedWeight((exposure[i] + grossExposure[i]) / 2)),
    short: kept.map((i) => roundedWeight((exposure[i] - grossExposure[i]) / 2)),
    weights: meanWeights(curves),
  };
}

export const runDetail = ({ backtest, study }: Pick<StudyResult, 'backtest' | 'study'>): RunDetail =>
  backtestDetail(backtest, study.trading.cash);

export function backtestDetail(backtest: Backtest, cash: number): RunDetail {
  const curves = shownCurves(backtest.curves, cash);
  const [shown, all] = [curves.dates.length, backtest.curves.time.length];
  return {
    curves,
    trades: backtest.trades.slice(-MAX_LISTED_TRADES).map(shownTrade),
    tradeCount: backtest.trades.length,
    omissions:
      shown < all
        ? [
            `The equity and drawdown charts show ${whole(shown)} of ${whole(all)} closes, the lowest among them. All are in equity.csv.`,
          ]
        : [],
  };
}
