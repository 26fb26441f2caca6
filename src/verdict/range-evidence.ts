import { cached } from '../core/lazy.ts';
import { pick, positionsWhere } from '../core/numeric/arrays.ts';
import { quotient } from '../core/numeric/columns.ts';
import { median } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import { MIN_VOLATILITY } from '../dataset/moves.ts';
import { rangesAmong } from '../forecast/fold-runner.ts';
import type { Predictions } from '../forecast/predictions.ts';
import { ewmaRanges } from '../forecast/range/ewma.ts';
import { rangeOutcomes } from '../forecast/range/inputs.ts';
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

const LEVELS = QUANTILE_NAMES.map((name) => QUANTILE_LEVELS[name]);

/** One forecast's losses. QLIKE is NaN for a price that never moved. */
function lossesOf(
  volatility: number,
  columns: readonly Float64Array[],
  at: number,
  move: number,
  realised: number,
): RangeScores {
  let pinball = 0;
  for (let i = 0; i < LEVELS.length; i++) pinball += pinballOf(move, columns[i][at], LEVELS[i]) / LEVELS.length;
  return {
    coverage: Number(isCovered(move, columns[0][at], columns[LEVELS.length - 1][at])),
    qlike: realised > MIN_VOLATILITY ** 2 ? qlikeOf(realised, volatility ** 2) : NaN,
    pinball,
  };
}

/** Each stock's total losses over some days, so that no loss is kept for each row. */
class LossTotals {
  rows = 0;
  #covered = 0;
  readonly #counts: Float64Array;
  readonly #pinballs: Float64Array;
  readonly #qlikeCounts: Float64Array;
  readonly #qlikes: Float64Array;

  constructor(stockCount: number) {
    this.#counts = new Float64Array(stockCount);
    this.#pinballs = new Float64Array(stockCount);
    this.#qlikeCounts = new Float64Array(stockCount);
    this.#qlikes = new Float64Array(stockCount);
  }

  add(stock: number, { coverage, qlike, pinball }: RangeScores): void {
    this.rows++;
    this.#covered += coverage;
    this.#counts[stock]++;
    this.#pinballs[stock] += pinball;
    if (Number.isNaN(qlike)) return;
    this.#qlikeCounts[stock]++;
    this.#qlikes[stock] += qlike;
  }

  scores(): RangeScores {
    return {
      coverage: this.#covered / this.rows,
      qlike: median(quotient(this.#qlikes, this.#qlikeCounts)),
      pinball: median(quotient(this.#pinballs, this.#counts)),
    };
  }
}

type Totals = Readonly<Record<'own' | 'ewma', LossTotals>>;

const compared = ({ own, ewma }: Totals): RangeComparison => ({ rows: own.rows, ...own.scores(), ewma: ewma.scores() });

const inOrder = (groups: Map<number, Totals>) =>
  [...groups].filter(([, { own }]) => own.rows > 0).sort(([a], [b]) => a - b);

/** How the ranges held, from each forecast's own close. Absent if none has an outcome yet. */
export function rangeEvidence<Regime>(
  { market, horizon, rowOfBar, day }: Dataset,
  predictions: Predictions,
  { years, regimes, regimeNames }: DayGroups<Regime>,
): RangeEvidence<Regime> | undefined {
  const { scales, row } = predictions;
  if (!scales) return undefined;
  const bars = Math.max(1, horizon);
  const positionOf = new Int32Array(day.length).fill(-1);
  for (let at = 0; at < row.length; at++) positionOf[row[at]] = at;
  const emptyTotals = () => ({ own: new LossTotals(market.stocks.length), ewma: new LossTotals(market.stocks.length) });
  const [all, byYear, byRegime] = [emptyTotals(), new Map<number, Totals>(), new Map<number, Totals>()];
  const totalsOfDay = Array.from(years, (year, i) => [
    all,
    cached(byYear, year, emptyTotals),
    cached(byRegime, regimes[i], emptyTotals),
  ]);
  const columnsOf = (some: Ranges) => QUANTILE_NAMES.map((name) => some[name]);

  market.stocks.forEach((stock, index) => {
    const { logReturn, realisedVariance } = rangeOutcomes(stock, bars);
    const baseline = ewmaRanges(stock, bars);
    const baselineColumns = columnsOf(baseline);
    const positions = rowOfBar[index].map((at) => (at < 0 ? -1 : positionOf[at]));
    const scored = positionsWhere(positions.length, (bar) => positions[bar] >= 0 && !Number.isNaN(logReturn[bar]));
    const ranges = rangesAmong(predictions, pick(positions, scored)) as Ranges;
    const ownColumns = columnsOf(ranges);
    for (let at = 0; at < scored.length; at++) {
      const bar = scored[at];
      const move = Math.expm1(logReturn[bar]);
      const own = lossesOf(ranges.volatility[at], ownColumns, at, move, realisedVariance[bar]);
      const ewma = lossesOf(baseline.volatility[bar], baselineColumns, bar, move, realisedVariance[bar]);
      for (const totals of totalsOfDay[stock.day[bar]]) {
        totals.own.add(index, own);
        totals.ewma.add(index, ewma);
      }
    }
  });
  if (all.own.rows === 0) return undefined;
  return {
    ...compared(all),
    byYear: inOrder(byYear).map(([year, totals]) => ({ year, ...compared(totals) })),
    byRegime: inOrder(byRegime).map(([regime, totals]) => ({ regime: regimeNames[regime], ...compared(totals) })),
  };
}
