// One tiny run, used for several days. The tests follow on from each other, as the days do.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HOUR } from '../../src/core/time.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { overflowOf, usePages } from '../support/browser.ts';
import { treecast } from '../support/cli.ts';
import { standInClock } from '../support/clock.ts';
import { upTo } from '../support/market.ts';
import { hasProgram } from '../support/needs.ts';
import { priceService } from '../support/price-service.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWebApp } from '../support/web-app.ts';

const SYMBOLS = ['AMD', 'KO', 'T'];
const histories = simulatePrices({ stocks: 3, bars: 440, start: '2021-01-04', seed: 3 }).map((history, i) => ({
  ...history,
  symbol: SYMBOLS[i],
}));
const TESTED = 420;
const timeOf = (bar) => histories[0].time[bar];
const dateOf = (bar) => new Date(timeOf(bar)).toISOString().slice(0, 10);
const eveningOf = (bar) => timeOf(bar) + 23 * HOUR;
const csv = (name, text) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
const PHONE = { viewport: { width: 375, height: 700 } };

function filesOf(bar) {
  const folder = priceFolder(upTo(histories, timeOf(bar)));
  return SYMBOLS.map((symbol) => csv(`${symbol}_${dateOf(bar)}.csv`, readFileSync(join(folder, `${symbol}.csv`))));
}

