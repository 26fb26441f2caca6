import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { quotedWalk } from '../market/quoted-walk.ts';
import { dateOf, FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const near = (value) => expect.closeTo(value, 8);
const flat = (count, price = 100) => new Array(count).fill(price);
const volumes = (...values) => ({ volume: Float64Array.from(values) });
const brief = (orders) => orders.map(({ symbol, action, shares }) => `${action} ${shares} ${symbol}`);
const NO_LIMIT = { maxUsualVolumeShare: 'none' };

/** Buys after each fall and sells after each rise. */
function reversal(market) {
  const calls = ({ close }) => Array.from(close, (price, bar) => (price < close[bar - 1] ? 'b' : 's')).join('');
  return signalsOf(market.stocks.map(calls));
}

describe('default costs', () => {
  // 4,000 shares at 100 are a hundredth of the benchmark stock's 40 million, so the implied half spread is 8 × ∛100 bps.
  const halfSpread = 8e-4 * Math.cbrt(100);
  const buy = (options) =>
    tradeOne(
      flat(2),
      'b',
      { costBps: undefined, strategy: { kind: 'pyramid', unit: 40 }, cash: 1e5, ...options },
      volumes(4000, 1e9),
    );

  test("a fill pays half the spread and its impact, by the bars before it and not its own bar's volume", () => {
    // 40 shares are 1% of the volume: a tenth of the 2% volatility that a new stock is given.
    expect(buy().costs.paidBps).toBeCloseTo(1e4 * halfSpread + 20, 8);
  });

  test('a stated cost is the whole cost, and a stated spread counts where it is the wider', () => {
    expect(buy({ costBps: 3 }).costs).toMatchObject({ paidBps: near(3), capacity: NaN });
    expect(buy({ spreadBps: 200 }).costs.paidBps).toBeCloseTo(120, 8);
  });

  test('a small order in a liquid stock pays the floor, and so does any order in an index', () => {
    const liquid = buildMarket([quotedWalk()]);
    expect(backtest(liquid, reversal(liquid)).costs.paidBps).toBeCloseTo(10, 6);
    const index = buildMarket([{ ...quotedWalk(), volume: undefined }]);
    expect(backtest(index, reversal(index), { cash: 1e12 }).costs).toMatchObject({ paidBps: near(10), capacity: NaN });
  });

  test.each([
    ['real opens', {}, {}],
    ['copied opens', { copiesOpens: true }, {}],
    ['a target inside the spread', {}, { stops: { takeProfit: 0.02 } }],
    ["the signal's own close", {}, { fill: 'same-close' }],
  ])('the bounce between bid and ask earns nothing with %s', (_, quotes, options) => {
    const market = buildMarket([quotedWalk({ spread: 0.03, ...quotes })]);
    const { performance, benchmarks } = backtest(market, reversal(market), options);
    expect(performance.totalReturn).toBeLessThan(-0.5);
    expect(benchmarks.lastMove.totalReturn).toBeLessThan(-0.5);
  });

  test.each([1e4, 1e9])('from %d in cash, the capacity is the account at which a rerun has no lead', (cash) => {
    const market = buildMarket([quotedWalk({ bars: 300, volume: 1e6 })]);
    const [{ open }] = market.stocks;
    const foresight = signalsOf([Array.from(open, (_, bar) => (open[bar + 2] > open[bar + 1] ? 'b' : 's')).join('')]);
    const rerun = (size) => backtest(market, foresight, { ...NO_LIMIT, cash: size });
    const lead = ({ performance, benchmarks }) => performance.finalEquity - benchmarks.atExposure.finalEquity;
    const { capacity } = rerun(cash).costs;
    expect(lead(rerun(capacity / 1.5))).toBeGreaterThan(0);
    expect(lead(rerun(capacity * 1.5))).toBeLessThan(0);
  });

  test('a strategy with no lead at any size has no capacity', () => {
    const market = buildMarket([quotedWalk({ spread: 0.03 })]);
    expect(backtest(market, reversal(market)).costs.capacity).toBe(0);
  });
});

describe('the limit on volume', () => {
  const cashOf = (...given) => [...tradeOne(...given).curves.cash];

  test('an order takes 5% of the usual volume, whatever a busy bar trades, and the rest waits', () => {
    expect(cashOf(flat(7), '..b', {}, volumes(80, 80, 80, 9000, 9000, 80, 80))).toEqual(
      [1000, 600, 200, 0, 0].map(near),
    );
  });

  test('it never takes more than the bar traded, and nothing from a bare quote', () => {
    expect(cashOf(flat(6), '..b', {}, volumes(80, 80, 80, 1, 0, 80))).toEqual([1000, 900, 900, 500].map(near));
  });

  test.each([
    ['it is turned off', NO_LIMIT, 1],
    ['volume is missing', {}, NaN],
    ["a share of the bar's own volume is set in its place", { maxVolumeShare: 0.5 }, 20],
  ])('it does not hold where %s', (_, options, volume) => {
    expect(cashOf(flat(2), 'b', options, volumes(volume, volume))).toEqual([1000, 0]);
  });

  test('one whole share can always trade', () => {
    expect(cashOf(flat(3), 'b', { wholeShares: true }, volumes(3, 3, 3))).toEqual([1000, 900, 800]);
  });

  test('top-k finishes a purchase that it began, and one that a slow sale pays for', () => {
    const market = marketOf({ A: flat(9), B: flat(9) }, { A: volumes(...flat(9, 80)) });
    const score = [[...flat(4, 1), ...flat(5, -1)], flat(9, 0)];
    const signals = signalsOf(flat(2, 'h'.repeat(9)), { score });
    const { trades, curves } = backtest(market, signals, { ...FREE, strategy: { kind: 'top-k', k: 1 } });
    expect([...curves.cash]).toEqual([1000, 600, 200, 0, 0, 0, 0, 0, 0].map(near));
    expect(trades.at(-1)).toMatchObject({ symbol: 'B', entryDate: dateOf(5), shares: near(10) });
  });

  test('daily orders are cut to it, and only the part of a sale that can fill pays for purchases', () => {
    const market = marketOf({ A: [10], B: [10], C: [10] }, { A: volumes(400), C: volumes(1000) });
    const holdings = { cash: 100, shares: { C: 290 } };
    const plan = ordersFor(market, signalsOf(['b', 'b', 's']), FREE, holdings);
    expect(brief(plan.wanted)).toEqual(['buy 100 A', 'buy 100 B', 'sell 290 C']);
    // 600 in cash is half of what 20 A and 100 B cost.
    expect(brief(plan.orders)).toEqual(['sell 50 C', 'buy 10 A', 'buy 50 B']);
    expect(plan.cappedByVolume).toEqual(['C', 'A']);
  });

  test('daily orders open no short while part of the long position is left', () => {
    const options = { ...FREE, strategy: { kind: 'follow', short: true } };
    const plan = ordersFor(marketOf({ A: [10] }, { A: volumes(400) }), signalsOf(['s']), options, {
      cash: 0,
      shares: { A: 50 },
    });
    expect(brief(plan.orders)).toEqual(['sell 20 A']);
  });
});
