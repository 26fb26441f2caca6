import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { run, signals } from '../../dist/index.js';
import { isSameStock, undatedKey } from '../../src/commands/daily/newer-prices.ts';
import { gatherPrices } from '../../src/commands/inputs/gather-prices.ts';
import { MINUTE } from '../../src/core/time.ts';
import { settlingTime } from '../../src/io/bar-clock.ts';
import { dataSchema } from '../../src/market/data-options.ts';
import { NEW_YORK } from '../../src/market/exchanges.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { accountProblem, withFills } from '../../src/report/app/account.ts';
import { changeBlocks } from '../../src/report/app/change-blocks.ts';
import { differingSettings, settingsInWords } from '../../src/report/app/setting-words.ts';
import { api } from '../../src/server/api.ts';
import { examineFiles } from '../../src/server/daily/newer-files.ts';
import { runKey } from '../../src/server/daily/routes.ts';
import { Jobs } from '../../src/server/jobs.ts';
import { ownSettings } from '../../src/server/results/own-settings.ts';
import { withLearners } from '../../src/study/prepare.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { upTo } from '../support/market.ts';
import { priceService } from '../support/price-service.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const workspace = scratchFolder();
const histories = simulatePrices({ stocks: 2, bars: 420 });
const [first, second] = histories;
const config = { prices: join(workspace, 'prices'), learner: 'naive-bayes' };
const runInto = (name, changes = {}) => run({ ...config, ...changes }, { out: join(workspace, name), threads: 1 });
const routes = api(workspace, new Jobs(workspace)).onError((error, c) => c.json({ refusal: error.message }));
const call = async (path, body) =>
  (await routes.request(path, body && { method: 'POST', body: JSON.stringify(body) })).json();
const fileOf = (history, symbol) => join(priceFolder([{ ...history, symbol }]), `${symbol}.csv`);

function copyOfRun(name) {
  cpSync(join(workspace, 'base'), join(workspace, name), { recursive: true, preserveTimestamps: true });
  return join(workspace, name);
}

beforeAll(async () => {
  mkdirSync(config.prices);
  priceFolder(upTo(histories, first.time[400]), config.prices);
  await runInto('base');
}, 60_000);

test('changes made at once all count, and outlast a new run into the folder', async () => {
  const folder = copyOfRun('named');
  await Promise.all([{ name: ' Mine ' }, { isFollowed: true }].map((one) => call('/results/named/settings', one)));
  const answers = { format: 1, run: await runKey(workspace, 'named'), refresh: { daily: {}, expiresAt: 0 } };
  writeFileSync(join(folder, '.treecast-app/answers.json'), JSON.stringify(answers));
  expect(await call('/runs/named/daily')).toMatchObject({ refresh: {}, isExpired: true });
  await runInto('named');
  expect(await call('/results/named')).toMatchObject({ name: 'Mine', isFollowed: true });
  expect(await call('/runs/named/daily')).not.toHaveProperty('refresh');
});

test('what the first format stored opens, and a newer or damaged file is refused and left as it is', async () => {
  const path = join(copyOfRun('stored'), '.treecast-app/settings.json');
  await call('/results/stored/settings', {});
  const settings = {
    account: { cash: '1,000', rows: [{ symbol: 'A', shares: '2', price: '', date: '' }] },
    newerFiles: [{ name: 'A.csv', path: 'uploads/0/A.csv', stocks: [{ symbol: 'A', last: '2024-01-02' }] }],
    refit: false,
    force: true,
  };
  writeFileSync(path, JSON.stringify({ format: 1, ...settings }));
  expect((await call('/runs/stored/daily')).settings).toEqual(settings);
  for (const [text, refusal] of [
    ['{"format":2}', 'Upgrade treecast'],
    ['{"form', 'is damaged'],
  ]) {
    writeFileSync(path, text);
    expect((await call('/results/stored/settings', { name: 'x' })).refusal).toContain(refusal);
    expect(readFileSync(path, 'utf8')).toBe(text);
  }
});

test("removal deletes only treecast's own files, and the try still counts", async () => {
  const { folder, record } = await runInto('gone', { label: { horizon: 3 } });
  await signals(folder);
  await call('/results/gone/settings', { name: 'Gone' });
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  appendFileSync(join(folder, 'trades.csv'), 'my total\n');
  expect((await call('/results/gone/removal', {})).kept).toEqual(['notes.txt', 'trades.csv']);
  expect(readdirSync(folder)).toEqual(['.treecast-files.json', 'notes.txt', 'trades.csv']);
  expect((await call('/history')).entries.map(({ id }) => id)).not.toContain('gone');
  expect((await runInto('next', { label: { horizon: 4 } })).record.trials).toBe(record.trials + 1);

  mkdirSync(join(workspace, 'other'));
  writeFileSync(join(workspace, 'other/result.json'), '{}');
  for (const name of ['prices', 'other'])
    expect((await call(`/results/${name}/removal`, {})).refusal).toContain('delete that folder yourself');
  expect(existsSync(join(workspace, 'other/result.json'))).toBe(true);
});

test.each([
  'amd',
  'AMD_2027-01-01',
  'AMD 20270101',
  '2027-01-01_AMD',
  'AMD-01.02.2027',
  'AMD_2020-01-01_to_2027-01-01',
  'AMD_2027-01-01_163000',
])('the file name %s stands for AMD', (name) => expect(undatedKey(name)).toBe('AMD'));

