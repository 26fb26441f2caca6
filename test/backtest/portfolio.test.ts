import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { rebalanceDays } from '../../src/backtest/portfolio/schedule.ts';
import { groupBy } from '../../src/core/numeric/arrays.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { sum } from '../../src/core/numeric/statistics.ts';
import { riskModelOf } from '../../src/forecast/risk/covariance.ts';
import { buildMarket, simulatePrices } from '../../src/index.ts';
import { upTo } from '../support/market.ts';
import { dateOf, FREE, marketOf, signalsOf } from './support.ts';

const NONE = signalsOf([]);
const flat = (length, price = 10) => Array(length).fill(price);
const brief = ({ orders }) =>
  orders.map(({ date, symbol, action, shares }) => `${date.slice(5)} ${action} ${+shares.toFixed(6)} ${symbol}`);
const booksOf = ({ weights }) => [...groupBy(weights, ({ date }) => date).values()];
const total = (book) => sum(book.map(({ weight }) => weight));
const gross = (book) => sum(book.map(({ weight }) => Math.abs(weight)));

const histories = simulatePrices({ stocks: 12, bars: 1500, seed: 3 });
function withSectors(plain) {
  return { ...plain, stocks: plain.stocks.map((stock, i) => ({ ...stock, sector: 'abc'[i % 3] })) };
}
const market = withSectors(buildMarket(histories));

/** Random scores for every stock from day 300. */
function scoresTo(end) {
  const random = new Random(1);
  const rows = Int32Array.from(Array(12 * (end - 300)).keys());
  return {
    day: rows.map((row) => 300 + Math.floor(row / 12)),
    stock: rows.map((row) => row % 12),
    signal: new Int8Array(rows.length),
    score: Float64Array.from(rows, () => random.next()),
  };
}
const scores = scoresTo(1500);
const run = (options, trading = {}, signals = scores) =>
  backtest(market, signals, { strategy: { kind: 'portfolio', ...options }, ...trading });

describe('schedules', () => {
  test('a period starts at its first close, whatever the holidays', () => {
    const calendar = Float64Array.from(
      ['2024-03-27', '2024-03-28', '2024-04-02', '2024-04-07', '2024-04-08', '2024-05-01'],
      Date.parse,
    );
    const days = (period) => [...rebalanceDays(calendar, period)];
    expect(['week', 'month', 'quarter'].map(days)).toEqual([
      [0, 2, 4, 5],
      [0, 2, 5],
      [0, 2],
    ]);
  });

  // Day 0 is a Monday.
  const weekly = { ...FREE, strategy: { kind: 'follow', rebalance: 'week' } };
  const one = marketOf({ A: flat(16) });

  test('a buy or sell between rebalances waits for the next, unless it is a forecast that a later one replaced', () => {
    expect(brief(backtest(one, signalsOf(['hhbhhhhhhbs']), weekly))).toEqual(['01-08 buy 100 A', '01-15 sell 100 A']);
    expect(brief(backtest(one, signalsOf(['hhbhhhhh'], { score: [flat(8)] }), weekly))).toEqual([]);
  });

  test('top-k invests cash at once, and then swaps on schedule', () => {
    const signals = signalsOf(['.hhhhhhhh', '.hhhhhhhh'], { score: [[0, 2, ...flat(7, 0)], flat(9, 1)] });
    const result = backtest(marketOf({ A: flat(9), B: flat(9) }), signals, {
      ...FREE,
      strategy: { kind: 'top-k', k: 1, rebalance: 'week' },
    });
    expect(brief(result)).toEqual(['01-02 buy 100 A', '01-08 sell 100 A', '01-08 buy 100 B']);
  });

  test('your own strategy is called on schedule, sees sectors and volatility, and is cut to the caps', () => {
    const seen = [];
    function strategy({ date, sector, volatility }) {
      seen.push([date, sector('SIM0002'), volatility('SIM0002')]);
      return { SIM0001: 0.9, SIM0002: -0.2, SIM0004: 0.1 };
    }
    const limits = { kind: 'follow', rebalance: 'quarter', maxWeight: 0.3, maxSectorWeight: 0.2 };
    const result = backtest(market, NONE, { strategy: limits }, { strategy });
    const day = market.calendar.indexOf(Date.parse('2001-01-01'));
    expect(seen[4]).toEqual(['2001-01-01', 'b', riskModelOf(market).covarianceAt(day).volatility[1]]);
    expect(booksOf(result)[4].map(({ weight }) => +weight.toFixed(9))).toEqual([0.15, -0.2, 0.05]);
  });
});

