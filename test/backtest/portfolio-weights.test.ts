import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inProportion, UNCAPPED } from '../../src/backtest/portfolio/allocate.ts';
import { minimumVariance, riskParity } from '../../src/backtest/portfolio/base-weights.ts';
import { bandAtCost, outsideBands } from '../../src/backtest/portfolio/no-trade-band.ts';
import { grid } from '../../src/core/numeric/grid.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { sum } from '../../src/core/numeric/statistics.ts';

// Made by test/oracles/portfolio.py.
const problems = JSON.parse(readFileSync(new URL('fixtures/portfolio-weights.json', import.meta.url), 'utf8'));

const sectorsOf = (count) =>
  [0, 1, 2].map((sector) => Int32Array.from(Array(count).keys()).filter((i) => i % 3 === sector));
const gap = (ours, theirs) => Math.max(...theirs.map((weight, i) => Math.abs(weight - ours[i])));
const column = (...values) => Float64Array.from(values);

test.each(problems.map((problem) => [problem.shares.length, problem]))(
  '%i stocks get the weights that cvxpy gives',
  (count, problem) => {
    const exposures = grid(count, problem.exposures[0].length);
    exposures.values.set(problem.exposures.flat());
    const covariance = { exposures, specificVariance: column(...problem.specificVariance) };
    const budget = { ...problem, sectors: sectorsOf(count) };
    expect(gap(minimumVariance(covariance, budget), problem.minimumVariance)).toBeLessThan(1e-5);
    expect(gap(riskParity(covariance), problem.riskParity)).toBeLessThan(1e-5);
    expect(gap(inProportion(column(...problem.shares), budget), problem.inProportion)).toBeLessThan(1e-6);
  },
);

test('what fits under no cap is left out', () => {
  expect([...inProportion(column(5, 1, 1), { ...UNCAPPED, maxWeight: 0.2 })]).toEqual([0.2, 0.2, 0.2]);
});

test('only weights outside their bands trade, and they share what the others leave', () => {
  const [aim, held] = [column(0.25, 0.25, 0.25, 0.25), column(0.4, 0.26, 0.22, 0.12)];
  const within = (...bands) => outsideBands(aim, held, column(...bands), UNCAPPED);
  expect(gap(within(0.25, 0.25, 0.25, 0.25), [0.26, 0.26, 0.22, 0.26])).toBeLessThan(1e-12);
  expect(gap(within(2, 2, 2, 2), [...held])).toBeLessThan(1e-12);
  expect(gap(within(0, 0, 0, 0), [...aim])).toBeLessThan(1e-12);
  expect([0, 0.001, 0.008].map((cost) => bandAtCost(0.25, cost))).toEqual([0, 0.25, 0.5]);
});

test('whatever is held, the weights fill the budget as far as the caps allow, and pass none', () => {
  const random = new Random(5);
  for (let trial = 0; trial < 500; trial++) {
    const count = 3 + (trial % 12);
    const draws = (scale) => Float64Array.from({ length: count }, () => scale * random.next());
    const [total, maxWeight, maxSectorWeight] = [
      0.2 + random.next(),
      0.05 + random.next() / 2,
      0.1 + random.next() / 2,
    ];
    const budget = { total, maxWeight, maxSectorWeight, sectors: sectorsOf(count) };
    const held = draws(3 / count).map((weight) => (random.next() < 0.3 ? 0 : weight));
    const weights = outsideBands(inProportion(draws(1), budget), held, draws(1), budget);
    const room = sum(budget.sectors.map(({ length }) => Math.min(maxSectorWeight, length * maxWeight)));
    expect(sum(weights)).toBeCloseTo(Math.min(total, room), 7);
    expect(weights.every((weight) => weight >= 0 && weight <= maxWeight)).toBe(true);
    for (const members of budget.sectors)
      expect(sum(Array.from(members, (i) => weights[i]))).toBeLessThanOrEqual(maxSectorWeight);
  }
});