test('a stock is known through a split, and told from another at its own price', () => {
  const scaled = (history, factorAt) => ({ ...history, close: history.close.map((close, i) => close * factorAt(i)) });
  expect(
    isSameStock(
      first,
      scaled(first, (bar) => (bar < 300 ? 0.25 : 1)),
    ),
  ).toBe(true);
  expect(
    isSameStock(
      first,
      scaled(second, () => first.close[419] / second.close[419]),
    ),
  ).toBe(false);
  expect(isSameStock(first, upTo([second], first.time[5])[0])).toBeUndefined();
});

test('each file that does not fit is refused with its cause', async () => {
  const paths = [
    fileOf(second, 'download'),
    fileOf(upTo([first], first.time[390])[0], first.symbol),
    fileOf(simulatePrices({ stocks: 1, bars: 420, seed: 9 })[0], first.symbol),
    fileOf(simulatePrices({ stocks: 1, bars: 420, seed: 9 })[0], 'FUND'),
  ];
  const files = paths.map((path) => ({ name: 'x.csv', path }));
  expect(await examineFiles({ folder: join(workspace, 'base'), files, kept: [] })).toMatchObject({
    refusals: [`those of ${second.symbol}`, 'It ends on', "may be another company's"].map((text) =>
      expect.stringContaining(text),
    ),
    remarks: [expect.stringContaining('Not in the study, and so given no orders: FUND')],
  });
});

test("`signals` too takes a dated file for its stock, and gives no orders on another company's prices", async () => {
  const options = { log: false, prices: histories.map((one) => fileOf(one, `${one.symbol}_2027-01-01`)) };
  expect(await signals(join(workspace, 'base'), options)).toMatchObject({ newcomers: [], signals: { length: 2 } });
  const swapped = { log: false, cash: 1000, prices: [fileOf(second, first.symbol)] };
  await expect(signals(join(workspace, 'base'), swapped)).rejects.toThrow(
    `The prices given for ${first.symbol} are those of ${second.symbol}.`,
  );
});

test('a download is reused for some minutes, but not past a close', async () => {
  const rows = ['05', '06', '07', '08'].map((day) => ({ date: `2024-03-${day}`, close: 100 }));
  const service = await priceService({ ACME: rows });
  onTestFinished(() => vi.useRealTimers());
  const barsAt = async (moment) => {
    vi.useFakeTimers({ toFake: ['Date'], now: moment });
    return (await gatherPrices(['ACME'], dataSchema.parse({}), {})).finished[0].time.length;
  };
  const settled = Date.parse('2024-03-08T21:00:00Z') + settlingTime(NEW_YORK);
  expect([await barsAt(settled - 5 * MINUTE), await barsAt(settled - MINUTE)]).toEqual([3, 3]);
  expect(service.requests).toHaveLength(1);
  expect(await barsAt(settled + MINUTE)).toBe(4);
});

test('a run of the first release shows the trading rules that it kept', async () => {
  cpSync(join(import.meta.dirname, '../stored/fixtures/v1/run'), join(workspace, 'released'), { recursive: true });
  expect((await call('/results/released')).differences).toContain('Flat cost, basis points: 10');
  expect((await call('/runs/released/study')).config.trading).toMatchObject({ maxUsualVolumeShare: 'none' });
});

test.each([
  [{}, []],
  [{ learner: { kind: 'extra-trees', trees: 7 } }, ['Learner: extra-trees', 'Learner: trees 7']],
  [{ data: { sectors: '../my/sectors.csv' }, perStock: true }, ['Data: sectors sectors.csv', 'Per stock: yes']],
  [{ features: ['close / open'], trading: { cash: 5 } }, ['Features: close / open', 'Cash: 5']],
])('a saved study of %j differs from the defaults by that alone', (own, words) => {
  const settings = ownSettings(withLearners(parseStudy(own), 3), parseStudy);
  expect([settings, settingsInWords(settings)]).toEqual([own, words]);
});

test('two studies are compared by what either changed', () => {
  const sideOf = (settings) => ({ settings, study: withLearners(parseStudy(settings), 3) });
  expect(differingSettings(sideOf({ seed: 2 }), sideOf({ learner: { kind: 'naive-bayes' } }))).toEqual([
    ['Seed', '2', '1'],
    ['Learner', 'default', 'naive-bayes'],
  ]);
});

test('what changed lists buys first, and stocks that came or went', () => {
  const barOf = (bySymbol) => ({
    asOf: '2024-01-02',
    signals: Object.entries(bySymbol).map(([symbol, signal]) => ({ symbol, signal })),
  });
  const [before, daily] = [
    barOf({ A: 'buy', B: 'hold', C: 'sell', D: 'hold' }),
    barOf({ A: 'hold', B: 'buy', D: 'hold' }),
  ];
  expect(changeBlocks({ before, daily })[0].text).toEqual([
    'Buy, from hold: B',
    'Hold, from buy: A',
    'No signal, from sell: C',
  ]);
});

test('placed orders move the cash and the shares, and leave an account that can be read', () => {
  const row = (symbol, shares, price, date = '2024-01-02') => ({ symbol, shares, price, date });
  const order = (symbol, action, shares, price) => ({ symbol, action, shares, price });
  const account = { cash: '1,000', rows: [row('A', '10', '10'), row('B', '5', '20'), row('C', '-4', '8')] };
  const orders = [
    order('A', 'buy', 10, 12),
    order('B', 'sell', 5, 30),
    order('C', 'cover', 1, 9),
    order('D', 'short', 2, 1.125),
  ];
  const after = withFills(account, orders, '2024-02-01');
  expect(after).toEqual({
    cash: '1023.25',
    rows: [row('A', '20', '11'), row('C', '-3', '8'), row('D', '-2', '1.1250', '2024-02-01')],
  });
  expect([accountProblem(after), accountProblem({ cash: '10.000', rows: [] })]).toEqual([
    undefined,
    expect.stringMatching(/^Cash in/),
  ]);
});