describe('caps on signals', () => {
  test('a slot is cut to the cap, and a position that outgrows it is trimmed', () => {
    const result = backtest(marketOf({ A: [10, 10, 20, 20] }), signalsOf(['b']), {
      ...FREE,
      strategy: { kind: 'follow', maxWeight: 0.2 },
    });
    // 20 shares at 20 are 400 of 1,200, and 240 may stay.
    expect(brief(result)).toEqual(['01-01 buy 20 A', '01-03 sell 8 A']);
  });

  test("a sector's orders are cut alike, and the cap needs sectors", () => {
    const bars = { A: flat(3), B: flat(3), C: flat(3), D: flat(3) };
    const trade = (changes) =>
      backtest(marketOf(bars, changes), signalsOf(['b', 'b', 'b']), {
        ...FREE,
        strategy: { kind: 'follow', maxSectorWeight: 0.3 },
      });
    expect(brief(trade({ A: { sector: 'x' }, B: { sector: 'x' } })).sort()).toEqual([
      '01-01 buy 15 A',
      '01-01 buy 15 B',
      '01-01 buy 25 C',
    ]);
    expect(() => trade({})).toThrow(/table of symbols and sectors/);
  });
});

describe('given weights', () => {
  test("a date's rows are the whole portfolio, and an empty weight leaves a stock alone", () => {
    const signals = signalsOf(['hhh', 'h.h'], {
      weight: [
        [0.5, NaN, -0.2],
        [0.3, 0, 0.1],
      ],
    });
    const result = backtest(marketOf({ A: flat(4), B: flat(4) }), signals, { ...FREE, strategy: { kind: 'weights' } });
    expect(brief(result)).toEqual([
      '01-01 buy 50 A',
      '01-01 buy 30 B',
      '01-02 sell 30 B',
      '01-03 sell 50 A',
      '01-03 short 20 A',
      '01-03 buy 10 B',
    ]);
    expect(booksOf(result)[1]).toEqual([
      { date: dateOf(1), symbol: 'A', weight: 0.5 },
      { date: dateOf(1), symbol: 'B', weight: 0 },
    ]);
  });

  test("a portfolio's recorded weights repeat its trades", () => {
    const first = run({ short: true, maxHoldings: 6 });
    const { weights } = first;
    const signals = {
      day: Int32Array.from(weights, ({ date }) => market.calendar.indexOf(Date.parse(date))),
      stock: Int32Array.from(weights, ({ symbol }) => Number(symbol.slice(3)) - 1),
      signal: new Int8Array(weights.length),
      weight: Float64Array.from(weights, ({ weight }) => weight),
    };
    expect(backtest(market, signals, { strategy: { kind: 'weights' } }).orders).toEqual(first.orders);
  });
});

test('orders are whole lots, of one size or by symbol', () => {
  const two = marketOf({ A: flat(3, 3), B: flat(3, 7) });
  const trade = (lotSize) => backtest(two, signalsOf(['b', 'b']), { ...FREE, lotSize });
  expect(brief(trade(50))).toEqual(['01-01 buy 150 A', '01-01 buy 50 B']);
  expect(brief(trade({ A: 0.1 }))).toEqual(['01-01 buy 166.6 A', '01-01 buy 71 B']);
  expect(trade(100).flags.map(({ kind }) => kind)).toContain('dearer-than-slot');
  expect(() => trade({ Z: 5 })).toThrow(/lotSize: there are no prices for "Z"/);
});

