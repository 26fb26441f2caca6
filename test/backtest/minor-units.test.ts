import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { parsePrices } from '../../src/io/prices/read-prices.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { orderBlocks } from '../../src/report/daily/daily-blocks.ts';
import { dateOf, FREE, marketOf, signalsOf } from './support.ts';

const PENCE = { currency: 'GBX' };

async function marketOfFile(name, header, close) {
  const { histories } = await parsePrices(Buffer.from(`Date,${header}\n2024-01-01,${close}\n`), `${name}.csv`);
  return buildMarket(histories);
}

test.each([
  ['VOD.L', 'Close', 139.2],
  ['VOD', 'Close (GBp)', 139.2],
  ['VOD', 'Close (GBX)', 139.2],
  ['VOD.L', 'Close (GBP)', 1.392],
  ['VOD.L', 'Close', '£1.392'],
  ['SOL.JO', 'Close', 139.2],
  ['SOL', 'Close (ZAc)', 139.2],
  ['TEVA.TA', 'Close', 139.2],
  ['TEVA', 'Close (ILA)', 139.2],
  ['VOD', 'Close', 1.392],
])('1,000 shares of %s with a %s of %s, and 5,000 in cash, are worth 6,392', async (symbol, header, close) => {
  const market = await marketOfFile(symbol, header, close);
  const { equity } = ordersFor(market, signalsOf(['h']), FREE, { cash: 5000, shares: { [symbol]: 1000 } });
  expect(equity).toBeCloseTo(6392, 8);
});

test('orders in pence beside orders in pounds keep their quotes, and are valued in pounds', () => {
  const market = marketOf(
    { A: [200, 250], B: [20, 20], C: [100, 125] },
    { A: PENCE, B: { currency: 'GBP' }, C: PENCE },
  );
  const holdings = { cash: 1000, shares: { C: 400 }, entries: { C: { price: 120, date: dateOf(0) } } };
  const plan = ordersFor(market, signalsOf(['.b', '.b', '.h']), { ...FREE, stops: { stopLoss: 0.1 } }, holdings);
  const [orders, stops] = orderBlocks(plan).map(({ rows }) => rows.map((row) => row.slice(0, 5)));
  expect(plan.equity).toBe(1500);
  expect(orders).toEqual([
    ['A', 'Buy', 200, 250, 500],
    ['B', 'Buy', 25, 20, 500],
  ]);
  expect(stops).toEqual([
    ['A', 'Sell', 200, 225, 450],
    ['B', 'Sell', 25, 18, 450],
    ['C', 'Sell', 400, 108, 432],
  ]);
});

test('a backtest buys whole shares at their worth in pounds, and reports their quotes', () => {
  // £1,000 less £5 of commission buys 33 shares at £30. They gain £3 each, less £10 of commissions.
  const market = marketOf({ A: [3000, 3000, 3300, 3300] }, { A: PENCE });
  const { trades } = backtest(market, signalsOf(['b.s.']), { ...FREE, wholeShares: true, commission: 5 });
  const near = (value) => expect.closeTo(value, 8);
  expect(trades).toMatchObject([
    {
      shares: near(33),
      quotedShares: 33,
      entryPrice: 3000,
      quotedEntryPrice: near(3000),
      exitPrice: 3300,
      pnl: near(89),
    },
  ]);
});

test("a delisted stock's last payment is in pence too", () => {
  const market = marketOf({ A: [200, 200, 200, null], B: [1, 1, 1, 1] }, { A: PENCE });
  const { trades } = backtest(market, signalsOf(['b..', '...']), { ...FREE, delistingPrices: { A: 100 } });
  expect(trades).toMatchObject([{ quotedShares: 250, exitPrice: 100, pnl: -250 }]);
});

test('spreads, price impact and limits of volume are the same in pence as in pounds', () => {
  const prices = Array.from({ length: 80 }, (_, day) => 31.4159 + Math.sin(day * day));
  const volume = new Float64Array(80).fill(20_000);
  const signals = signalsOf(['...b......s.........'.repeat(4)]);
  const [pounds, pence] = [
    marketOf({ A: prices }, { A: { volume, currency: 'GBP' } }),
    marketOf({ A: prices.map((price) => 100 * price) }, { A: { volume, ...PENCE } }),
  ].map((market) => backtest(market, signals, { wholeShares: true }).trades);
  expect(pounds.length).toBeGreaterThan(4);
  expect(pence).toMatchObject(
    pounds.map(({ quotedShares, pnl, costs }) => ({
      quotedShares,
      pnl: expect.closeTo(pnl, 6),
      costs: expect.closeTo(costs, 6),
    })),
  );
});
