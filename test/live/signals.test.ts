import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { backtest, loadMarket, risk, signals, simulatePrices } from '../../dist/index.js';
import { rowsBetween } from '../../src/market/rows.ts';
import { upTo } from '../support/market.ts';
import { priceService } from '../support/price-service.ts';
import { priceFolder } from '../support/prices.ts';
import { copyOf, forecastsOf, kindsOf, predictedOn, pricesTo, runOn, setNow } from './support.ts';

const all = simulatePrices({ stocks: 9, bars: 400 });
const histories = all.slice(0, 7);
const prices = priceFolder(histories);
const trading = { wholeShares: true, stops: { stopLoss: 0.04, maxBars: 12 } };
const full = await runOn(prices, { trading });
const LAST = '2001-07-13';
const EVENING = `${LAST}T23:00Z`;
const fileOf = (folder, { symbol }) => join(folder, `${symbol}.csv`);
const ask = (options = {}, folder = full.folder) => signals(folder, { log: false, ...options });

async function holdingsOn(date) {
  const market = await loadMarket(prices, { to: date });
  const { trades, curves } = backtest(market, full.predictions, trading);
  const open = trades.filter(({ exitReason }) => exitReason === 'open');
  return {
    cash: curves.cash.at(-1),
    shares: Object.fromEntries(open.map(({ symbol, quotedShares }) => [symbol, quotedShares])),
    entries: Object.fromEntries(open.map((one) => [one.symbol, { date: one.entryDate, price: one.entryPrice }])),
  };
}

test("replaying history a day at a time, across a refit, gives exactly the backtest's signals and orders", async () => {
  const growing = pricesTo(histories, '2001-06-15');
  const { folder } = await runOn(growing, { trading });
  const tested = ['result.json', 'model.treecast'].map((name) => readFileSync(join(folder, name)));
  const dates = Array.from(histories[0].time.subarray(-20), (time) => new Date(time).toISOString().slice(0, 10));
  const seen = { models: new Set(), orders: [], refits: 0 };
  for (const date of dates) {
    setNow(`${date}T23:00Z`);
    pricesTo(histories, date, growing);
    const today = await signals(folder, { refit: true, strict: true, holdings: await holdingsOn(date) });
    expect(forecastsOf(today)).toEqual(predictedOn(full, date));
    seen.models.add(today.model.id);
    seen.orders.push(...today.account.wanted);
    seen.refits += today.notices.filter((notice) => notice.includes('refitted')).length;
  }
  expect(seen.orders).toEqual(full.backtest.orders.filter(({ date }) => date >= dates[0]));
  expect(seen.orders.length).toBeGreaterThan(5);
  expect([seen.models.size, seen.refits]).toEqual([2, 1]);
  expect(['result.json', 'model.treecast'].map((name) => readFileSync(join(folder, name)))).toEqual(tested);

  const earlier = await ask({ data: { to: dates[0] } }, folder);
  expect(forecastsOf(earlier)).toEqual(predictedOn(full, dates[0]));
  await runOn(pricesTo(histories, '2001-06-15'), { seed: 2 }, folder);
  expect(kindsOf(await ask({ prices }, folder))).toEqual(['refit-due']);
}, 60_000);

test.each([
  ['long', 10, 2, true],
  ['long', 10, 1, false],
  ['short', -10, 0.5, true],
  ['short', -10, 1, false],
])('a %s of %i entered at %d times the close is told that its stop is passed: %s', async (_, count, times, isTold) => {
  const { symbol, close } = (await ask()).signals.find(({ signal }) => signal === 'hold');
  const holdings = { cash: 10_000, shares: { [symbol]: count }, entries: { [symbol]: { price: times * close } } };
  const { notices } = await ask({ holdings, force: true });
  expect(notices.some((text) => text.includes(`already past the stop or target for ${symbol}`))).toBe(isTold);
});

