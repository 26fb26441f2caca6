import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/numeric/random.ts';
import { mean, standardDeviation } from '../../src/core/numeric/statistics.ts';
import { deflatedSharpe, expectedBestSharpe, overfittingChance } from '../../src/metrics/overfitting.ts';

describe('the numerical example of Bailey and López de Prado (2014)', () => {
  const best = { sharpe: 2.5 / Math.sqrt(250), count: 1250, skewness: -3, kurtosis: 10 };
  const variance = 0.5 / 250;

  test('after 100 trials the hurdle is 0.1132 a day, and the deflated Sharpe ratio 0.9004', () => {
    expect(expectedBestSharpe(100, variance)).toBeCloseTo(0.1132, 4);
    expect(deflatedSharpe(best, 100, variance)).toBeCloseTo(0.9004, 4);
  });

  test('it would pass at 0.9505 after 46 trials, or after 88 with normal returns', () => {
    expect(deflatedSharpe(best, 46, variance)).toBeCloseTo(0.9505, 4);
    expect(deflatedSharpe({ ...best, skewness: 0, kurtosis: 3 }, 88, variance)).toBeCloseTo(0.9505, 4);
  });
});

/** The authors' algorithm, step by step: join the blocks, rank the chosen trial, and count logits below zero. */
function slowChance(trials, blockCount) {
  const length = trials[0].length / blockCount;
  const halves = (from, count) => {
    if (count === 0) return [[]];
    return from === blockCount
      ? []
      : [...halves(from + 1, count - 1).map((rest) => [from, ...rest]), ...halves(from + 1, count)];
  };
  const logits = halves(0, blockCount / 2).map((blocks) => {
    const [chosenOn, testedOn] = [true, false].map((isIn) =>
      trials
        .map((returns) => returns.filter((_, bar) => blocks.includes(Math.floor(bar / length)) === isIn))
        .map((returns) => mean(returns) / standardDeviation(returns)),
    );
    const chosen = testedOn[chosenOn.indexOf(Math.max(...chosenOn))];
    const rank = testedOn.filter((ratio) => ratio <= chosen).length / (trials.length + 1);
    return Math.log(rank / (1 - rank));
  });
  return logits.filter((logit) => logit < 0).length / logits.length;
}

/** After the authors' example: trade a random walk on some days of each month, long or short. */
function seasonalTrials(seed, effect) {
  const random = new Random(seed);
  const moves = Float64Array.from({ length: 1000 }, (_, day) => random.normal() + (day % 22 < 5 ? effect : 0));
  return [...Array(22).keys()].flatMap((entry) =>
    [2, 5, 10].flatMap((held) =>
      [1, -1].map((side) => moves.map((move, day) => ((day + 22 - entry) % 22 < held ? side * move : 0))),
    ),
  );
}

describe('the probability of backtest overfitting', () => {
  test.each([1, 2, 3])('equals the algorithm as its authors state it (seed %i)', (seed) => {
    const random = new Random(seed);
    const trials = Array.from({ length: 10 }, () => Float64Array.from({ length: 80 }, () => random.normal()));
    expect(overfittingChance(trials, 8)).toBeCloseTo(slowChance(trials, 8), 12);
  });

  test('is about a half for seasonal rules on a random walk, and low once a seasonal effect is planted', () => {
    const usual = (effect) =>
      mean(Array.from({ length: 20 }, (_, seed) => overfittingChance(seasonalTrials(seed, effect), 8)));
    expect(Math.abs(usual(0) - 0.5)).toBeLessThan(0.12);
    expect(usual(0.25)).toBeLessThan(0.2);
  });

  test('is 1 where each trial wins only its own half, and does not exist for one trial', () => {
    const [early, late] = [Float64Array.of(1, 2, -1, -2), Float64Array.of(-1, -2, 1, 2)];
    expect(overfittingChance([early, late], 2)).toBe(1);
    expect(overfittingChance([early], 2)).toBeNaN();
  });
});
