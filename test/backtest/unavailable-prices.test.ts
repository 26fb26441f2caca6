import { describe, expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { quotedWalk } from '../market/quoted-walk.ts';
import { dateOf, FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const flat = (count, price = 100) => new Array(count).fill(price);
const traded = (price) => [price, price * 1.01, price * 0.99, price];
const messageOf = ({ flags }, wanted) => flags.find(({ kind }) => kind === wanted)?.message;
const SHORTING = { strategy: { kind: 'follow', short: true } };

describe('a bar locked at a price limit', () => {
  const rise = [traded(100), traded(100), 110, 121, traded(125)];
  const fall = [traded(100), traded(100), 90, 81, traded(75)];

  test('on the way up, holds back a purchase, for the benchmarks too', () => {
    const result = tradeOne(rise, '.b');
    expect(result.trades).toMatchObject([{ entryDate: dateOf(4), entryPrice: 125 }]);
    expect(result.performance.benchmarkReturn).toBe(0);
    expect(result.benchmarks.lastMove.totalReturn).toBe(0);
    expect(messageOf(result, 'limit-locked')).toContain('Orders for A waited');
  });

  test.each([
    ['a sale', fall, 'bs', {}, 75],
    ['a stop', fall, 'b', { stops: { stopLoss: 0.05 } }, 75],
    ['a stop, though the price comes back', [...fall.slice(0, 3), traded(99)], 'b', { stops: { stopLoss: 0.05 } }, 99],
    ["a short's stop", rise, 's', { ...SHORTING, stops: { stopLoss: 0.05 } }, 125],
  ])('holds back %s', (_, bars, calls, options, exitPrice) => {
    expect(tradeOne(bars, calls, options).trades).toMatchObject([{ exitPrice, exitDate: dateOf(bars.length - 1) }]);
  });

  test('holds back a short sale on the way down, but lets the other side trade', () => {
    expect(tradeOne(fall, '.s', SHORTING).trades).toMatchObject([{ entryPrice: 75 }]);
    expect(tradeOne(fall, '.b').trades).toMatchObject([{ entryPrice: 90 }]);
    expect(tradeOne(rise, 'bs').trades).toMatchObject([{ exitPrice: 110 }]);
  });

  test.each([
    ['closes alone', [100, 100, 100, 110, 121], 110],
    ['a thin stock with single trades', [traded(100), 101, traded(100), 110, 121], 110],
    ['a small move', [...flat(3, traded(100)), 101, 121], 101],
    ["one tick of a penny stock's", [...flat(3, traded(0.25)), 0.26, 0.3], 0.26],
  ])('is not seen in %s', (_, bars, entryPrice) => {
    expect(tradeOne(bars, '..b').trades).toMatchObject([{ entryPrice }]);
  });
});

describe('an open that copies the last close', () => {
  const history = quotedWalk({ bars: 100, copiesOpens: true });
  const buyOn = (bar, changes = {}) =>
    backtest(buildMarket([{ ...history, ...changes }]), signalsOf([`${'.'.repeat(bar - 1)}b`]), FREE);
  const every = (milliseconds) => ({ time: history.time.map((_, bar) => history.time[0] + bar * milliseconds) });

  test('gives way to the close after 60 such bars, for holding too', () => {
    const result = buyOn(61);
    expect(result.trades[0].entryPrice).toBe(history.close[61]);
    expect(result.performance.benchmarkReturn).toBeCloseTo(history.close[99] / history.close[61] - 1, 12);
    expect(messageOf(result, 'copied-opens')).toContain('the opens of A');
  });

  test.each([
    ['before that', 60, {}],
    ['for a coin', 80, { symbol: 'BTC-USD' }],
    ['for anything that trades all week', 80, every(86_400_000)],
    ['on intraday bars', 80, every(300_000)],
  ])('is real %s', (_, bar, changes) => {
    expect(buyOn(bar, changes).trades[0].entryPrice).toBe(history.open[bar]);
  });
});

describe('a slot', () => {
  // The calendar starts on a Monday, so days 5 and 6 are a weekend.
  const week = [...flat(5), null, null, ...flat(2)];
  const coinsAndStocks = (days) =>
    marketOf({ C1: flat(days), C2: flat(days), S1: week.slice(0, days), S2: week.slice(0, days) });

  test('is a quarter for two coins beside two stocks, on a Saturday too', () => {
    expect(backtest(coinsAndStocks(9), signalsOf(['.....b']), FREE).trades).toMatchObject([{ shares: 2.5 }]);
    const { orders } = ordersFor(coinsAndStocks(7), signalsOf(['......b']), FREE, { cash: 4000 });
    expect(orders).toMatchObject([{ shares: 10 }]);
  });

  test('is kept for a halted stock', () => {
    const market = marketOf({ A: flat(30), B: [100, ...flat(28, null), 100] });
    expect(backtest(market, signalsOf([`${'.'.repeat(20)}b`]), FREE).trades).toMatchObject([{ shares: 5 }]);
  });

  test('that buys no whole share has its order named', () => {
    const given = [marketOf({ CHEAP: flat(3), DEAR: flat(3, 600) }), signalsOf(['.b', '.bb'])];
    const result = backtest(...given, { ...FREE, wholeShares: true });
    expect(messageOf(result, 'dearer-than-slot')).toContain(`Orders for DEAR (${dateOf(1)}) were dropped`);
    expect(ordersFor(...given, FREE, { cash: 1000 }).tooDear).toEqual(['DEAR']);
  });
});
