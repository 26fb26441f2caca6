import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { backtestIdea, signals, simulatePrices } from '../../dist/index.js';
import { upTo } from '../support/market.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { pricesTo, runOn, setNow } from './support.ts';

const [fund, ...histories] = simulatePrices({ stocks: 7, bars: 560, seed: 4 });
const prices = priceFolder(histories);
const strategy = { kind: 'portfolio', rebalance: 'week', base: 'risk-parity', volatilityTarget: 0.1, maxWeight: 0.2 };
const trading = { strategy, wholeShares: true };
const full = await runOn(prices, { trading });

/** The account at a date's close, from the orders of the whole test. They fill whole, since the target leaves cash over. */
function holdingsOn(date) {
  const { orders, curves } = full.backtest;
  const held = new Map();
  for (const { symbol, action, shares } of orders.filter((order) => order.date < date)) {
    held.set(symbol, (held.get(symbol) ?? 0) + (action === 'buy' ? shares : -shares));
  }
  return { cash: curves.cash[curves.time.indexOf(Date.parse(date))], shares: Object.fromEntries(held) };
}

test("replaying a year a day at a time, across refits, gives the backtest's orders", { timeout: 240_000 }, async () => {
  const dates = Array.from(fund.time.subarray(-252), (time) => new Date(time).toISOString().slice(0, 10));
  const growing = pricesTo(histories, dates[0]);
  const { folder } = await runOn(growing, { trading });
  const [orders, models] = [[], new Set()];
  const { curves } = full.backtest;
  let idleDays = 0;
  for (const date of dates) {
    const options = { prices, data: { to: date }, refit: true, force: true, log: false, threads: 1 };
    const today = await signals(folder, { ...options, holdings: holdingsOn(date) });
    expect(today.account.equity).toBeCloseTo(curves.equity[curves.time.indexOf(Date.parse(date))], 6);
    orders.push(...today.account.wanted);
    if (today.notices.join().includes('This is no rebalance')) idleDays++;
    models.add(today.model.id);
  }
  expect(orders).toEqual(full.backtest.orders.filter(({ date }) => date >= dates[0]));
  expect(orders.length).toBeGreaterThan(50);
  expect(idleDays).toBe(dates.filter((date) => new Date(date).getUTCDay() !== 1).length);
  expect(models.size).toBeGreaterThan(3);
});

test('a run writes its targets, and a backtest needs no signals for a portfolio', async () => {
  const [{ date, symbol, weight }] = full.backtest.weights;
  expect(readFileSync(join(full.folder, 'weights.csv'), 'utf8')).toContain(
    `date,symbol,weight\n${date},${symbol},${weight}\n`,
  );
  const { weights } = await backtestIdea({ prices: [prices], trading: { strategy: { kind: 'portfolio' } } });
  expect(weights[0].weight).toBeCloseTo(1 / 6, 12);
});

describe('a holding that the strategy cannot trade', () => {
  beforeEach(() => setNow(fund.time.at(-1) + 23 * 3_600_000));

  function fileOf(text) {
    const path = join(scratchFolder(), 'account.csv');
    writeFileSync(path, text);
    return path;
  }
  const ask = (text, options = {}) =>
    signals(full.folder, { holdings: fileOf(text), cash: 50_000, log: false, ...options });

  test.each([
    ['Symbol,Quantity,Last Price\nSPY,10,$450.00\n', 4500],
    ['symbol,shares,Market Value\nSPY,10,"4,000.50"\nspy,1,400\n', 4400.5],
    ['symbol,shares,price,value\nSPY,-10,450,\n', -4500],
  ])('is valued from %j, and left alone', async (text, value) => {
    const { account, notices } = await ask(text);
    expect(account).toMatchObject({ equity: 50_000 + value, outside: [{ symbol: 'SPY', value }] });
    expect(account.orders.map(({ symbol }) => symbol)).toEqual(histories.map(({ symbol }) => symbol));
    expect(notices.join()).toContain('Left alone');
  });

  test('is valued from its prices, and counted in the risk', async () => {
    const { account, risk } = await ask('symbol,shares\nSIM0001,10\n', { prices: priceFolder([fund]) });
    expect(account.outside[0].value).toBeCloseTo(10 * fund.close.at(-1), 2);
    expect(risk.afterOrders.positions.map(({ symbol }) => symbol)).toContain('SIM0001');
  });

  test('is refused if nothing values it', async () => {
    await expect(ask('symbol,shares\nSIM002,10\n')).rejects.toThrow(/nothing says what it is worth.*Did you mean/);
  });

  test('stops the orders if it is a stock of the study whose prices have ended', async () => {
    const ended = priceFolder([...upTo([histories[0]], fund.time.at(-30)), ...histories.slice(1)]);
    const { folder } = await runOn(ended, { trading });
    const options = { holdings: { cash: 50_000, shares: { SIM0002: 10 } }, log: false };
    await expect(signals(folder, options)).rejects.toThrow(/holds SIM0002, whose prices end on/);
    const { account } = await signals(folder, { ...options, force: true });
    expect(account.outside.map(({ symbol }) => symbol)).toEqual(['SIM0002']);
    expect(account.orders.map(({ symbol }) => symbol)).not.toContain('SIM0002');
  });
});
