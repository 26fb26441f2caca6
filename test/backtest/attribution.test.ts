import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { simulatedMarket } from '../support/market.ts';
import { FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const closeTo = (figures) =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, expect.closeTo(value, 10)]));

const SECTORS = { A: { sector: 'Tech' }, B: { sector: 'Tech' }, C: { sector: 'Oil' }, D: { sector: 'Oil' } };
const PRICES = { A: [100, 120, 132], B: [100, 100, 100], C: [100, 100, 110], D: [100, 100, 100] };

/** Half of 1,000 goes into A at the first close, and stays. Each fill costs 2. */
const halfInA = (changes?) =>
  backtest(marketOf(PRICES, changes), signalsOf(['b']), {
    ...FREE,
    fill: 'same-close',
    commission: 2,
    sizing: { amount: 502 },
  });

test('the parts of a return, worked by hand', () => {
  // Equity is 998, 1,098 and 1,158, of which A is 500, 600 and 660. Holding is 1,000, 1,050 and 1,105.
  const exposure = (600 / 1098 + 660 / 1158) / 2;
  const market = exposure * (998 * 0.05 + (1098 * 55) / 1050);
  const timing = 500 * 0.05 + (600 * 55) / 1050 - market;
  // Tech rose 10% and 5%, and the average stock 5% and 5%.
  const sectors = 500 * (0.1 - 0.05) + 600 * (0.05 - 0.05);
  // A over its sector, and the average stock over holding.
  const selection = 500 * (0.2 - 0.1) + 600 * (0.1 - 0.05) + 600 * (0.05 - 55 / 1050);
  const common = { market: market / 1000, timing: timing / 1000, interest: 0, costs: -0.002 };
  expect(halfInA(SECTORS).attribution).toEqual(
    closeTo({ ...common, sectors: sectors / 1000, selection: selection / 1000 }),
  );
  expect(halfInA().attribution).toEqual(closeTo({ ...common, selection: (sectors + selection) / 1000 }));
});

test('the weights held, worked by hand', () => {
  const { largestWeights, sectorWeights } = halfInA(SECTORS).curves;
  const held = [500 / 998, 600 / 1098, 660 / 1158].map((weight) => expect.closeTo(weight, 10));
  const listed = (curves) => curves.map(({ name, weights }) => [name, [...weights]]);
  expect(listed(largestWeights)).toEqual([['A', held]]);
  expect(listed(sectorWeights)).toEqual([
    ['Tech', held],
    ['Oil', [0, 0, 0]],
  ]);
});

test('buying everything at the first open is all market', () => {
  const market = marketOf({ A: [10, [11, 12, 11, 12], 15], B: [20, [19, 19, 18, 18], 17] });
  const { attribution, performance } = backtest(market, signalsOf(['b', 'b']), FREE);
  const total = (15 / 11 + 17 / 19) / 2 - 1;
  expect(performance.totalReturn).toBeCloseTo(total, 10);
  expect(attribution).toEqual(closeTo({ market: total, timing: 0, selection: 0, interest: 0, costs: 0 }));
});

test('one stock has timing, and no choice of stocks', () => {
  // It is invested at one close in two, and so misses half of a rise of 20%.
  const { attribution } = tradeOne([10, 10, [10, 12, 10, 12]], 'bs');
  expect(attribution).toEqual(closeTo({ market: 0.1, timing: -0.1, interest: 0, costs: 0 }));
});

test('idle cash is all interest', () => {
  const { attribution } = tradeOne([10, 11], 'h', { riskFreeRate: 0.36525 });
  expect(attribution).toEqual(closeTo({ market: 0, timing: 0, interest: 0.001, costs: 0 }));
});

test('with shorts, loans and stops, the parts add up, and stocks that move as one leave nothing to choose', () => {
  const [stock] = simulatedMarket({ stocks: 1, bars: 300 }).stocks;
  const bars = Array.from(stock.close, (close, i) => [stock.open[i], stock.high[i], stock.low[i], close]);
  const market = marketOf({ A: bars, B: bars, C: bars, D: bars }, SECTORS);
  const random = new Random(1);
  const signals = signalsOf(market.stocks.map(() => bars.map(() => 'bhhhs'[random.below(5)]).join('')));
  const trading = {
    strategy: { kind: 'follow', short: true },
    maxLeverage: 2,
    sizing: { scale: 2 },
    riskFreeRate: 0.03,
  };
  expect(backtest(market, signals, trading).attribution).toMatchObject(closeTo({ sectors: 0, selection: 0 }));
  const { attribution, performance } = backtest(market, signals, { ...trading, stops: { stopLoss: 0.02 } });
  expect(Object.values(attribution).reduce((a, b) => a + b)).toBeCloseTo(performance.totalReturn, 12);
});