test("orders come with the account's risk, as `risk` gives it before and after them", async () => {
  const holdings = { cash: 100_000, shares: Object.fromEntries(histories.map(({ symbol }) => [symbol, 10])) };
  const today = await ask({ holdings, force: true });
  const after = structuredClone(holdings);
  for (const { symbol, action, shares, price } of today.account.orders) {
    const bought = ['buy', 'cover'].includes(action) ? shares : -shares;
    after.shares[symbol] += bought;
    after.cash -= bought * price;
  }
  expect(today.account.orders.length).toBeGreaterThan(0);
  expect(today.risk.now.valueAtRisk).toBe((await risk(prices, { holdings })).valueAtRisk);
  expect(today.risk.afterOrders.valueAtRisk).toBeCloseTo((await risk(prices, { holdings: after })).valueAtRisk, 10);
  expect(today.risk.afterOrders.equity).toBeCloseTo(today.account.equity, 6);
  expect((await ask({ cash: 1000, force: true })).risk.now).toBeUndefined();
});

describe('the universe', () => {
  test("one stock, cut off early, gets exactly the full run's signal", async () => {
    const one = await ask({ prices: pricesTo([histories[2]], '2001-07-05') });
    expect(forecastsOf(one)).toEqual({ SIM0003: predictedOn(full, '2001-07-05').SIM0003 });
    expect(kindsOf(one)).toEqual(['stale-prices']);
  });

  test("newcomers change neither the universe's forecasts nor each other's", async () => {
    const together = await ask({ prices: priceFolder(all) });
    const alone = await ask({ prices: priceFolder([all[7]]) });
    const { SIM0008, SIM0009, ...known } = forecastsOf(together);
    expect(known).toEqual(predictedOn(full, LAST));
    expect(forecastsOf(alone)).toEqual({ SIM0008 });
    expect(together.newcomers).toEqual(['SIM0008', 'SIM0009']);
    expect([together, alone].map((asked) => kindsOf(asked).includes('new-stocks'))).toEqual([true, false]);
  });

  test("a stock added to the study's prices is a problem until a refit, which agrees with a full run", async () => {
    const growing = copyOf(prices);
    const { folder } = await runOn(growing);
    priceFolder([all[7]], growing);
    setNow(EVENING);
    expect((await ask({}, folder)).problems).toMatchObject([{ kind: 'new-stocks', symbols: ['SIM0008'] }]);
    await ask({ refit: true }, folder);
    const after = await ask({}, folder);
    expect([forecastsOf(after), after.problems]).toEqual([predictedOn(await runOn(growing), LAST), []]);
  });

  test("without the study's own files, prices that cover the universe do, and fewer are called incomplete", async () => {
    const gone = copyOf(prices);
    const { folder } = await runOn(gone);
    rmSync(gone, { recursive: true });
    setNow(EVENING);
    const whole = await ask({ prices }, folder);
    expect([forecastsOf(whole), whole.isCurrent]).toEqual([predictedOn(full, LAST), true]);
    const part = { prices: histories.slice(1).map((history) => fileOf(prices, history)) };
    expect((await ask(part, folder)).problems).toMatchObject([{ kind: 'incomplete-universe', symbols: ['SIM0001'] }]);
    await expect(ask({ ...part, cash: 1000 }, folder)).rejects.toThrow(/no prices for SIM0001.*`force`/s);
    await expect(ask({}, folder)).rejects.toThrow("The study's prices are gone");
  });

  test.each([
    ['is a day behind the rest', (history) => rowsBetween(history, 0, Date.parse(LAST)), 'last bar is missing'],
    ['has lost its early history', (history) => rowsBetween(history, history.time[200], Infinity), 'starts later'],
  ])('a stock that %s is named', async (_, change, words) => {
    setNow(EVENING);
    const { problems } = await ask({ prices: priceFolder([change(histories[0]), ...histories.slice(1)]) });
    expect(problems).toMatchObject([{ symbols: ['SIM0001'], message: expect.stringContaining(words) }]);
  });

  test('a stock that stopped weeks after the fit, while the rest go on, is taken for delisted', async () => {
    const { folder } = await runOn(pricesTo(histories, '2001-04-16'));
    setNow('2001-06-01T23:00Z');
    const later = pricesTo([histories[0]], '2001-05-01', pricesTo(histories, '2001-06-01'));
    const { isCurrent, notices } = await ask({ prices: later }, folder);
    expect([isCurrent, notices[0]]).toEqual([true, expect.stringMatching(/No longer trading.*SIM0001/)]);
  });

  test("tickers are updated past the study's last date, and a failed download is named", async () => {
    const rowsOf = ({ time, close }, count) =>
      Array.from(time.subarray(0, count), (at, i) => ({
        date: new Date(at).toISOString().slice(0, 10),
        close: close[i],
      }));
    const served = (count) => Object.fromEntries(histories.map((history) => [history.symbol, rowsOf(history, count)]));
    const service = await priceService(served(398));
    setNow('2001-07-11T23:00Z');
    const { folder } = await runOn(Object.keys(service.prices), { data: { to: '2001-07-10' } });
    service.prices = { ...served(400), SIM0002: undefined };
    setNow(EVENING);
    const { asOf, problems } = await ask({ prices: 'SIM0001' }, folder);
    expect([asOf, problems]).toMatchObject([LAST, [{ kind: 'incomplete-universe', symbols: ['SIM0002'] }]]);
  });
});

