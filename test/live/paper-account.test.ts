import { expect, test } from 'vitest';
import { backtest, run, signals, simulatePrices, track } from '../../dist/index.js';
import { expectedReturn } from '../../src/live/paper-account.ts';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { copyOf, pricesTo, runOn, setNow } from './support.ts';

const histories = simulatePrices({ stocks: 6, bars: 380 });
const prices = priceFolder(histories);
const trading = { strategy: { kind: 'top-k', k: 2 }, costBps: 20, stops: { stopLoss: 0.05 } };
const tested = await runOn(pricesTo(histories, '2001-04-20'), { trading });

function logOn(folder, date, moment = `${date}T23:00Z`) {
  setNow(moment);
  return signals(folder, { prices, data: { to: date } });
}

test('the expected range, worked by hand', () => {
  const record = { backtest: { cagr: 0.1, volatility: 0.2 }, trading: { from: '2016-01-01', to: '2020-01-01' } };
  // A year, after four years of tests: 1.1 × exp(± 1.6449 × 0.2 × √1.25) − 1.
  const { q05, q50, q95 } = expectedReturn(record, 1);
  expect([q05, q50, q95].map((move) => move.toFixed(3))).toEqual(['-0.239', '0.100', '0.589']);
});

test('it buys the best two at the next open, and takes no late signal', async () => {
  const folder = copyOf(tested.folder);
  await logOn(folder, '2001-04-25', '2001-04-27T23:00Z');
  expect((await track(folder, { prices })).paperAccount).toBeNull();
  const best = (await logOn(folder, '2001-05-01')).signals.slice(0, 2);
  const moves = best.map(({ symbol }) => {
    const { time, open, close } = histories.find((history) => history.symbol === symbol);
    const bar = time.indexOf(Date.parse('2001-05-02'));
    return close[bar + 1] / (1.002 * open[bar]) - 1;
  });
  const { paperAccount } = await track(folder, { prices, data: { to: '2001-05-03' } });
  expect(paperAccount).toMatchObject({ from: '2001-05-01', to: '2001-05-03', bars: 2, missedBars: 1 });
  expect(paperAccount.performance.totalReturn).toBeCloseTo((moves[0] + moves[1]) / 2, 10);
  expect(paperAccount.history.at(-1)).toMatchObject({ q05: paperAccount.expected.q05 });
  const { stdout } = await treecast(['track', folder, prices, '--to', '2001-05-03']);
  expect(stdout).toMatch(/over 2 bars from 2001-05-01[\s\S]*Expected from the backtest +\S+% \(/);
}, 60_000);

test("signals logged each day make the trades that a full run's forecasts for those days do", async () => {
  const folder = copyOf(tested.folder);
  const dates = ['01', '02', '03', '04', '07', '08', '09', '10'].map((day) => `2001-05-${day}`);
  for (const date of dates) await logOn(folder, date);
  const to = dates.at(-1);
  const { predictions, dataset } = await runOn(pricesTo(histories, to), { trading });
  const first = predictions.day.findIndex((day) => dataset.market.calendar[day] >= Date.parse(dates[0]));
  const since = Object.fromEntries(
    ['day', 'stock', 'signal', 'score'].map((name) => [name, predictions[name].slice(first)]),
  );
  const expected = backtest(dataset.market, since, trading);
  const { paperAccount } = await track(folder, { prices, data: { to } });
  expect(expected.trades.length).toBeGreaterThan(2);
  expect(paperAccount).toMatchObject({ missedBars: 0, trades: expected.trades, performance: expected.performance });
}, 60_000);

test("without the study's own strategy, the signals are still scored", async () => {
  const plugins = { strategies: { mine: () => ({ SIM0001: 0.5 }) } };
  const config = { prices, learner: 'naive-bayes', features: ['move_20'], customStrategy: 'mine' };
  const { folder } = await run(
    { ...config, data: { to: '2001-04-20' } },
    { out: copyOf(tested.folder), threads: 1, plugins },
  );
  await logOn(folder, '2001-05-01');
  expect(await track(folder)).toMatchObject({
    live: { signals: 6 },
    paperAccount: null,
    noticeDetails: [{ code: 'no-paper-account' }],
  });
  expect((await track(folder, { plugins })).paperAccount.trades[0].symbol).toBe('SIM0001');
}, 60_000);