describe('a portfolio', () => {
  test('is fully invested and long only, and gives more to the better score', () => {
    const result = run({});
    expect(result.performance.averageExposure).toBeGreaterThan(0.99);
    expect(result.weights.every(({ weight }) => weight > 0)).toBe(true);
    const byScore = booksOf(result)[0]
      .map(({ weight }, i) => [scores.score[i], weight])
      .sort(([a], [b]) => a - b);
    expect(byScore.every(([, weight], i) => i === 0 || weight > byScore[i - 1][1])).toBe(true);
  });

  test('needs no signals for its base weights', () => {
    const { volatility } = riskModelOf(market).covarianceAt(market.calendar.indexOf(Date.parse('2003-01-01')));
    const inverse = [...volatility].map((value) => 1 / value);
    const { weights } = run({ base: 'inverse-volatility', band: 0 }, {}, NONE);
    const book = weights.filter(({ date }) => date === '2003-01-01');
    for (const [i, value] of inverse.entries())
      expect(book[i].weight / total(book)).toBeCloseTo(value / sum(inverse), 9);
  });

  test('does not take a price that has stopped moving for a safe one', () => {
    const [{ symbol, time, close }, ...others] = simulatePrices({ stocks: 4, bars: 400 });
    const stale = buildMarket([{ symbol, time, close: close.map((_, bar) => close[Math.min(bar, 200)]) }, ...others]);
    const books = booksOf(backtest(stale, NONE, { strategy: { kind: 'portfolio', base: 'risk-parity' } }));
    const weightIn = (book) => total(book.filter((one) => one.symbol === symbol));
    expect([weightIn(books[5]) > 0, weightIn(books.at(-1))]).toEqual([true, 0]);
  });

  test('trades less where trading costs more', () => {
    const [free, cheap, dear] = [0, 10, 100].map(
      (costBps) => run({ rebalance: 'week' }, { costBps }).performance.turnover,
    );
    expect([free > 1.5 * cheap, cheap > 1.5 * dear]).toEqual([true, true]);
  });

  test.each([
    {},
    { base: 'minimum-variance' },
    { base: 'risk-parity', volatilityTarget: 0.1 },
    { short: true },
    { marketNeutral: true },
  ])('passes no cap with %o', (options) => {
    const books = booksOf(run({ ...options, maxWeight: 0.15, maxSectorWeight: 0.36, maxHoldings: 8 }));
    expect(books.length).toBeGreaterThan(50);
    for (const book of books) {
      expect(book.filter(({ weight }) => weight !== 0).length).toBeLessThanOrEqual(8);
      expect(Math.max(...book.map(({ weight }) => Math.abs(weight)))).toBeLessThanOrEqual(0.15);
      expect(gross(book)).toBeLessThan(1 + 1e-9);
      for (const sector of groupBy(book, ({ symbol }) => symbol.slice(3) % 3).values())
        expect(gross(sector)).toBeLessThanOrEqual(0.36);
    }
  });

  test('says what its caps leave in cash', () => {
    const { flags, weights } = run({ maxWeight: 0.05 });
    expect(weights.slice(0, 12).map(({ weight }) => weight)).toEqual(flat(12, 0.05));
    expect(flags.find(({ kind }) => kind === 'caps-leave-cash').message).toContain('up to 40% of equity');
  });

  test('sizes its sides evenly, as told, or to cancel their betas', () => {
    for (const book of booksOf(run({ short: true }))) expect(total(book)).toBeCloseTo(0, 9);
    for (const book of booksOf(run({ longShare: 0.8125 }, { maxLeverage: 1.6 })))
      expect(total(book) / gross(book)).toBeCloseTo(1 / 1.6, 9);
    expect(Math.abs(run({ marketNeutral: true }).benchmarks.holding.strategy.beta)).toBeLessThan(0.04);
    expect(() => run({ short: true }, {}, NONE)).toThrow(/score column/);
  });

  test.each([
    [{}, 0.1],
    [{ base: 'minimum-variance', rebalance: 'week' }, 0.3],
    [{ short: true }, 0.1],
  ])('meets a volatility target with %o', (options, volatilityTarget) => {
    const { volatility } = run({ ...options, volatilityTarget }, { maxLeverage: 4 }).performance;
    // Six stocks a side are harder to forecast: over other seeds they overshoot by 2 to 8%.
    expect(Math.abs(volatility / volatilityTarget - 1)).toBeLessThan(options.short ? 0.15 : 0.1);
  });

  test('never borrows past maxLeverage to meet it', () => {
    for (const book of booksOf(run({ volatilityTarget: 0.9 }, { maxLeverage: 1.2 })))
      expect(total(book)).toBeLessThan(1.2 + 1e-9);
  });

  test.each([{ base: 'minimum-variance' }, { marketNeutral: true }])('does not see later prices with %o', (options) => {
    const strategy = { kind: 'portfolio', ...options, volatilityTarget: 0.08, rebalance: 'week', maxSectorWeight: 0.4 };
    const early = backtest(withSectors(buildMarket(upTo(histories, market.calendar[699]))), scoresTo(700), {
      strategy,
    });
    expect(early.weights.length).toBeGreaterThan(300);
    expect(run(strategy).weights.slice(0, early.weights.length)).toEqual(early.weights);
  });

  test('makes room for the risk of a holding outside the study', () => {
    const trading = {
      strategy: { kind: 'portfolio', volatilityTarget: 0.1 },
      maxLeverage: 2,
      maxUsualVolumeShare: 'none',
    };
    const plan = (outside, extras = {}) => ordersFor(market, NONE, trading, { cash: 1e6, outside }, extras);
    const spent = ({ orders }) => sum(orders.map(({ shares, price }) => shares * price));
    // One that moves as the stocks do takes their place: the account is a fifth larger, and has 200,000 of them already.
    expect(spent(plan({ FUND: 2e5 })) / (1.2 * spent(plan({})) - 2e5)).toBeCloseTo(1, 1);
    expect(plan({ FUND: 2e5 })).toMatchObject({ equity: 1.2e6, outside: [{ symbol: 'FUND', value: 2e5 }] });
    const steady = { ...market.stocks[0], symbol: 'FUND', close: market.stocks[0].close.map(() => 100) };
    expect(spent(plan({ FUND: 2e5 }, { outsidePrices: [steady] })) / spent(plan({}))).toBeCloseTo(1.2, 1);
  });
});
