import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { signals, simulatePrices, track } from '../../dist/index.js';
import { readSignalLog } from '../../src/io/results/signal-log.ts';
import { readingOf, trackRecord } from '../../src/live/track-record.ts';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { copyOf, pricesTo, runOn, setNow } from './support.ts';

const histories = simulatePrices({ stocks: 6, bars: 380 });
const prices = priceFolder(histories);
const tested = await runOn(pricesTo(histories, '2001-04-20'));
const logOf = (folder) => join(folder, 'signal-log.jsonl');

function logOn(folder, date, moment = `${date}T23:00Z`) {
  setNow(moment);
  return signals(folder, { prices, data: { to: date } });
}

describe('the log', () => {
  test('records the model and the time, adds nothing twice, and survives a new run', async () => {
    const folder = copyOf(tested.folder);
    const first = await logOn(folder, '2001-05-01');
    const written = readFileSync(logOf(folder), 'utf8');
    expect(JSON.parse(written)).toMatchObject({
      format: 1,
      loggedAt: '2001-05-01T23:00:00.000Z',
      model: { id: first.model.id },
    });
    expect([first.log.added, (await logOn(folder, '2001-05-01')).log.added]).toEqual([6, 0]);
    await runOn(pricesTo(histories, '2001-04-20'), { seed: 2 }, folder);
    expect((await logOn(folder, '2001-05-01')).log.added).toBe(6);
    expect(readFileSync(logOf(folder), 'utf8').startsWith(written)).toBe(true);
    expect((await track(folder, { prices })).live.signals).toBe(6);
  });

  test('a line cut short by a kill loses only itself', async () => {
    const folder = copyOf(tested.folder);
    await logOn(folder, '2001-05-01');
    appendFileSync(logOf(folder), readFileSync(logOf(folder)).subarray(0, 300));
    await logOn(folder, '2001-05-02');
    const { live, notices } = await track(folder, { prices });
    expect([live.signals, notices]).toEqual([12, [expect.stringMatching(/Damaged lines.*: 1/)]]);
  });

  test('a log that cannot be written costs no signals, and one from a newer version is left alone', async () => {
    const [blocked, newer] = [copyOf(tested.folder), copyOf(tested.folder)];
    mkdirSync(logOf(blocked));
    expect(await logOn(blocked, '2001-05-01')).toMatchObject({
      signals: { length: 6 },
      log: { added: 0, error: expect.any(String) },
    });
    writeFileSync(logOf(newer), '{"format":2}\n');
    await expect(track(newer)).rejects.toThrow('Upgrade treecast');
  });

  test('two processes at once both log whole lines', async () => {
    const folder = copyOf(tested.folder);
    const ran = await Promise.all(
      ['2001-05-01', '2001-05-02'].map((to) => treecast(['signals', folder, prices, '--to', to, '--json'])),
    );
    expect(ran).toMatchObject([0, 0].map((status) => ({ status, stderr: expect.stringContaining('out of date') })));
    expect(JSON.parse(ran[0].stdout)).toMatchObject({ isCurrent: false, signals: { length: 6 } });
    expect(await readSignalLog(folder)).toMatchObject({ batches: { length: 2 }, damagedLines: 0 });
    expect((await treecast(['track', folder, prices])).stdout).toMatch(/too late to act on.*12 signals on 2 bars/);
  }, 60_000);
});

