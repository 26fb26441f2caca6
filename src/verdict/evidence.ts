import type { Backtest } from '../backtest/backtest.ts';
import { forEachDay, pick, positionsWhere } from '../core/numeric/arrays.ts';
import { mean, quantiles } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Predictions } from '../forecast/predictions.ts';
import type { Interval } from '../metrics/bootstrap.ts';
import { excessReturns, probabilisticSharpe, sharpeRatio, sharpeSample } from '../metrics/sharpe.ts';
import { momentumRankIc, rankIcInterval, reversalRankIc, volatilityOnlySkill } from './baselines.ts';
import { type Outcomes, outcomesOf } from './outcomes.ts';
import { type RangeEvidence, rangeEvidence } from './range-evidence.ts';
import { type Headline, headline } from './scores.ts';
import { scoreRanks } from './significance.ts';

const RELIABILITY_BINS = 20;
const MIN_BIN_ROWS = 20;
const SCORE_GROUPS = 5;
const REGIMES = ['calm', 'normal', 'stormy'] as const;

export interface ReliabilityPoint {
  /** The mean probability given to a class, and how often it then happened. */
  readonly forecast: number;
  readonly observed: number;
  readonly rows: number;
}

/** What lies behind the verdict. */
export interface Evidence {
  /** A curve for each class. */
  readonly reliability: readonly ReliabilityPoint[][];
  /** Five equal groups, from the lowest scores to the highest. */
  readonly byScore: readonly { rows: number; meanReturn: number }[];
  readonly byYear: readonly (Headline & { year: number })[];
  /** The test days in thirds, by the stocks' mean volatility on each. */
  readonly byRegime: readonly (Headline & { regime: (typeof REGIMES)[number] })[];
  /** Absent from runs of release 0.1, and where no range has an outcome. */
  readonly ranges?: RangeEvidence<(typeof REGIMES)[number]>;
  readonly rankIc: Interval;
  readonly baselines: {
    readonly volatilityOnlySkill: number;
    readonly momentumRankIc: Interval;
    readonly reversalRankIc: Interval;
  };
  /** The confidence that the strategy's true Sharpe ratio is above each hurdle. */
  readonly probabilisticSharpe: { readonly aboveZero: number; readonly aboveBenchmark: number };
}

function reliabilityOf({ outputs, target, classCount }: Outcomes, label: number): ReliabilityPoint[] {
  const bins = Array.from({ length: RELIABILITY_BINS + 1 }, () => ({ total: 0, hits: 0, rows: 0 }));
  for (let row = 0; row < target.length; row++) {
    const probability = outputs[row * classCount + label];
    const bin = bins[Math.floor(probability * RELIABILITY_BINS)];
    bin.total += probability;
    bin.hits += Number(target[row] === label);
    bin.rows++;
  }
  return bins
    .filter(({ rows }) => rows >= MIN_BIN_ROWS)
    .map(({ total, hits, rows }) => ({ forecast: total / rows, observed: hits / rows, rows }));
}

/** From 0 to 4, for a rank from -0.5 to 0.5. */
export const fifthOf = (rank: number) => Math.floor((rank + 0.5) * SCORE_GROUPS);

export function returnsByScore(outcomes: Pick<Outcomes, 'day' | 'score' | 'tradableReturn'>): Evidence['byScore'] {
  const groups = scoreRanks(outcomes).map(fifthOf);
  return Array.from({ length: SCORE_GROUPS }, (_, group) => {
    const moves = pick(
      outcomes.tradableReturn,
      positionsWhere(groups.length, (row) => groups[row] === group),
    );
    return { rows: moves.length, meanReturn: mean(moves) };
  });
}

/** The headline scores of each group of days. A day in no group is NaN. */
function scoresByGroup(dataset: Dataset, predictions: Predictions, groupOfDay: Float64Array): [number, Headline][] {
  const groups = new Set(Array.from(new Set(predictions.day), (day) => groupOfDay[day]));
  return [...groups]
    .sort((a, b) => a - b)
    .map((group): [number, Headline] => [
      group,
      headline(outcomesOf(dataset, predictions, (row) => groupOfDay[dataset.day[row]] === group)),
    ])
    .filter(([, { rows }]) => rows > 0);
}

function regimeOfDays({ market }: Dataset, { day, volatility }: Outcomes): Float64Array {
  const levels = new Float64Array(market.calendar.length).fill(NaN);
  forEachDay(day, (start, end) => {
    levels[day[start]] = mean(volatility.subarray(start, end));
  });
  const [calm, normal] = quantiles(levels, [1 / 3, 2 / 3]);
  return levels.map((level) => Number(level > calm) + Number(level > normal));
}

export function sharpeConfidence({ curves }: Backtest): Evidence['probabilisticSharpe'] {
  const strategy = sharpeSample(excessReturns(curves.equity, curves.riskFree));
  const hurdles = [curves.benchmark, curves.rebalanced].map((curve) =>
    sharpeRatio(excessReturns(curve, curves.riskFree)),
  );
  return {
    aboveZero: probabilisticSharpe(strategy),
    aboveBenchmark: probabilisticSharpe(strategy, Math.max(...hurdles)),
  };
}

export function gatherEvidence(
  dataset: Dataset,
  predictions: Predictions,
  outcomes: Outcomes,
  backtest: Backtest,
): Evidence {
  const years = dataset.market.calendar.map((time) => new Date(time).getUTCFullYear());
  const regimes = regimeOfDays(dataset, outcomes);
  return {
    reliability: Array.from({ length: dataset.classCount }, (_, label) => reliabilityOf(outcomes, label)),
    byScore: returnsByScore(outcomes),
    byYear: scoresByGroup(dataset, predictions, years).map(([year, scores]) => ({ year, ...scores })),
    byRegime: scoresByGroup(dataset, predictions, regimes).map(([i, scores]) => ({
      regime: REGIMES[i],
      ...scores,
    })),
    ranges: rangeEvidence(dataset, predictions, { years, regimes, regimeNames: REGIMES }),
    rankIc: rankIcInterval(outcomes),
    baselines: {
      volatilityOnlySkill: volatilityOnlySkill(dataset, predictions, outcomes),
      momentumRankIc: momentumRankIc(dataset, outcomes),
      reversalRankIc: reversalRankIc(dataset, outcomes),
    },
    probabilisticSharpe: sharpeConfidence(backtest),
  };
}
