import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/numeric/random.ts';
import { correlation, mean } from '../../src/core/numeric/statistics.ts';
import { directionsOf, netOfVolatility } from '../../src/forecast/direction.ts';
import { chanceScores, classScores } from '../../src/metrics/class-scores.ts';
import { regressionScores } from '../../src/metrics/regression-scores.ts';
import { probabilisticSharpe } from '../../src/metrics/sharpe.ts';
import { dailyLogLosses, dailyRankIc, lossRemoved, meanInterval } from '../../src/metrics/skill.ts';
import { directionSkill, sharpeGain } from '../../src/verdict/significance.ts';

describe('scores worked by hand', () => {
  const scores = classScores([0, 0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 2, 2, -1], 3);

  test('classes: a row with no call counts for nothing', () => {
    expect(scores).toEqual({
      calls: 6,
      confusion: [
        [2, 1, 0],
        [0, 1, 1],
        [0, 0, 1],
      ],
      accuracy: 4 / 6,
      balancedAccuracy: (2 / 3 + 1 / 2 + 1) / 3,
      precision: [1, 0.5, 0.5],
      recall: [2 / 3, 0.5, 1],
      specificity: [1, 0.75, 0.8],
      f1: [0.8, 0.5, 2 / 3],
    });
  });

  test('calls dealt at random have the class shares for precision', () => {
    expect(chanceScores(scores).precision.map((share) => Math.round(6 * share))).toEqual([3, 2, 1]);
    expect(chanceScores(scores).balancedAccuracy).toBeCloseTo(1 / 3, 12);
  });

  test('regression', () => {
    expect(regressionScores([1, 2, 3], [2, 2, 3])).toEqual({ rmse: Math.sqrt(1 / 3), mape: 1 / 3, r2: 0.5 });
  });

  test('giving a half where the class shares give a quarter is a skill of a half', () => {
    const outcomes = {
      day: [0],
      fold: [0],
      target: [2],
      classCount: 3,
      outputs: [0.1, 0.4, 0.5],
      priors: [[0.25, 0.5, 0.25]],
    };
    expect(lossRemoved(dailyLogLosses(outcomes).flat())).toBeCloseTo(0.5, 12);
  });

  test('rank IC is taken day by day, and a lone stock has none', () => {
    const columns = {
      day: Int32Array.of(0, 0, 0, 1, 2, 2),
      score: Float64Array.of(1, 2, 3, 9, 1, 2),
      tradableReturn: Float64Array.of(1, 9, 5, 0, 4, 3),
    };
    expect(dailyRankIc(columns, columns.tradableReturn).map((ic) => Number(ic.toFixed(9)))).toEqual([0.5, -1]);
  });

  test('the probabilistic Sharpe ratio of normal returns is the normal chance of its z-score', () => {
    // z = 0.1 * sqrt(400) / sqrt(1 + 0.5 * 0.01) = 1.99502
    expect(probabilisticSharpe({ sharpe: 0.1, count: 401, skewness: 0, kurtosis: 3 })).toBeCloseTo(0.97698, 4);
  });
});

describe('intervals', () => {
  function overlapping(seed) {
    const random = new Random(seed);
    const shocks = Array.from({ length: 1010 }, () => random.normal());
    return Array.from({ length: 1000 }, (_, day) => shocks.slice(day, day + 10).reduce((a, b) => a + b));
  }

  test('a 95% interval covers the truth about that often, though outcomes overlap', () => {
    const intervals = Array.from({ length: 200 }, (_, seed) => meanInterval(overlapping(seed), { horizon: 10 }));
    const misses = intervals.filter(({ low, high }) => low > 0 || high < 0).length;
    expect(misses).toBeGreaterThan(2);
    expect(misses).toBeLessThan(20);
  });

  test('too few days give an estimate and no interval', () => {
    expect(meanInterval([1, 2, 3], { horizon: 10 })).toEqual({ estimate: 2, low: NaN, high: NaN });
  });
});

test('what the scorer learns is unrelated to volatility, even where volatile stocks rose most', () => {
  const random = new Random(1);
  const volatility = Float64Array.from({ length: 2000 }, (_, row) => 0.01 * (1 + (row % 10)));
  const moves = {
    day: Int32Array.from(volatility, (_, row) => row / 10),
    volatility,
    tradableReturn: volatility.map((size) => size * (0.5 + random.normal())),
  };
  const directions = directionsOf(moves, 1, 2);
  expect(correlation(directions, volatility.map(Math.log))).toBeGreaterThan(0.2);
  expect(correlation(netOfVolatility(directions, moves), volatility.map(Math.log))).toBeCloseTo(0, 9);
});

test('sitting out a falling market at random is no gain', () => {
  const random = new Random(2);
  const market = Float64Array.from({ length: 20_000 }, () => 0.01 * random.normal() - 0.002);
  const { low, high } = sharpeGain(
    market.map((move) => (random.next() < 0.3 ? move : 0)),
    market,
    252,
    { horizon: 1 },
  );
  expect([low < 0, high > 0]).toEqual([true, true]);
});

test('betting on reversal shows no direction on short random walks', () => {
  const estimates = Array.from({ length: 400 }, (_, seed) => {
    const random = new Random(seed);
    const tradableReturn = Float64Array.from({ length: 200 }, () => random.normal());
    let level = 0;
    const score = tradableReturn.map((_, day) => {
      level += tradableReturn[day - 1] ?? 0;
      return -level;
    });
    const outcomes = {
      day: Int32Array.from(score.keys()),
      score,
      tradableReturn,
      volatility: score.map(() => 1),
      horizon: 1,
    };
    return directionSkill([outcomes], outcomes).estimate;
  });
  expect(Math.abs(mean(estimates))).toBeLessThan(0.015);
});