describe.runIf(hasProgram('chromium'))('daily use of the web app', { timeout: 90_000 }, () => {
  const workspace = scratchFolder();
  const clock = standInClock(eveningOf(TESTED));
  const open = usePages();
  let app = null;
  const restart = async () => {
    await app?.stop();
    app = await startWebApp(workspace, clock.env);
  };
  beforeAll(async () => {
    mkdirSync(join(workspace, 'prices'));
    priceFolder(upTo(histories, timeOf(TESTED)), join(workspace, 'prices'));
    const config =
      'prices: prices\nlearner: naive-bayes\nlabel: { horizon: 2 }\ntrading: { strategy: { kind: portfolio, rebalance: day, tilt: 0 } }\n';
    writeFileSync(join(workspace, 'mine.yaml'), config);
    const args = ['run', '--config', 'mine.yaml', '--threads', '1', '--out', 'first'];
    const [{ status, stderr }] = await Promise.all([treecast(args, { cwd: workspace }), restart()]);
    expect(status, stderr).toBe(0);
  }, 60_000);
  afterAll(() => app.stop());

  const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();
  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();
  const sees = (page, text) => page.getByText(text).first().waitFor();
  const canSaveOrders = (page) => page.getByRole('button', { name: 'Save the orders as CSV' }).isVisible();
  const dropPrices = (page, files) => page.getByLabel('Drop newer price files').setInputFiles(files);
  const signalsIn = async (page) =>
    Object.fromEntries(
      (await page.locator('tr:has(.symbol)').allInnerTexts()).map((row) =>
        /^\s*(\w+).*?(Buy|Hold|Sell)/s.exec(row).slice(1),
      ),
    );

  async function refresh(page, button = 'Refresh the signals') {
    const isDone = async (response) =>
      /daily$/.test(response.url()) && (await response.json()).job?.state !== 'running';
    await Promise.all([page.waitForResponse(/(signals|track)$/), press(page, button)]);
    await page.waitForResponse(isDone);
    await page.getByRole('progressbar').first().waitFor({ state: 'detached' });
    expect(await page.locator('main').innerText()).not.toMatch(/\s--[a-z]|`/);
  }

  test('a run shows how it differs from the defaults, and can be named and followed', async () => {
    const page = await open(`${app.url}#/today`);
    await sees(page, 'You follow no study yet');
    await page.getByLabel('Main').getByText('History').click();
    await sees(
      page,
      'Forecast: horizon 2 · Learner: naive-bayes · Strategy: portfolio · Strategy: rebalance day · Strategy: tilt 0.',
    );
    await follow(page, 'AMD, KO, T');
    await sees(page, /2 bars ahead.*Learner: naive-bayes/);
    await press(page, 'Rename');
    await page.getByLabel('Name').fill('<b>Core</b>');
    await press(page, 'Save the name');
    await page.getByRole('heading', { name: '<b>Core</b>' }).waitFor();
    await press(page, 'Follow');
    await sees(page, 'Stop following');
  });

  test("a dated file updates its stock, and one with another's prices is named and hides no good one", async () => {
    clock.set(eveningOf(TESTED + 1));
    const page = await open(app.url);
    await page.getByRole('heading', { name: '<b>Core</b>' }).waitFor();
    const [amd, ko, t] = filesOf(TESTED + 1);
    await dropPrices(page, [amd, { ...t, name: 'KO.csv' }, t]);
    await sees(page, 'KO.csv: The prices given for KO are those of T.');
    await sees(page, `Kept for 2 stocks, ending on ${dateOf(TESTED + 1)}.`);
    await dropPrices(page, [ko]);
    await sees(page, 'Kept for 3 stocks');

    await page.getByText('Your account:').click();
    await page.getByLabel('Cash in the account').fill('30,000');
    await refresh(page);
    await sees(page, `Signals as of ${dateOf(TESTED + 1)}. Act at the open of the next bar (${dateOf(TESTED + 2)}`);
    await sees(page, `What changed since ${dateOf(TESTED)}`);
    await sees(page, 'Orders for an account worth 30,000');
    await sees(page, "The account's risk over the next");
    await sees(page, 'Nine times in ten, by');
    expect(Object.keys(await signalsIn(page)).sort()).toEqual(SYMBOLS);
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test("after a restart a new tab has the same orders, until the account changes; a file's cash wins", async () => {
    await restart();
    const page = await open(app.url, PHONE);
    await sees(page, 'Orders for an account worth 30,000');
    expect(await overflowOf(page)).toBe(0);
    await page.getByText('Your account: 30,000 cash').click();
    await page.getByLabel('Cash in the account').fill('50,000');
    await sees(page, 'The account has changed since the last refresh');
    expect(await canSaveOrders(page)).toBe(false);

    await page.getByLabel('Or drop a file').setInputFiles(csv('held.csv', 'symbol,shares\n$CASH,4000\n'));
    await sees(page, '4,000, from the $CASH row of held.csv. The 50,000 that you typed is not used.');
    await refresh(page, 'List the orders');
    await sees(page, 'Orders for an account worth 4,000');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save the orders as CSV')]);
    const lines = readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\n')
      .slice(1);
    const spent = lines.map((line) => line.split(',')).reduce((sum, cells) => sum + cells[4] * cells[5], 0);
    expect(spent).toBeGreaterThan(3000);
    expect(spent).toBeLessThanOrEqual(4000);
    await press(page, 'Remove held.csv');
    await refresh(page, 'List the orders');
    await press(page, `I placed the orders of ${dateOf(TESTED + 1)}`);
    await sees(page, 'cash and 3 holdings');
    expect(await canSaveOrders(page)).toBe(false);
    await refresh(page);
    await sees(page, 'Orders for an account worth 50,000');
  });

  test('a tab left open drops its orders at the next close, and stale prices give signals but no orders', async () => {
    clock.set(timeOf(TESTED + 2) + 19 * HOUR);
    const page = await open(app.url);
    await sees(page, 'Save the orders as CSV');
    clock.set(eveningOf(TESTED + 2));
    await page.evaluate(() => dispatchEvent(new Event('focus')));
    await sees(page, 'These signals are old');
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save the signals as CSV')]);
    expect(readFileSync(await download.path(), 'utf8')).toContain(',stale-prices,');
    expect(await canSaveOrders(page)).toBe(false);

    clock.set(eveningOf(TESTED + 6));
    await refresh(page);
    await sees(page, 'These signals are not current');
    await sees(page, 'No orders were listed. To list them anyway, use "Allow stale or incomplete prices".');
    await dropPrices(page, filesOf(TESTED + 6));
    await sees(page, 'The price files have changed since they were made');
    await refresh(page);
    await sees(page, `What changed since ${dateOf(TESTED + 1)}`);
  });

  test("in a new tab the track record uses the newer files, and a stock's page has the refreshed signal", async () => {
    const page = await open(app.url);
    await sees(page, `Signals as of ${dateOf(TESTED + 6)}`);
    const signals = await signalsIn(page);
    await refresh(page, 'Track record');
    await sees(page, `Live: 3 signals on ${dateOf(TESTED + 1)}.`);
    await press(page, 'Signals and orders');
    const { signals: tested } = JSON.parse(readFileSync(join(workspace, 'first/result.json'), 'utf8'));
    const { symbol } = tested.find((one) => one.signal !== signals[one.symbol].toLowerCase());
    await follow(page, symbol);
    await sees(page, `The test and its charts end on ${dateOf(TESTED)}`);
    const heading = await page.locator('.row:has(> .ticker)').innerText();
    expect(heading).toMatch(new RegExp(`${signals[symbol]}.*as of ${dateOf(TESTED + 6)}`, 's'));
  });

  test('the account of My risk, and its prices, are there in a new tab', async () => {
    const first = await open(`${app.url}#/risk`);
    await first.getByLabel('Drop files here').setInputFiles(filesOf(TESTED)[0]);
    await press(first, 'Add a stock that you hold');
    const isSaved = (response) => /risk\/settings$/.test(response.url()) && /"12"/.test(response.request().postData());
    await Promise.all([first.waitForResponse(isSaved), first.getByLabel('Shares', { exact: true }).fill('12')]);
    const second = await open(`${app.url}#/risk`);
    await sees(second, `AMD_${dateOf(TESTED)}.csv`);
    expect(await second.getByLabel('Shares', { exact: true }).inputValue()).toBe('12');
  });

  test('a run is rerun with a change, compared by its differences, and removed after a question', async () => {
    const page = await open(`${app.url}#/runs/first`);
    await follow(page, 'Rerun with changes');
    expect(await page.getByLabel('Horizon').inputValue()).toBe('2');
    await page.getByLabel('Horizon').fill('3');
    await press(page, 'Run this study');
    await sees(
      page,
      /3 bars ahead.*Forecast: horizon 3 · Learner: naive-bayes · Strategy: portfolio · Strategy: rebalance day/,
    );
    const id = page.url().split('/').at(-1);
    await page.goto(`${app.url}#/compare/first/${id}`);
    await sees(page, 'How they differ');
    expect(await page.locator('main table').first().locator('tbody').innerText()).toMatch(
      /^Forecast: horizon\s+2\s+3$/,
    );

    await page.goto(`${app.url}#/runs/${id}`);
    await press(page, 'Remove');
    await press(page, 'Keep it');
    expect(existsSync(join(workspace, id))).toBe(true);
    await press(page, 'Remove');
    await press(page, 'Remove it');
    await page.getByRole('heading', { name: 'History' }).waitFor();
    expect(readdirSync(workspace)).not.toContain(id);
  });

  test('a dropped study.yaml fills the form, and a bad one says why not', async () => {
    const page = await open(`${app.url}#/`);
    const drop = (text) => page.getByLabel('Drop files here').setInputFiles(csv('study.yaml', text));
    await drop('label: { horizon: -1 }');
    await sees(page, /^study\.yaml: label\.horizon/);
    await drop(readFileSync(join(workspace, 'first/study.yaml')));
    await sees(page, 'Prices: prices');
    expect(await page.getByLabel('Learner', { exact: true }).inputValue()).toBe('naive-bayes');
  });

  test("a rule's backtest is followed as a run is, and rerun from its own form", async () => {
    await treecast(['backtest', 'prices', '--rule', 'close > sma(close, 5)', '--out', 'rule'], { cwd: workspace });
    const page = await open(`${app.url}#/runs/rule/live`);
    await dropPrices(page, filesOf(TESTED + 6));
    await sees(page, 'Kept for 3 stocks');
    await refresh(page);
    await sees(page, `Signals as of ${dateOf(TESTED + 6)}`);
    const isAbove = ({ close }) => 5 * close[TESTED + 6] > close.slice(TESTED + 2, TESTED + 7).reduce((a, b) => a + b);
    const expected = histories.map((history) => [history.symbol, isAbove(history) ? 'Buy' : 'Sell']);
    expect(await signalsIn(page)).toEqual(Object.fromEntries(expected));
    await press(page, 'Stop following');
    await follow(page, 'Rerun with changes');
    await page.getByRole('heading', { name: 'Test a rule' }).waitFor();
    expect(await page.locator('[name=rule]').inputValue()).toBe('close > sma(close, 5)');
  });

  test('one press asks Yahoo and Tiingo again, however lately they answered, and a failure is said first', async () => {
    const rowsTo = (bar) =>
      Object.fromEntries(
        histories.map(({ symbol, close }) => [
          symbol,
          Array.from({ length: bar + 1 }, (_, i) => ({ date: dateOf(i), close: close[i] })),
        ]),
      );
    const service = await priceService(rowsTo(TESTED + 6));
    const settings = { format: 1, isFollowed: true, refit: false, account: { cash: '9000', rows: [] } };
    for (const source of ['yahoo', 'tiingo']) {
      const [folder, study] = [join(workspace, source), join(workspace, source, 'study.yaml')];
      cpSync(join(workspace, 'first'), folder, { recursive: true });
      const config = readFileSync(study, 'utf8').replace('- ../prices', '- AMD,KO,T');
      writeFileSync(study, config.replace('source: yahoo', `source: ${source}`));
      writeFileSync(join(folder, '.treecast-app/settings.json'), JSON.stringify({ ...settings, name: source }));
    }
    clock.set(eveningOf(TESTED + 7));
    await restart();
    const page = await open(app.url);
    const [yahoo, tiingo] = ['yahoo', 'tiingo'].map((name) => page.getByRole('region', { name }));
    const refreshAll = async (text) => {
      await press(page, 'Refresh all');
      for (const study of [yahoo, tiingo]) await study.getByRole('progressbar').waitFor();
      await page.waitForFunction(() => !document.querySelector('progress'));
      for (const study of [yahoo, tiingo]) await sees(study, text);
    };
    await refreshAll(`The prices end on ${dateOf(TESTED + 6)}.`);
    service.prices = rowsTo(TESTED + 7);
    await refreshAll(`Signals as of ${dateOf(TESTED + 7)}`);

    clock.set(eveningOf(TESTED + 12));
    service.intercept = (response) => response.writeHead(503, { 'retry-after': '0' }).end();
    await refreshAll('There are no orders');
    const firstAlert = () => yahoo.getByRole('alert').first().innerText();
    const failure =
      /^The prices were not updated\s+AMD, KO(,| and) T could not be downloaded\. Yahoo.* cannot be reached/;
    expect(await firstAlert()).toMatch(failure);
    await press(yahoo, 'Track record');
    await sees(yahoo, 'Live against the backtest');
    expect(await firstAlert()).toMatch(failure);
  });
});
