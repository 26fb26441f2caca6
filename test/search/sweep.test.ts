import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backtestIdea, buildMarket, simulatePrices, sweep } from '../../dist/index.js';
import { backtest } from '../../src/backtest/backtest.ts';
import { inline } from '../../src/core/executor.ts';
import { withParameterValues } from '../../src/formula/parse.ts';
import { marketBefore } from '../../src/search/search-period.ts';
import { combinationsOf, gridOf } from '../../src/search/sweep/grid.ts';
import { ruleSignals } from '../../src/study/rule-signals.ts';
import { treecast } from '../support/cli.ts';
import { withOtherFuture } from '../support/market.ts';
import { hasProgram } from '../support/needs.ts';
import { priceFolder } from '../support/prices.ts';
import { startRedis, startWorker } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';

const shape = { stocks: 6, bars: 800, turnover: 0.4, untraded: 0.03, volume: 3000 };
const histories = simulatePrices(shape);
const market = buildMarket(histories);
const prices = priceFolder(histories);
const rule = 'sma(close, fast) > sma(close, slow)';
const crossovers = { rule, sweep: { fast: [2, 5, 10], slow: [20, 40] } };
const here = { executor: inline };

describe('the values', () => {
  test.each([
    ['5,10, 20,', [5, 10, 20]],
    ['5..20:5', [5, 10, 15, 20]],
    ['5..21:5', [5, 10, 15, 20]],
    ['1..3, 10, 2', [1, 2, 3, 10]],
    ['-0.1..0.3:0.1', [-0.1, 0, 0.1, 0.2, 0.3]],
    [{ from: 2, to: 6, step: 2 }, [2, 4, 6]],
    [7, [7]],
  ])('%j', (given, values) => expect(gridOf({ n: given })).toEqual({ n: values }));

  test.each([
    [{ n: '5:50:5' }, /cannot read "5:50:5".*5\.\.50:5/],
    [{ n: '20..5' }, /backwards/],
    [{ n: '0.1..0.5' }, /needs a step, as in 0.1..0.5:0.04/],
    [{ n: '1..5:0' }, /step above 0/],
    [{ n: [] }, /has no values/],
    [{}, /no names/],
    [{ n: '1..1e15' }, /at most 100,000/],
    [{ a: '1..1000', b: '1..1000' }, /at most 100,000 combinations, and this one has 1,000,000/],
  ])('%j is refused', (given, message) => expect(() => gridOf(given)).toThrow(message));

  test('are combined with the last name changing fastest', () => {
    expect(
      combinationsOf({ a: [1, 2], b: [3, 4] })
        .map(Object.values)
        .join(' '),
    ).toBe('1,3 1,4 2,3 2,4');
  });

  test.each([
    ['macd(close, fast = FAST) > k ^ 2', 'macd(close, fast = 5) > (-1.5) ^ 2'],
    ['close[fast] < "fast k" - k', 'close[5] < "fast k" - (-1.5)'],
    ['k < returns(close, fast*2) < fast', '(-1.5) < returns(close, 5*2) < 5'],
  ])('are written into %s', (text, written) => {
    expect(withParameterValues(text, { parameters: { fast: 5, k: -1.5 }, columns: ['fast k'] })).toBe(written);
  });
});

/** Without each stock's first bars, as if the rule were unknown there. */
function afterWarmUp(signals, { stocks }, warmUp) {
  const isKept = (_, row) => signals.day[row] >= stocks[signals.stock[row]].day[warmUp];
  return Object.fromEntries(Object.entries(signals).map(([name, column]) => [name, column.filter(isKept)]));
}

test.each([
  ['the default rules', {}, {}],
  ['stops and whole shares', {}, { stops: { stopLoss: 0.03, maxBars: 15 }, wholeShares: true, riskFreeRate: 0.03 }],
  ['shorts at the same close', {}, { strategy: { kind: 'follow', short: true }, fill: 'same-close', costBps: 5 }],
  ['a monthly schedule', {}, { strategy: { kind: 'follow', rebalance: 'month', maxWeight: 0.1 } }],
  ['an exit', { rule: 'close > max(high, slow)[1] or false', exit: 'close < min(low, fast)[1]' }, {}],
  ['unknown bars', { rule: 'sqrt(close - sma(close, slow)) > fast / 10' }, {}],
  ['scores', { rule: 'sma(close, fast) / sma(close, slow)' }, { strategy: { kind: 'top-k', k: 2 } }],
])(
  "with %s, each candidate has an ordinary backtest's Sharpe ratio, after the longest warm-up",
  async (_, own, trading) => {
    const config = { ...crossovers, ...own, trading };
    const found = await sweep(market, config, here);
    const earlier = marketBefore(market, 600);
    const expected = found.candidates.map(({ values: { fast, slow } }) => {
      const written = (text) => text?.replace('fast', fast).replace('slow', slow);
      const signals = ruleSignals(earlier, written(config.rule), written(config.exit));
      return backtest(earlier, afterWarmUp(signals, earlier, config.exit ? 40 : 39), trading).performance.sharpe;
    });
    expect(new Set(expected).size).toBe(6);
    expect(found.candidates.map(({ sharpe }) => sharpe)).toEqual(expected);
    expect(found.sweep.winner).toEqual(found.candidates[expected.indexOf(Math.max(...expected))]);
  },
);

