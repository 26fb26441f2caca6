import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { buildMarket, forecastRanges, simulatePrices } from '../../src/index.ts';
import { dateOf, FREE, marketOf, signalsOf, tradeOne } from './support.ts';

/** Twenty bars with a true range of 2, then the given ones. The signal is at the close of the twentieth. */
const afterCalm = (...bars) => [...Array(20).fill([100, 101, 99, 100]), ...bars];
const [BUY, SELL] = ['b', 's'].map((call) => '.'.repeat(19) + call);
const exitOf = ({ trades: [{ exitPrice, exitReason }] }) => [exitPrice, exitReason];

test.each([
  [{ stopLoss: 2 }, BUY, [[102, 140, 90, 100]], [98, 'stop-loss']],
  [
    { takeProfit: 3 },
    BUY,
    [
      [102, 107, 50, 100],
      [100, 120, 99, 100],
    ],
    [108, 'take-profit'],
  ],
  [
    { trailing: 1.5 },
    BUY,
    [
      [100, 120, 99, 119],
      [119, 119, 100, 101],
    ],
    [117, 'trailing-stop'],
  ],
  [{ stopLoss: 2 }, SELL, [[102, 110, 90, 100]], [106, 'stop-loss']],
])("%o in ATRs is fixed before the fill, whatever that bar's range", (stops, calls, bars, exit) => {
  const options = { stops: { ...stops, unit: 'atr' }, strategy: { kind: 'follow', short: true } };
  expect(exitOf(tradeOne(afterCalm(...bars), calls, options))).toEqual(exit);
});

test('a position is sized to lose the given risk at its stop', () => {
  const bars = afterCalm([100, 101, 80, 90]);
  const sizing = { kind: 'risk-to-stop', risk: 0.02 };
  for (const stops of [{ stopLoss: 0.1 }, { stopLoss: 2, unit: 'atr' }, { trailing: 4, stopLoss: 9, unit: 'atr' }]) {
    expect(tradeOne(bars, BUY, { stops, sizing }).trades[0].pnl).toBeCloseTo(-20, 9);
  }
  expect(() => tradeOne(bars, BUY, { sizing })).toThrow(/needs a stop-loss or a trailing stop/);
  expect(() => tradeOne(bars, BUY, { sizing: { risk: 0.02 } })).toThrow(/take a risk/);
  expect(() => tradeOne(bars, BUY, { stops: { stopLoss: 2 } })).toThrow(/set the unit of the stops/);
});

test("today's stops keep the ATR from before the entry", () => {
  const market = marketOf({ A: afterCalm([102, 130, 101, 110], [110, 150, 105, 110]) });
  const holdings = { cash: 0, shares: { A: 5 }, entries: { A: { price: 102, date: dateOf(20) } } };
  const { stops } = ordersFor(market, signalsOf([]), { stops: { stopLoss: 2, unit: 'atr' } }, holdings);
  expect(stops.map(({ price }) => price)).toEqual([98]);
});

test("stops and sizes follow the volatility that was forecast at the signal's close", () => {
  const market = buildMarket(simulatePrices({ stocks: 1, bars: 700 }));
  const ranges = forecastRanges(market);
  const volatility = ranges.volatility[ranges.day.indexOf(400)];
  const stops = { unit: 'volatility', stopLoss: 1, takeProfit: 1 };
  const sizing = { kind: 'forecast-volatility', risk: 0.005 };
  const [trade] = backtest(market, signalsOf([`${'.'.repeat(400)}b`]), { ...FREE, stops, sizing }).trades;
  expect(Math.abs(trade.return)).toBeCloseTo(volatility, 6);
  expect(Math.abs(trade.pnl)).toBeCloseTo(5, 4);
});