describe('signals that are not current', () => {
  test("Friday's prices are current until Monday's close, and say when to act", async () => {
    setNow('2001-07-16T13:00Z');
    expect(await ask()).toMatchObject({ isCurrent: true, act: { at: 'open', date: '2001-07-16' } });
    setNow('2001-07-16T22:00Z');
    expect(await ask()).toMatchObject({ isCurrent: false, problems: [{ kind: 'stale-prices' }] });
  });

  test('a script can tell new signals from nothing new, and both from a problem', async () => {
    const folder = copyOf(full.folder);
    const statuses = [];
    for (const now of [EVENING, '2001-07-14T23:00Z', '2001-07-16T23:00Z']) {
      setNow(now);
      statuses.push((await signals(folder)).status);
    }
    expect(statuses).toEqual(['new', 'nothing-new', 'problem']);
  });

  test("strict passes on what may be a holiday, with no orders, where the exchange's are not known", async () => {
    const known = upTo(histories, Date.parse('2001-07-03')).map((history) => ({
      ...history,
      symbol: `${history.symbol}.NS`,
    }));
    const { folder } = await runOn(priceFolder(known));
    setNow('2001-07-04T23:00Z');
    const shut = await ask({ strict: true, cash: 1e6 }, folder);
    expect(shut).toMatchObject({ status: 'nothing-new', problems: [], account: { orders: [] } });
    expect(shut.noticeDetails.map(({ code }) => code)).toContain('possible-holiday');
    setNow('2001-07-05T23:00Z');
    await expect(ask({ strict: true }, folder)).rejects.toThrow('The prices end on 2001-07-03');
  });

  test('stale prices give orders only if forced, and nothing if strict', async () => {
    await expect(ask({ cash: 1000 })).rejects.toThrow(`The prices end on ${LAST}`);
    await expect(ask({ strict: true })).rejects.toThrow('`strict`');
    expect((await ask({ cash: 1000, force: true })).account.equity).toBe(1000);
  });

  test('a model that saw later prices says so, and a refit for that day does not replace it', async () => {
    const folder = copyOf(full.folder);
    const data = { to: '2001-06-29' };
    expect(kindsOf(await ask({ data }, folder))).toContain('hindsight');
    expect(kindsOf(await ask({ data: { to: '2001-07-02' } }, folder))).not.toContain('hindsight');
    expect(forecastsOf(await ask({ data, refit: true }, folder))).toEqual(predictedOn(full, data.to));
    expect(forecastsOf(await ask({}, folder))).toEqual(predictedOn(full, LAST));
  });

  test('a study without a schedule cannot be refitted', async () => {
    const { folder } = await runOn(prices, { validation: { kind: 'holdout' } });
    await expect(ask({ refit: true }, folder)).rejects.toThrow('no schedule');
  });
});
