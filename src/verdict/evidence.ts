import type { Backtest } from '../backtest/backtest.ts';
import { quantiles } from '../core/numeric/statistics.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Predictions } from '../forecast/predictions.ts';
import type { Interval } from '../metrics/bootstrap.ts';
import { excessReturns, probabilisticSharpe, sharpeRatio, sharpeSample } from '../metrics/sharpe.ts';
import { meanInterval } from '../metrics/skill.ts';
import { momentumRankIc, reversalRankIc, volatilityOnlySkill } from './baselines.ts';
import { type DailyScores, type Headline, headline } from './daily-scores.ts';
import type { Blocks } from './outcomes.ts';
import { type RangeEvidence, rangeEvidence } from './range-evidence.ts';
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

function reliabilityOf(blocks: Blocks, classCount: number): ReliabilityPoint[][] {
  const emptyBins = () => Array.from({ length: RELIABILITY_BINS + 1 }, () => ({ total: 0, hits: 0, rows: 0 }));
  const curves = Array.from({ length: classCount }, emptyBins);
  for (const { outputs, target } of blocks) {
    for (let row = 0; row < target.length; row++) {
      for (let label = 0; label < classCount; label++) {
        const probability = outputs[row * classCount + label];
        const bin = curves[label][Math.floor(probability * RELIABILITY_BINS)];
        bin.total += probability;
        bin.hits += Number(target[row] === label);
        bin.rows++;
      }
    }
  }
  return curves.map((bins) =>
    bins
      .filter(({ rows }) => rows >= MIN_BIN_ROWS)
      .map(({ total, hits, rows }) => ({ forecast: total / rows, observed: hits / rows, rows })),
  );
}

/** From 0 to 4, for a rank from -0.5 to 0.5. */
export const fifthOf = (rank: number) => Math.floor((rank + 0.5) * SCORE_GROUPS);

/** On a day with too few stocks to rank, a score is ranked among those of its block. */
export function returnsByScore(blocks: Blocks<'day' | 'score' | 'tradableReturn'>): Evidence['byScore'] {
  const [rows, returns] = [new Float64Array(SCORE_GROUPS), new Float64Array(SCORE_GROUPS)];
  for (const { day, score, tradableReturn } of blocks) {
    const ranked = scoreRanks({ day, score });
    for (let row = 0; row < ranked.length; row++) {
      const group = fifthOf(ranked[row]);
      rows[group]++;
      returns[group] += tradableReturn[row];
    }
  }
  return Array.from(rows, (count, group) => ({ rows: count, meanReturn: returns[group] / count }));
}

/** The headline scores of each group of days. */
function scoresByGroup(daily: DailyScores, groupOfDay: Float64Array): [number, Headline][] {
  const groups = [...new Set(daily.day.map((day) => groupOfDay[day]))].sort((a, b) => a - b);
  return groups.map((group) => [group, headline(daily, (day) => groupOfDay[day] === group)]);
}

function regimeOfDays({ market }: Dataset, { day, volatility }: DailyScores): Float64Array {
  const levels = new Float64Array(market.calendar.length).fill(NaN);
  for (let i = 0; i < day.length; i++) levels[day[i]] = volatility[i];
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
  blocks: Blocks,
  daily: DailyScores,
  backtest: Backtest,
): Evidence {
  const years = dataset.market.calendar.map((time) => new Date(time).getUTCFullYear());
  const regimes = regimeOfDays(dataset, daily);
  return {
    reliability: dataset.classCount > 0 ? reliabilityOf(blocks, dataset.classCount) : [],
    byScore: returnsByScore(blocks),
    byYear: scoresByGroup(daily, years).map(([year, scores]) => ({ year, ...scores })),
    byRegime: scoresByGroup(daily, regimes).map(([i, scores]) => ({
      regime: REGIMES[i],
      ...scores,
    })),
    ranges: rangeEvidence(dataset, predictions, { years, regimes, regimeNames: REGIMES }),
    rankIc: meanInterval(daily.tradableRankIc.filter(Number.isFinite), dataset),
    baselines: {
      volatilityOnlySkill: volatilityOnlySkill(dataset, predictions, blocks),
      momentumRankIc: momentumRankIc(dataset, blocks),
      reversalRankIc: reversalRankIc(dataset, blocks),
    },
    probabilisticSharpe: sharpeConfidence(backtest),
  };
}
