import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { dateOf, FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const flat = (count, price = 100) => new Array(count).fill(price);
const brief = ({ orders }) =>
  orders.map(
    ({ date, action, symbol, shares }) => `${Number(date.slice(8)) - 1} ${action} ${+shares.toFixed(6)} ${symbol}`,
  );

describe('follow', () => {
  test('with shorts, each call reverses the other', () => {
    const result = tradeOne(flat(4), 'sbb', { strategy: { kind: 'follow', short: true } });
    expect(brief(result)).toEqual(['0 short 10 A', '1 cover 10 A', '1 buy 10 A']);
  });

  test('starting invested buys every stock that is not called a sell', () => {
    const market = marketOf({ A: flat(2), B: flat(2), C: flat(2), D: flat(2) });
    const options = { ...FREE, strategy: { kind: 'follow', startInvested: true } };
    expect(brief(backtest(market, signalsOf(['hh', 's', 'b']), options))).toEqual([
      '0 buy 2.5 A',
      '0 buy 2.5 D',
      '0 buy 2.5 C',
    ]);
  });
});

describe('threshold', () => {
  const options = { ...FREE, strategy: { kind: 'threshold' } };

  test('buys above 1%, sells half on each predicted fall, and fills the slot again', () => {
    const signals = signalsOf(['hhhhhh'], { expectedReturn: [[0.005, 0.02, 0.02, -0.01, -0.01, 0.02]] });
    expect(brief(backtest(marketOf({ A: flat(6) }), signals, options))).toEqual([
      '1 buy 10 A',
      '3 sell 5 A',
      '4 sell 2.5 A',
      '5 buy 7.5 A',
    ]);
  });

  test('says what it needs', () => {
    expect(() => tradeOne(flat(2), 'b', options)).toThrow('expected_return');
  });
});

test('pyramid adds a unit on each repeated call and reverses to one unit on the opposite call', () => {
  const options = { cash: 500_000, fill: 'same-close', strategy: { kind: 'pyramid' } };
  const result = tradeOne([10, 12, 13, 14, 11], 'bbhss', options);
  expect(brief(result)).toEqual(['0 buy 100 A', '1 buy 100 A', '3 sell 200 A', '3 short 100 A', '4 short 100 A']);
  expect(result.trades).toMatchObject([
    { entryPrice: 11, pnl: 600 },
    { side: 'short', entryPrice: 12.5, pnl: 300 },
  ]);
});

describe('top-k', () => {
  const market = marketOf({ A: flat(3), B: flat(3), C: flat(3), D: flat(3) });
  const score = [
    [4, 1, 1],
    [3, 2, 2],
    [2, 3, 3],
    [1, 4, 4],
  ];
  const run = (more) =>
    brief(backtest(market, signalsOf(flat(4, 'hhh'), { score }), { ...FREE, strategy: { kind: 'top-k', ...more } }));

  test('swaps the worst holding for the best outsider, no faster than the limit', () => {
    expect(run({ k: 2 })).toEqual(['0 buy 5 A', '0 buy 5 B', '1 sell 5 A', '1 buy 5 D', '2 sell 5 B', '2 buy 5 C']);
  });

  test('long and short, it puts half of the equity on each side', () => {
    expect(run({ k: 1, short: true })).toEqual([
      '0 buy 5 A',
      '0 short 5 D',
      '1 sell 5 A',
      '1 cover 5 D',
      '1 buy 5 D',
      '1 short 5 A',
    ]);
  });

  test('with fewer stocks than k, it holds them all', () => {
    expect(run({ k: 10 })).toEqual(['A', 'B', 'C', 'D'].map((symbol) => `0 buy 2.5 ${symbol}`));
  });
});

describe('sizing', () => {
  test('a stock half as volatile gets twice the money', () => {
    const zigzag = (step) => flat(13).map((_, i) => 100 * (1 + step) ** Math.ceil(i / 2) * (1 - step) ** (i >> 1));
    const calls = flat(2, `${'.'.repeat(12)}b`);
    const market = marketOf({ A: zigzag(0.01), B: zigzag(0.02) });
    const { orders } = backtest(market, signalsOf(calls), {
      ...FREE,
      cash: 900,
      sizing: { kind: 'inverse-volatility' },
    });
    expect(orders.map(({ shares, price }) => Math.round(shares * price))).toEqual([600, 300]);
  });

  test("confidence is the call's probability, or else the size of its score", () => {
    const sized = (numbers) =>
      brief(backtest(marketOf({ A: flat(1) }), signalsOf(['b'], numbers), { ...FREE, sizing: { kind: 'confidence' } }));
    expect(sized({ probabilities: [[[0.1, 0.3, 0.6]]] })).toEqual(['0 buy 6 A']);
    expect(sized({ score: [[0.75]] })).toEqual(['0 buy 7.5 A']);
    expect(() => sized({})).toThrow('p_buy');
  });

  test('a fixed amount ignores the equity', () => {
    expect(brief(tradeOne(flat(2), 'b', { sizing: { amount: 300 } }))).toEqual(['0 buy 3 A']);
  });
});

describe("a user's own strategy", () => {
  const market = marketOf({ A: [100, 100, 100, 100, 200], B: [null, null, 50, 50, 50] });
  const run = (strategy) => backtest(market, signalsOf(['bhhhh']), FREE, { strategy });

  test('moves positions to the weights it returns', () => {
    const plan = {
      [dateOf(0)]: { A: 0.8 },
      [dateOf(1)]: { A: 0.8 },
      [dateOf(2)]: { A: 0.2, B: -0.5 },
      [dateOf(3)]: { B: 0 },
    };
    expect(brief(run(({ date }) => plan[date]))).toEqual(['0 buy 8 A', '2 sell 6 A', '2 short 10 B', '3 cover 10 B']);
  });

  test('is given copies that end at the current bar, and no stock before its listing', () => {
    const seen = [];
    run(({ history, symbols }) => {
      seen.push([
        new Float64Array(history('A', 1e9).close.buffer).length,
        history('B', 2).close.length,
        symbols.join(''),
      ]);
      history('A', 9).close.fill(0);
    });
    expect(seen).toEqual([
      [1, 0, 'A'],
      [2, 0, 'A'],
      [3, 1, 'AB'],
      [4, 2, 'AB'],
      [5, 2, 'AB'],
    ]);
    expect(market.stocks[0].close[0]).toBe(100);
  });

  test.each([
    [() => ({ a: 1 }), 'Did you mean "A"'],
    [() => ({ A: NaN }), 'weight of NaN on 2024-01-01'],
    [async () => ({ A: 1 }), 'cannot be async'],
  ])('is told what is wrong with its answer', (strategy, message) => {
    expect(() => run(strategy)).toThrow(message);
  });
});
