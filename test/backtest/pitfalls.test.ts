import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { dateOf, FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const holdOn = (dates, closes) =>
  backtest(marketOf({ A: closes }, {}, dates), signalsOf(['b']), { ...FREE, fill: 'same-close' }).performance;

test("an order fills at the next open, not on the signal's bar", () => {
  expect(tradeOne([100, [110, 112, 109, 111]], 'b').trades).toMatchObject([{ entryPrice: 110, entryDate: dateOf(1) }]);
});

test('a stop that the price gaps through fills at the open', () => {
  const { trades } = tradeOne([100, 100, [80, 84, 78, 82]], 'b', { stops: { stopLoss: 0.05 } });
  expect(trades).toMatchObject([{ exitPrice: 80, exitReason: 'stop-loss' }]);
});

test('a bar that touches both the stop and the target takes the stop', () => {
  const { trades } = tradeOne([100, 100, [100, 106, 94, 101]], 'b', { stops: { stopLoss: 0.05, takeProfit: 0.05 } });
  expect(trades).toMatchObject([{ exitPrice: 95, exitReason: 'stop-loss' }]);
});

test('the stop is live on the bar of entry', () => {
  const { trades } = tradeOne([100, [100, 101, 90, 92], 92], 'b', { stops: { stopLoss: 0.05 } });
  expect(trades).toMatchObject([{ exitPrice: 95, entryDate: dateOf(1), exitDate: dateOf(1) }]);
});

test('both sides pay costs, which can turn a gain into a losing trade', () => {
  const { trades, performance } = tradeOne([100, 100, 100.15], 'bs', { cash: 1001, costBps: 10 });
  expect(trades[0].shares).toBeCloseTo(10, 10);
  expect(trades[0].pnl).toBeCloseTo(-0.5015, 10);
  expect(performance.winRate).toBe(0);
});

test('the benchmark starts where trading does', () => {
  expect(tradeOne([50, 80, 100, 110], '.b').performance.benchmarkReturn).toBeCloseTo(0.1, 12);
  expect(tradeOne([50, 80, 100, [100, 110, 100, 110]], '..b').performance.benchmarkReturn).toBeCloseTo(0.1, 12);
});

test('CAGR goes by the calendar, not by the number of bars', () => {
  expect(holdOn(['2021-01-01', '2023-01-01'], [100, 121]).cagr).toBeCloseTo(0.1, 3);
});

test('Sharpe is scaled by the length of a bar', () => {
  const months = ['2021-01-31', '2021-02-28', '2021-03-31', '2021-04-30'];
  expect(holdOn(months, [100, 101, 104.03, 102.9897]).sharpe).toBeCloseTo(1.732, 3);
});

test('a loss on the first bar is a drawdown', () => {
  expect(tradeOne([100, [100, 100, 90, 90], 94.5], 'b').performance.maxDrawdown).toBeCloseTo(-0.1, 12);
});
