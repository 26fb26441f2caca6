import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { dateOf, FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const near = (value) => expect.closeTo(value, 8);
const flat = (count, price = 100) => new Array(count).fill(price);
const kinds = ({ flags }) => flags.map(({ kind }) => kind);
const SHORTING = { strategy: { kind: 'follow', short: true } };
const CLOSE_ONLY = { has: { open: false, range: false, volume: true } };

describe('the default rules', () => {
  test('100,000 buys what it can after 10 basis points, and the sale pays 10 more', () => {
    const { performance, trades } = backtest(marketOf({ A: [90, 100, 120, 110] }), signalsOf(['bhs']));
    expect(trades).toMatchObject([{ shares: near(100_000 / 100.1), entryPrice: 100, exitPrice: 110 }]);
    expect(performance.finalEquity).toBeCloseTo(109_780.22, 2);
  });

  test('a repeated buy, a sell with nothing held and a missing row change nothing', () => {
    const { orders } = tradeOne(flat(6), 'sbb.hs');
    expect(orders.map(({ action, date }) => [action, date])).toEqual([
      ['buy', dateOf(1)],
      ['sell', dateOf(5)],
    ]);
  });

  test('a position still open is marked at the last close and pays no exit', () => {
    const { trades, performance } = tradeOne([100, 100, 120], 'b', { cash: 1001, costBps: 10 });
    expect(trades).toMatchObject([{ exitReason: 'open', exitPrice: 120, exitDate: dateOf(2), pnl: near(199) }]);
    expect(performance).toMatchObject({ closedTrades: 0, winRate: NaN });
  });

  test('a slot is 1/N of equity, counting only the stocks then listed', () => {
    const market = marketOf({ A: flat(5), B: flat(5), C: [null, null, 100, 100, 100], D: [100, 100] });
    const { trades } = backtest(market, signalsOf(['b', '..b']), { ...FREE, cash: 900 });
    expect(trades.map(({ shares }) => shares)).toEqual([near(3), near(3)]);
  });

  test("a date that only one stock has does not give it everyone's slots", () => {
    const market = marketOf({ A: flat(3), B: [100, null, 100], C: [100, null, 100], D: [100, null, 100] });
    expect(backtest(market, signalsOf(['.b']), FREE).trades[0].shares).toBe(2.5);
  });

  test('sales pay for the purchases of the same open, and a shortfall is shared evenly', () => {
    const market = marketOf({ A: flat(3), B: flat(3), C: [100, 100, 80] });
    const result = backtest(market, signalsOf(['.b', '.b', 'bs']), { ...FREE, sizing: { slots: 1 } });
    expect(result.trades.map(({ shares }) => shares)).toEqual([10, 4, 4]);
    expect(kinds(result)).toContain('short-of-cash');
  });
});

describe('timing', () => {
  const bars = [100, [101, 105, 100, 104], 110];

  test.each([
    ['next-open', 101],
    ['next-close', 104],
    ['same-close', 100],
  ])('%s fills at %d, and only the impossible one is flagged', (fill, entryPrice) => {
    const result = tradeOne(bars, 'b', { fill });
    expect(result.trades).toMatchObject([{ entryPrice }]);
    expect(result.performance.benchmarkReturn).toBeCloseTo(110 / entryPrice - 1, 12);
    expect(kinds(result).includes('same-close')).toBe(fill === 'same-close');
  });

  test('without opens, orders fill at the next close and stops at the close that passes them', () => {
    const result = tradeOne([100, 104, 90], 'b', { stops: { stopLoss: 0.05 } }, CLOSE_ONLY);
    expect(result.trades).toMatchObject([{ entryPrice: 104, exitPrice: 90 }]);
    expect(kinds(result)).toContain('no-opens');
  });

  test('an order waits out a halt and a missed day', () => {
    const { trades } = tradeOne([100, 100, null, 125], 'b', {}, { tradable: Uint8Array.of(1, 0, 1) });
    expect(trades).toMatchObject([{ entryDate: dateOf(3), entryPrice: 125 }]);
  });

  test('the opposite signal withdraws an order that is still waiting', () => {
    expect(tradeOne(flat(3), 'bs', {}, { tradable: Uint8Array.of(1, 0, 1) }).trades).toEqual([]);
    const { trades } = tradeOne(flat(4), 'bsb', {}, { tradable: Uint8Array.of(1, 1, 0, 1) });
    expect(trades).toMatchObject([{ exitReason: 'open' }]);
  });

  test('a stock outside the universe is not bought, and one that leaves it is sold', () => {
    const { trades } = tradeOne(flat(6), 'bb.bb', {}, { member: Uint8Array.of(0, 1, 1, 0, 0, 0) });
    expect(trades).toMatchObject([{ entryDate: dateOf(2), exitDate: dateOf(4), exitReason: 'left-universe' }]);
  });
});

describe('stops', () => {
  test('a bar that opens beyond the target fills there, though it goes on to touch the stop', () => {
    const { trades } = tradeOne([100, 100, [108, 109, 90, 91]], 'b', { stops: { stopLoss: 0.05, takeProfit: 0.05 } });
    expect(trades).toMatchObject([{ exitPrice: 108, exitReason: 'take-profit' }]);
  });

  test('a high exactly at the target touches it', () => {
    const { trades } = tradeOne([100, [100, 110, 99, 101]], 'b', { stops: { takeProfit: 0.1 } });
    expect(trades).toMatchObject([{ exitPrice: 110, exitReason: 'take-profit' }]);
  });

  test('a trailing stop follows the highs of earlier bars only', () => {
    const bars = [100, [100, 120, 99, 118], [118, 119, 105, 106]];
    const { trades } = tradeOne(bars, 'b', { stops: { trailing: 0.1, stopLoss: 0.2 } });
    expect(trades).toMatchObject([{ exitPrice: 108, exitDate: dateOf(2), exitReason: 'trailing-stop' }]);
  });

  test.each(['next-open', 'next-close', 'same-close'])('a time stop holds for as many bars with %s fills', (fill) => {
    const { trades } = tradeOne(flat(7), 'bbbb', { fill, stops: { maxBars: 3 } });
    expect(trades).toMatchObject([{ bars: 3, exitReason: 'time-stop' }]);
  });

  test("a short's stop lies above it and its target below", () => {
    const options = { ...SHORTING, stops: { stopLoss: 0.05, takeProfit: 0.1 } };
    expect(tradeOne([100, [100, 106, 99, 101]], 's', options).trades).toMatchObject([{ exitPrice: 105, pnl: -50 }]);
    expect(tradeOne([100, [100, 101, 85, 88]], 's', options).trades).toMatchObject([{ exitPrice: 90, pnl: 100 }]);
  });

  test('after a partial exit the stops are measured from it, or from the entry if asked', () => {
    const bars = [100, [100, 126, 100, 126], 127];
    const stops = { takeProfit: 0.25, exitShare: 0.5 };
    const sharesSold = (more) => tradeOne(bars, 'b', { stops: { ...stops, ...more } }).trades.map((t) => t.shares);
    expect(sharesSold({})).toEqual([5, 5]);
    expect(sharesSold({ afterPartial: 'from-entry' })).toEqual([5, 2.5, 2.5]);
  });

  test('stops watched at the close ignore the range and fill like any order', () => {
    const bars = [100, [100, 100, 80, 99], 94, 93];
    const { trades } = tradeOne(bars, 'b', { stops: { stopLoss: 0.05, watch: 'close' } });
    expect(trades).toMatchObject([{ exitPrice: 93, exitReason: 'stop-loss' }]);
  });

  test('a signal to sell everything replaces a partial stop of the same close', () => {
    const { orders } = tradeOne([100, 100, 90], 'b.s', { stops: { stopLoss: 0.05, watch: 'close', exitShare: 0.5 } });
    expect(orders).toMatchObject([{ action: 'buy' }, { action: 'sell', shares: 10, reason: 'signal' }]);
  });

  test('a stop given in percent is refused with the cure', () => {
    expect(() => tradeOne(flat(2), 'b', { stops: { stopLoss: 5 } })).toThrow('0.05 for 5%');
  });
});

describe('costs and limits', () => {
  test('each side pays the basis points, half the spread and the commission', () => {
    const { trades, costs } = tradeOne(flat(3), 'bs', { cash: 1007, costBps: 10, spreadBps: 20, commission: 5 });
    expect(trades).toMatchObject([{ shares: near(10), costs: near(14), pnl: near(-14) }]);
    expect(costs).toMatchObject({ total: near(14), traded: near(2000), paidBps: near(70) });
  });

  test('shorts pay for their shares, and leverage for its cash, by the calendar', () => {
    const market = marketOf({ A: flat(3) }, {}, ['2019-12-31', '2020-01-01', '2024-01-01']);
    const short = backtest(market, signalsOf(['s']), { ...FREE, ...SHORTING, borrowRate: 0.02 });
    expect(short.trades).toMatchObject([{ costs: near(80) }]);
    const levered = backtest(market, signalsOf(['b']), {
      ...FREE,
      maxLeverage: 2,
      sizing: { scale: 3 },
      marginRate: 0.05,
    });
    expect(levered.trades).toMatchObject([{ shares: 20 }]);
    expect(levered.costs.interest).toBeCloseTo(200, 8);
  });

  test('equity below the maintenance margin closes everything at the next open', () => {
    const result = tradeOne([100, 100, 161, 170, 100], 's', SHORTING);
    expect(result.trades).toMatchObject([{ exitPrice: 170, exitReason: 'margin-call', pnl: -700 }]);
    expect(kinds(result)).toContain('margin-call');
  });

  test('a ruined account trades no more', () => {
    const result = tradeOne([100, 100, 300, 300, 300, 600], 's..bb', SHORTING);
    expect(result.performance).toMatchObject({ finalEquity: -1000, cagr: -1, closedTrades: 1 });
    expect(kinds(result)).toContain('ruin');
  });

  test('whole shares are whole at the quoted price, not the adjusted one', () => {
    const quoted = { quotedClose: Float64Array.of(300, 300, 300) };
    const { trades, orders } = tradeOne(flat(3, 120), 'bs', { wholeShares: true }, quoted);
    expect(orders).toMatchObject([
      { shares: 3, price: 300 },
      { shares: 3, price: 300 },
    ]);
    expect(trades).toMatchObject([{ shares: near(7.5), quotedShares: 3 }]);
  });

  test('a split between the order and its fill multiplies the shares', () => {
    const { trades } = tradeOne(flat(2, 25), 'b', { wholeShares: true }, { quotedClose: Float64Array.of(100, 25) });
    expect(trades).toMatchObject([{ quotedShares: 40 }]);
  });

  test('a cap on volume spreads the entry and the exit over several bars', () => {
    const volume = new Float64Array(8).fill(40);
    const { curves, trades } = tradeOne(flat(8), 'b...s', { maxVolumeShare: 0.1 }, { volume });
    expect([...curves.cash]).toEqual([1000, 600, 200, 0, 0, 400, 800, 1000].map(near));
    expect(trades.map(({ shares }) => shares)).toEqual([4, 4, 2].map(near));
  });

  test('a volume of zero is taken as unknown, and caps nothing', () => {
    const { trades, risk } = tradeOne(flat(2), 'b', { maxVolumeShare: 0.1 }, { volume: new Float64Array(2) });
    expect(trades).toMatchObject([{ shares: 10 }]);
    expect(risk[3].sentence).toContain('No fill has a known volume');
  });

  test('two currencies in one account are refused', () => {
    const market = marketOf({ A: flat(2), B: flat(2) }, { A: { currency: 'USD' }, B: { currency: 'EUR' } });
    expect(() => backtest(market, signalsOf(['b']))).toThrow(/A is in USD, B is in EUR. Trade each currency/);
  });
});

describe('delisting', () => {
  test('a stock whose prices end is sold at its last close, but only once that has become clear', () => {
    const result = backtest(marketOf({ A: [100, 100, 80], B: flat(14) }), signalsOf(['b']), FREE);
    expect(result.trades).toMatchObject([{ exitPrice: 80, exitDate: dateOf(2), exitReason: 'delisted' }]);
    expect([...result.curves.cash.subarray(11, 13)]).toEqual([500, 900]);
    expect(kinds(result)).toContain('delisted');
  });

  test('money in a halted stock stays locked, however long the halt', () => {
    const market = marketOf({ A: [100, 100, ...flat(30, null), 10], B: [...flat(25), ...flat(8, 200)] });
    const result = backtest(market, signalsOf(['b', `${'.'.repeat(20)}b`]), { ...FREE, sizing: { slots: 1 } });
    expect(result.trades).toMatchObject([{ symbol: 'A', exitPrice: 10, exitReason: 'open' }]);
    expect(result.performance.finalEquity).toBe(100);
    expect(kinds(result)).not.toContain('delisted');
  });

  test('a sale that waited through a long halt still fills when the stock comes back', () => {
    const market = marketOf({ A: [100, 100, ...flat(12, null), 80, 10], B: flat(16) });
    const { trades, performance } = backtest(market, signalsOf(['bs']), FREE);
    expect(trades.at(-1)).toMatchObject({ exitPrice: 80, exitReason: 'signal' });
    expect(performance.finalEquity).toBeCloseTo(500 + 400, 8);
  });

  test('a time stop counts the bars from before a long halt', () => {
    const market = marketOf({ A: [...flat(4), ...flat(12, null), ...flat(6)], B: flat(22) });
    const { trades } = backtest(market, signalsOf(['b']), { stops: { maxBars: 5 } });
    // Bought at the open of day 1, and held on days 1, 2, 3, 16 and 17.
    expect(trades.at(-1)).toMatchObject({ exitDate: dateOf(18), exitReason: 'time-stop' });
  });

  test.each([10, 300])('holding, too, takes the move to %d that ends a long halt', (price) => {
    const market = marketOf({ A: [100, 100, ...flat(12, null), price], B: flat(15) });
    expect(backtest(market, signalsOf(['b']), FREE).benchmarks.holding.finalEquity).toBeCloseTo(500 + 5 * price, 8);
  });

  test('a stated payout is what the strategy and the benchmark both get', () => {
    const { trades, performance } = tradeOne([50, 50, 53.7], 'b', { delistingPrices: { A: 54.2 } });
    expect(trades).toMatchObject([{ exitPrice: 54.2, exitReason: 'delisted' }]);
    expect(performance).toMatchObject({ totalReturn: near(0.084), benchmarkReturn: near(0.084) });
  });
});

test('a stop that closes a position leaves the order to reverse it standing', () => {
  const options = { fill: 'next-close', strategy: { kind: 'follow', short: true }, stops: { stopLoss: 0.05 } };
  expect(tradeOne([100, 100, 100, 90, 81], 'b.s', options).trades).toMatchObject([
    { side: 'long', exitPrice: 90, exitReason: 'stop-loss' },
    { side: 'short', entryPrice: 90, pnl: near(90) },
  ]);
});

test('a gap against a short position leaves less to buy with at that open', () => {
  // At 125, the 5 shares short are worth 625 of an equity of 875, which leaves 250 under the limit.
  const market = marketOf({ A: [100, 100, 125], B: flat(3) });
  const options = { ...FREE, strategy: { kind: 'follow', short: true } };
  const { trades, curves } = backtest(market, signalsOf(['s', '.b']), options);
  expect(trades[1]).toMatchObject({ symbol: 'B', shares: near(2.5) });
  expect(curves.grossExposure.at(-1)).toBeCloseTo(1, 12);
});

test('in a wide market, every fill still has the price of its own stock and day', () => {
  const priceOf = (stock, day) => 100 + stock + day / 100;
  const bars = flat(600).map((_, stock) => flat(50).map((_, day) => ((stock + day) % 7 ? priceOf(stock, day) : null)));
  const { trades, orders } = backtest(marketOf({ ...bars }), signalsOf(flat(600, 'b..s.'.repeat(10))), { cash: 1e6 });
  const dayOf = (date) => (Date.parse(date) - Date.parse(dateOf(0))) / 86_400_000;
  expect(trades.length).toBeGreaterThan(5000);
  expect(orders.length).toBeGreaterThan(10_000);
  expect(trades.filter(({ symbol, exitDate, exitPrice }) => exitPrice !== priceOf(+symbol, dayOf(exitDate)))).toEqual(
    [],
  );
});

test('an order due on a bar with no open fills at its close, and no stop fires on the range before that', () => {
  const column = (...values) => Float64Array.from(values);
  const market = buildMarket([
    {
      symbol: 'A',
      time: column(0, 1, 2).map((day) => Date.parse(dateOf(day))),
      open: column(100, NaN, 100),
      high: column(101, 102, 103),
      low: column(99, 90, 99),
      close: column(100, 100, 102),
    },
  ]);
  const { trades } = backtest(market, signalsOf(['bbb']), { ...FREE, stops: { stopLoss: 0.05 } });
  expect(trades).toMatchObject([{ entryDate: dateOf(1), entryPrice: 100, exitReason: 'open' }]);
});
