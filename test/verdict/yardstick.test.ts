import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { appraisalRatio } from '../../src/verdict/significance.ts';
import { judgeTrading } from '../../src/verdict/verdict.ts';
import { FREE, marketOf, signalsOf } from '../backtest/support.ts';

const SYMBOLS = [...'ABCDEFGH'];
const BARS = 500;

/** Random walks that share a market's moves, with `drift` a bar, and each stock's own drift besides. */
function walks(seed, drift, ownDrifts = []) {
  const random = new Random(seed);
  const common = Array.from({ length: BARS }, () => drift + 0.01 * random.normal());
  const pricesOf = (stock) => {
    let price = 100;
    return common.map((move) => (price *= 1 + move + (ownDrifts[stock] ?? 0) + 0.01 * random.normal()));
  };
  return marketOf(Object.fromEntries(SYMBOLS.map((symbol, stock) => [symbol, pricesOf(stock)])));
}

const daily = (name, numberOf) =>
  signalsOf(
    SYMBOLS.map(() => 'h'.repeat(BARS)),
    { [name]: SYMBOLS.map((_, stock) => Array.from({ length: BARS }, () => numberOf(stock))) },
  );

function judged(market, signals, strategy, options = {}) {
  const result = backtest(market, signals, { ...FREE, fill: 'same-close', strategy, ...options });
  return { ...result, ...judgeTrading({ market, horizon: 10, backtest: result, trials: 1, leaks: false }) };
}

const holdingWeights = (market, weights, options?) =>
  judged(
    market,
    daily('weight', (stock) => weights[stock] ?? 0),
    { kind: 'weights' },
    { maxLeverage: 2, ...options },
  );

test.each([
  ['long only', [0.2, 0.2], 'holding'],
  ['130/30', [1.3, -0.3], 'holding'],
  ['70/30', [0.7, -0.3], 'cash'],
  ['market-neutral', [0.5, -0.5], 'cash'],
  ['short only', [-0.5], 'cash'],
  ['empty', [], 'holding'],
])('the yardstick of a %s book, %j, is %s', (_, weights, yardstick) => {
  const result = holdingWeights(walks(1, 0), weights);
  expect([result.yardstick, result.profit.yardstick]).toEqual([yardstick, yardstick]);
});

test('a hedged book is shown cash, and its break-even cost is against cash', () => {
  const { benchmarks, costs } = holdingWeights(walks(1, 0.003, [0.004]), [0.6, -0.4]);
  expect(benchmarks.atExposure).toMatchObject({ title: 'Cash', totalReturn: 0, sharpe: NaN, strategy: { beta: NaN } });
  expect(costs.breakEvenBps).toBeGreaterThan(0);
  expect(costs.breakEvenBps).toBe(costs.zeroProfitBps);
});

test('a neutral book with an edge is supported, though holding did far better', () => {
  const { profit, performance, benchmarks } = holdingWeights(walks(2, 0.006, [0.002, -0.002]), [0.5, -0.5]);
  expect(benchmarks.holding.sharpe).toBeGreaterThan(performance.sharpe);
  expect(profit).toMatchObject({ status: 'supported', summary: expect.stringContaining('mostly hedged') });
});

test.each([
  ['mostly hedged', 0.006, [0.175, 0.175, 0.175, 0.175, -0.075, -0.075, -0.075, -0.075]],
  ['net short', -0.004, SYMBOLS.map(() => -0.1)],
])("a %s book that beats cash by the market's move alone is unproven", (book, drift, weights) => {
  const { profit } = holdingWeights(walks(3, drift), weights);
  expect(profit.status).toBe('unproven');
  expect(profit.summary).toMatch(new RegExp(`beat cash, but not clearly.*It was ${book}`));
});

test('random long-short books, trading for free on drifting walks, are seldom called either way', () => {
  const counts = { supported: 0, unproven: 0, worse: 0 };
  for (let seed = 0; seed < 100; seed++) {
    const random = new Random(1000 + seed);
    const scores = daily('score', () => random.normal());
    counts[judged(walks(seed, 0.0006), scores, { kind: 'top-k', k: 2, short: true }).profit.status]++;
  }
  // Each is due 2.5 times in 100, and passes 7 once in 270 tries.
  expect(Math.max(counts.supported, counts.worse)).toBeLessThanOrEqual(7);
}, 30_000);

test('the appraisal ratio, worked by hand', () => {
  // The strategy is 0.01 + 0.5 × the benchmark, ± 0.02 that the benchmark does not explain.
  const benchmark = Float64Array.of(0.1, 0.1, -0.06, -0.06);
  const strategy = Float64Array.of(0.08, 0.04, 0, -0.04);
  const expected = (0.01 / Math.sqrt((4 * 0.02 ** 2) / 3)) * 2;
  expect(appraisalRatio(strategy, benchmark, 4, { horizon: 1 }).estimate).toBeCloseTo(expected, 10);
});

test('a better Sharpe ratio with less money says so, and why', () => {
  const market = walks(4, 0.002, [0.001, 0.001, 0.001, 0.001]);
  const { profit } = holdingWeights(market, [0.1, 0.1, 0.1, 0.1]);
  expect(profit.summary).toContain(
    'less money, though with a higher Sharpe ratio: it was on average only 40% invested',
  );
  expect(holdingWeights(market, [0.25, 0.25, 0.25, 0.25]).profit.summary).not.toContain('less money');
});
