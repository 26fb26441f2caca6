import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { quantiles, sum } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { MIN_VOLATILITY } from '../dataset/moves.ts';
import type { Predictions } from '../forecast/predictions.ts';
import { ewmaRanges } from '../forecast/range/ewma.ts';
import { entryOf, sharedRangeInputs } from '../forecast/range/inputs.ts';
import { QUANTILE_LEVELS, QUANTILE_NAMES, type Ranges } from '../forecast/range/predict.ts';
import { isCovered, pinballOf, qlikeOf } from '../metrics/range-scores.ts';

/** Each loss is the median of the stocks' means, so that one wild stock cannot decide it. */
export interface RangeScores {
  /** The fraction of outcomes from `q05` to `q95`. */
  readonly coverage: number;
  /** Leaves out horizons in which the price never moved, whose loss is infinite. */
  readonly qlike: number;
  /** The mean over the five quantiles. */
  readonly pinball: number;
}

/** The ranges' scores, beside EWMA's on the same rows. */
export interface RangeComparison extends RangeScores {
  readonly rows: number;
  readonly ewma: RangeScores;
}

export interface RangeEvidence<Regime = string> extends RangeComparison {
  readonly byYear: readonly (RangeComparison & { readonly year: number })[];
  readonly byRegime: readonly (RangeComparison & { readonly regime: Regime })[];
}

/** Each day's year, and its position among `regimeNames`. */
interface DayGroups<Regime> {
  readonly years: Float64Array;
  readonly regimes: Float64Array;
  readonly regimeNames: readonly Regime[];
}

type Losses = Readonly<Record<keyof RangeScores, Float64Array>>;

/** NaN for the QLIKE of a price that never moved. */
function lossesOf(ranges: Ranges, moves: Float64Array, realised: Float64Array): Losses {
  const { volatility, q05, q95 } = ranges;
  const [coverage, qlike, pinball] = Array.from({ length: 3 }, () => new Float64Array(moves.length));
  for (let i = 0; i < moves.length; i++) {
    coverage[i] = Number(isCovered(moves[i], q05[i], q95[i]));
    qlike[i] = realised[i] > MIN_VOLATILITY ** 2 ? qlikeOf(realised[i], volatility[i] ** 2) : NaN;
  }
  for (const name of QUANTILE_NAMES) {
    const [column, level] = [ranges[name], QUANTILE_LEVELS[name]];
    for (let i = 0; i < moves.length; i++) pinball[i] += pinballOf(moves[i], column[i], level) / QUANTILE_NAMES.length;
  }
  return { coverage, qlike, pinball };
}

function medianOfStocks(losses: Float64Array, positions: Int32Array, stock: Int32Array, stockCount: number): number {
  const [totals, counts] = [new Float64Array(stockCount), new Float64Array(stockCount)];
  for (let i = 0; i < positions.length; i++) {
    const at = positions[i];
    if (Number.isNaN(losses[at])) continue;
    totals[stock[at]] += losses[at];
    counts[stock[at]]++;
  }
  const means = totals.map((total, i) => total / counts[i]);
  return quantiles(means, [0.5])[0];
}

/** How the ranges held, from each forecast's own close. Absent if none has an outcome yet. */
export function rangeEvidence<Regime>(
  dataset: Dataset,
  { ranges, row, day, stock }: Predictions,
  { years, regimes, regimeNames }: DayGroups<Regime>,
): RangeEvidence<Regime> | undefined {
  if (!ranges) return undefined;
  const { market } = dataset;
  const inputs = sharedRangeInputs(market, dataset.horizon);
  const rows = { stock: dataset.stock, bar: dataset.bar, rows: row };
  const [moves, realised] = [new Float64Array(row.length), new Float64Array(row.length)];
  for (let i = 0; i < row.length; i++) {
    const entry = entryOf(inputs, rows, row[i]);
    moves[i] = Math.expm1(inputs.logReturn[entry]);
    realised[i] = inputs.realisedVariance[entry];
  }
  const known = positionsWhere(row.length, (i) => !Number.isNaN(moves[i]));
  if (known.length === 0) return undefined;
  const [own, ewma] = [ranges, ewmaRanges(market, inputs.horizon, rows)].map((one) => lossesOf(one, moves, realised));

  const scoresOf = ({ coverage, qlike, pinball }: Losses, positions: Int32Array): RangeScores => ({
    coverage: sum(pick(coverage, positions)) / positions.length,
    qlike: medianOfStocks(qlike, positions, stock, market.stocks.length),
    pinball: medianOfStocks(pinball, positions, stock, market.stocks.length),
  });
  const compared = (at: Int32Array) => ({ rows: at.length, ...scoresOf(own, at), ewma: scoresOf(ewma, at) });
  function byGroup(groupOfDay: Float64Array): [number, RangeComparison][] {
    const groups = new Map<number, number[]>();
    for (const at of known) {
      const group = groupOfDay[day[at]];
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push(at);
    }
    return [...groups].sort(([a], [b]) => a - b).map(([group, at]) => [group, compared(Int32Array.from(at))]);
  }
  return {
    ...compared(known),
    byYear: byGroup(years).map(([year, scores]) => ({ year, ...scores })),
    byRegime: byGroup(regimes).map(([regime, scores]) => ({ regime: regimeNames[regime], ...scores })),
  };
}
