import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { history } from '../market/histories.ts';
import { dateOf, FREE, marketOf, signalsOf } from './support.ts';

const brief = (orders) => orders.map(({ symbol, action, shares }) => `${action} ${shares} ${symbol}`);
const market = marketOf({ A: [10], B: [20], C: [100] });

test('purchases are all cut by one factor to fit the cash, costs included', () => {
  // Equity of 3,000 makes slots of 1,000, but only 500 is cash: a quarter of the 1,980 wanted, after 1% in costs.
  const plan = ordersFor(market, signalsOf(['b', 'b', 'h']), { costBps: 100 }, { cash: 500, shares: { C: 25 } });
  expect(brief(plan.wanted)).toEqual(['buy 99 A', 'buy 49 B']);
  expect(brief(plan.orders)).toEqual(['buy 24 A', 'buy 12 B']);
  expect(plan.equity).toBe(3000);
});

test('sales come first and pay for purchases, and with no cash nothing is bought', () => {
  const holdings = { cash: 0, shares: { C: 30 } };
  expect(brief(ordersFor(market, signalsOf(['b', 'h', 's']), FREE, holdings).orders)).toEqual([
    'sell 30 C',
    'buy 100 A',
  ]);
  expect(ordersFor(market, signalsOf(['b', 'h', 'h']), FREE, holdings).orders).toEqual([]);
});

test('stops rest under what is kept or bought, from the best price since entry or from the last close', () => {
  const prices = marketOf({ A: [100, 125, 120], B: [50, 50, 50], C: [10, 10, 10] });
  const options = { ...FREE, stops: { stopLoss: 0.1, trailing: 0.2, takeProfit: 0.5 } };
  const holdings = { cash: 500, shares: { A: 5, C: 10 }, entries: { A: { price: 100, date: dateOf(0) } } };
  const { stops } = ordersFor(prices, signalsOf(['..h', '..b', '..s']), options, holdings);
  expect(stops.map(({ symbol, shares, reason, price }) => [symbol, shares, reason, price])).toEqual([
    ['A', 5, 'trailing-stop', 100],
    ['A', 5, 'take-profit', 150],
    ['B', 8, 'stop-loss', 45],
    ['B', 8, 'take-profit', 75],
  ]);
});

test('after a mended split, the cap on volume counts the shares that really traded', () => {
  const split = history({ close: [400, 100, 100, 100], split: [1, 4, 1, 1], volume: [25, 100, 100, 100] });
  const { trades } = backtest(buildMarket([split]), signalsOf(['..b']), { ...FREE, maxVolumeShare: 0.05 });
  expect(trades).toMatchObject([{ quotedShares: 5 }]);
});