test('later prices change nothing in the search', async () => {
  const first = await sweep(market, crossovers, here);
  const cut = Date.parse(first.sweep.finalFrom) - 1;
  for (const seed of [2, 3, 4]) {
    const others = histories.map((_, i) => simulatePrices({ stocks: 1, bars: 800, seed: 10 * seed + i })[0]);
    expect(await sweep(buildMarket(withOtherFuture(histories, others, cut)), crossovers, here)).toEqual(first);
  }
});

test('threads change nothing', async () => {
  const config = { rule, sweep: { fast: '2..11', slow: '20..50:5' } };
  expect(await sweep(market, config, { threads: 2 })).toEqual(await sweep(market, config, here));
});

test.each([
  [{ sweep: { fast: [2], slow: [9], other: [1] } }, /"other", but the rule does not use/],
  [{ sweep: { fast: [2] } }, /Nothing is called "slow"[\s\S]*add it to `sweep`/],
  [{ sweep: { fast: [2, 2.5], slow: [9] } }, /whole number[\s\S]*with fast = 2.5, slow = 9/],
  [{ sweep: { fast: [2], slow: [9, 700] } }, /longest warm-up is 699 bars/],
  [{ rule: 'close < 0 * fast * slow' }, /No combination made a trade/],
  [{ rule: undefined, signals: 'calls.csv' }, /names in a formula/],
  [{ testFrom: '2030-01-01' }, /before and after its final test/],
])('%j is refused', async (change, message) => {
  await expect(backtestIdea({ prices, ...crossovers, ...change }, here)).rejects.toThrow(message);
});

test('the result is the final test of the winner, and every candidate is a trial', async () => {
  const workspace = scratchFolder();
  const run = (config, name) => backtestIdea({ prices, ...config }, { ...here, out: join(workspace, name) });
  const { summary, trades, performance } = await run(crossovers, 'swept');
  const { winner, finalFrom, to } = summary.sweep;
  expect(to < finalFrom && trades.length > 0 && trades.every(({ entryDate }) => entryDate > finalFrom)).toBe(true);
  expect([summary.sweep.trials, summary.trials, summary.findings.profit.confidence]).toEqual([6, 1, 0.95]);

  const written = `sma(close, ${winner.values.fast}) > sma(close, ${winner.values.slow})`;
  const alone = await run({ rule: written, testFrom: finalFrom }, 'alone');
  expect([alone.trades, alone.performance, alone.summary.trials]).toEqual([trades, performance, 6]);
  expect((await run(crossovers, 'again')).summary.sweep.trials).toBe(6);
  expect((await run({ rule, sweep: { fast: [5, 10, 15], slow: [20, 40] } }, 'wider')).summary.sweep.trials).toBe(8);
  expect((await run({ rule: 'close > open' }, 'other')).summary.trials).toBe(9);
  const stored = readdirSync(join(workspace, '.treecast-trials'), { recursive: true, withFileTypes: true });
  expect(stored.filter((entry) => entry.isFile()).length).toBeLessThanOrEqual(6);
});

describe('a sweep of 60 rules', () => {
  const config = { rule: 'close > sma(close, n) * (1 + band)', sweep: { n: '10..55:5', band: '0..0.025:0.005' } };
  async function judged(simulation) {
    const { summary } = await backtestIdea({ ...config, prices: priceFolder(simulatePrices(simulation)) }, here);
    return summary;
  }

  test('finds no profit in random walks, though its winners beat holding in the search', async () => {
    let flattered = 0;
    for (let seed = 1; seed <= 10; seed++) {
      const { verdict, sweep } = await judged({ stocks: 1, bars: 1600, seed });
      expect(verdict.profit).not.toBe('supported');
      flattered += Number(sweep.winner.sharpe > sweep.holdingSharpe);
    }
    expect(flattered).toBeGreaterThanOrEqual(6);
  });

  test('finds a planted trend', async () => {
    const { verdict } = await judged({ stocks: 20, bars: 4000, signal: 0.3, marketShare: 0 });
    expect(verdict).toEqual({ direction: 'supported', profit: 'supported' });
  });
});

test('the command line lists the candidates, and draws them', async () => {
  const args = ['backtest', prices, '--rule', rule, '--sweep', 'fast=2,5,10', '--threads', '1'];
  const { candidates, verdict, overfitting } = JSON.parse(
    (await treecast([...args, '--sweep', 'slow=20..40:20', '--json'])).stdout,
  );
  expect(candidates).toEqual((await sweep(market, crossovers, here)).candidates);
  expect([verdict.profit, overfitting.status]).toEqual([expect.any(String), expect.any(String)]);
  expect((await treecast([...args, '--sweep', 'slow=20,40'])).stdout).toMatch(/fast \\ slow +20 +40\n/);
  const lacking = await treecast(args);
  expect([lacking.status, lacking.stderr]).toEqual([2, expect.stringContaining('add it to --sweep')]);
});

test.skipIf(!hasProgram('redis-server'))("a cluster's workers give the same candidates", async () => {
  const { url } = await startRedis();
  await startWorker(url);
  const config = { rule, sweep: { fast: '2..11', slow: '20..50:5' } };
  expect(await sweep(market, config, { queue: url })).toEqual(await sweep(market, config, here));
});