describe('track', () => {
  test('counts as live only what was logged before the next session, by a model without hindsight', async () => {
    const folder = copyOf(tested.folder);
    await logOn(folder, '2001-03-01');
    await logOn(folder, '2001-05-04', '2001-05-07T13:00Z');
    await logOn(folder, '2001-05-08', '2001-05-09T19:00Z');
    await logOn(folder, '2001-06-12');
    expect(await track(folder, { prices })).toMatchObject({
      live: { signals: 6, from: '2001-05-04', to: '2001-05-04' },
      late: { signals: 6, from: '2001-05-08' },
      pending: 6,
      expected: { bySignal: tested.summary.forecast.bySignal },
      notices: [expect.stringMatching(/seen later prices: 6/)],
      reading: expect.stringContaining('too short'),
    });
  });

  test('takes both ends of a return from the latest prices, after a dividend has rewritten them', async () => {
    const folder = copyOf(tested.folder);
    await logOn(folder, '2001-05-01');
    const [{ time, open, close }] = histories;
    const bar = time.indexOf(Date.parse('2001-05-01'));
    const paid = { ...histories[0], adjClose: close.map((price, i) => (i < bar + 5 ? 0.98 * price : price)) };
    const { outcomes } = await track(folder, { prices: priceFolder([paid, ...histories.slice(1)]) });
    expect(outcomes[0].return).toBeCloseTo(close[bar + 10] / (0.98 * open[bar + 1]) - 1, 12);
  });

  test("scores each range from its signal's close, and passes over signals logged without one", async () => {
    const folder = copyOf(tested.folder);
    await logOn(folder, '2001-05-01');
    const batch = JSON.parse(readFileSync(logOf(folder), 'utf8'));
    const bar = histories[0].time.indexOf(Date.parse('2001-05-01'));
    batch.signals.forEach((signal, i) => {
      const { close } = histories.find(({ symbol }) => symbol === signal.symbol);
      const q05 = close[bar + 10] / close[bar] - 1 + (i < 2 ? 1e-6 : -1e-6);
      Object.assign(signal, i < 5 ? { q05, q95: q05 + 2e-6 } : { q05: undefined, q95: undefined });
    });
    writeFileSync(logOf(folder), JSON.stringify(batch));
    expect(await track(folder, { prices })).toMatchObject({
      live: { signals: 6, ranges: 5, coverage: 0.6 },
      expected: { coverage: tested.summary.evidence.ranges.coverage },
    });
    expect((await treecast(['track', folder, prices])).stdout).toMatch(/Live +5 +60\.0%\n +Backtest/);
  }, 60_000);

  test('settles a signal on the company that had the ticker then, though another has it now', async () => {
    const folder = copyOf(tested.folder);
    await logOn(folder, '2001-05-01');
    const [{ symbol, time, open, close }] = histories;
    const [successor] = simulatePrices({ bars: 30, start: '2004-01-05', seed: 9 });
    const joined = (name, scale) =>
      Float64Array.from([...histories[0][name], ...successor[name].map((v) => scale * v)]);
    const scales = { time: 1, open: 20, high: 20, low: 20, close: 20, volume: 1 };
    const reused = {
      symbol,
      ...Object.fromEntries(Object.entries(scales).map(([name, by]) => [name, joined(name, by)])),
    };
    setNow('2004-03-01T23:00Z');
    const { outcomes } = await track(folder, { prices: priceFolder([reused, ...histories.slice(1)]) });
    const bar = time.indexOf(Date.parse('2001-05-01'));
    expect(outcomes[0]).toMatchObject({ symbol, return: expect.closeTo(close[bar + 10] / open[bar + 1] - 1, 12) });
  });

  test.each([
    [0.01, 'better than sells'],
    [-0.01, 'worse than sells'],
    [0, 'also fits having no skill'],
  ])('a long record in which buys lead by %d reads "%s"', (lead, words) => {
    const settled = Array.from({ length: 800 }, (_, i) => ({
      date: String(1000 + (i >> 1)),
      signal: i % 2 ? 'sell' : 'buy',
      score: 0,
      return: i % 2 ? 0 : lead + 0.01 * Math.sin(i / 40),
    }));
    expect(readingOf(trackRecord(settled, 10), { spread: 0.001 }, 10)).toContain(words);
  });
});

test('the command prints orders for a holdings file as CSV, each with its cautions', async () => {
  const holdings = join(scratchFolder(), 'holdings.csv');
  const { date, symbol } = tested.backtest.orders.findLast(({ action }) => action === 'sell');
  writeFileSync(holdings, `Ticker;Quantity\n${symbol.toLowerCase()};7\ncash;0\n`);
  const args = ['signals', tested.folder, '--to', date, '--holdings', holdings, '--refit', '--no-log', '--csv'];
  expect(await treecast(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('--force') });
  expect((await treecast([...args, '--force'])).stdout).toMatch(
    new RegExp(`${date},${symbol},sell,market,7,.*stale-prices\n`),
  );
}, 60_000);
