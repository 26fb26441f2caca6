import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { simulatePrices } from '../../src/market/simulate.ts';
import { overflowOf, usePages } from '../support/browser.ts';
import { hasProgram } from '../support/needs.ts';
import { priceService } from '../support/price-service.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWebApp } from '../support/web-app.ts';
import { sampleDocument } from '../web/sample-document.ts';

const folder = priceFolder(simulatePrices({ stocks: 3, bars: 400 }));
const NAMES = ['<script>', '=1+1', '../x'];
const files = readdirSync(folder).map((name, i) => ({
  name: `${NAMES[i]}.csv`,
  mimeType: 'text/csv',
  buffer: readFileSync(join(folder, name)),
}));

describe.runIf(hasProgram('chromium'))('the web app', { timeout: 90_000 }, () => {
  const workspace = scratchFolder();
  const open = usePages();
  let app = null;
  beforeAll(async () => {
    app = await startWebApp(workspace);
  }, 60_000);
  afterAll(() => app.stop());
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();

  test('a bad file names its cause, and once it is removed the rest lead to signals, a chart and a download', async () => {
    const page = await open(app.url);
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'notes.csv', mimeType: 'text/csv', buffer: Buffer.from('to do\nbuy milk\n') });
    expect(await page.getByRole('alert').innerText()).toMatch(/could not be read\s+notes\.csv, line 1: found no date/);
    await press(page, 'Remove notes.csv');
    await page.locator('[type=file]').setInputFiles(files);
    await page.getByText('3 stocks ready').waitFor();
    await press(page, 'Run the default study');

    await page.getByRole('heading', { name: 'Verdict' }).waitFor({ timeout: 60_000 });
    expect((await page.locator('#signals .symbol').allInnerTexts()).sort()).toEqual(['<script>', '=1+1', '_._x']);
    await follow(page, '<script>');
    await page.getByRole('heading', { name: '<script>', exact: true }).waitFor();
    for (const overlay of ['RSI', 'Bollinger', 'Log']) await press(page, overlay);
    await page.getByRole('application').press('+');
    await page.setViewportSize({ width: 375, height: 700 });
    for (const tab of ['Performance', 'Risk', 'Model', 'Data', 'Downloads']) {
      await follow(page, tab);
      await page.getByRole('heading', { name: tab, level: 2 }).waitFor();
      expect(await overflowOf(page)).toBe(0);
    }
    const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'signals.csv')]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/^date,symbol,.*,'=1\+1,/s);
  });

  test("an account's risk needs no study, outlasts a reload, and goes when the account changes", async () => {
    const page = await open(app.url, { viewport: { width: 375, height: 700 } });
    await follow(page, 'My risk');
    await page.getByRole('heading', { name: 'Holdings' }).waitFor();
    await page.locator('[type=file]').first().setInputFiles(files);
    await page.getByText('3 stocks ready').waitFor();
    await press(page, 'Measure the risk');
    expect(await page.getByRole('alert').innerText()).toMatch(/holds no shares/);
    await press(page, 'Add a stock that you hold');
    await page.getByLabel('Shares', { exact: true }).fill('10');
    await press(page, 'Measure the risk');
    await page.getByText(/Nine times in ten it ends the next trading day/).waitFor();
    await page.reload();
    await page.getByRole('cell', { name: '<script>' }).waitFor();
    expect(await overflowOf(page)).toBe(0);
    await page.getByLabel('Shares', { exact: true }).fill('20');
    await page.locator('#risk').waitFor({ state: 'detached' });
  });

  test('settings are checked by the schema and outlast a reload; a run can be cancelled, then run again and compared', async () => {
    const page = await open(app.url);
    await page.locator('[type=file]').setInputFiles(files);
    await follow(page, 'Set up');
    await page.getByLabel('Horizon').fill('0');
    await page.getByRole('alert').getByText('0 is too small').waitFor();
    expect(await page.getByRole('button', { name: 'Run this study' }).isDisabled()).toBe(true);
    await page.getByLabel('Horizon').fill('5');
    await page.getByLabel('Learner', { exact: true }).selectOption('extra-trees');
    await page.getByLabel('Trees', { exact: true }).fill('90000');
    await page.reload();
    await page.getByText(/horizon: 5.*trees: 90000/s).waitFor();

    const before = readdirSync(workspace);
    await press(page, 'Run this study');
    await page.getByRole('progressbar').waitFor();
    await page.reload();
    await press(page, 'Cancel');
    await page.getByText('The run was cancelled').waitFor();
    expect(readdirSync(workspace)).toEqual(before);

    await follow(page, 'Back to the settings');
    await page.getByLabel('Trees', { exact: true }).fill('3');
    await press(page, 'Run this study');
    await page.getByText('5 bars ahead').waitFor({ timeout: 60_000 });
    await follow(page, 'History');
    for (const i of [0, 1]) await page.getByRole('checkbox').nth(i).check();
    await follow(page, 'Compare these two');
    expect(await page.getByRole('row', { name: /^Forecast: horizon/ }).innerText()).toMatch(/5\s+10/);
  });

  test('tickers are downloaded, a bad one is named, and their signals can be refreshed, tracked and turned into orders', async () => {
    const [{ time, close }] = simulatePrices({ stocks: 1, bars: 400 });
    const rows = Array.from(time, (at, i) => ({ date: new Date(at).toISOString().slice(0, 10), close: close[i] }));
    await priceService({ ACME: rows });
    const withService = await startWebApp(scratchFolder());
    onTestFinished(withService.stop);
    const page = await open(withService.url);
    await page.getByLabel('Tickers').fill('acme, nope');
    await page.keyboard.press('Enter');
    await page.getByRole('cell', { name: 'NOPE', exact: true }).waitFor();
    await press(page, 'Remove NOPE');
    await page.getByText('found nothing wrong').waitFor();
    await press(page, 'Run the default study');
    await follow(page, 'Live');
    await press(page, 'Track record');
    await page.getByText('There is no track record yet').waitFor();
    await Promise.all([page.waitForResponse(/signals$/), press(page, 'Refresh the signals')]);
    await page.reload();
    await page.getByText('Signals as of').waitFor();
    expect(await page.getByRole('alert').innerText()).toContain(`The prices end on ${rows.at(-1).date}`);
    await press(page, 'Track record');
    await page.getByText('1 signal still without an outcome').waitFor();

    await page.getByText('Your account:').click();
    await page.getByLabel('Cash in the account').fill('1000');
    await press(page, 'Add a stock that you hold');
    await page.getByLabel('Shares', { exact: true }).fill('10');
    await page.getByLabel('Allow stale or incomplete prices').check();
    await press(page, 'List the orders');
    const worth = Math.round(1000 + 10 * close.at(-1)).toLocaleString('en-US');
    await page.getByRole('heading', { name: `Orders for an account worth ${worth}` }).waitFor();
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save the orders as CSV')]);
    expect(download.suggestedFilename()).toBe(`orders-${rows.at(-1).date}.csv`);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/^date,symbol,action,type,shares,price,/);
  });

  test("history opens another command's document, with its leak", async () => {
    mkdirSync(join(workspace, 'learners #1'));
    const record = { format: 1, command: 'compare', createdAt: '2024-01-01T00:00:00Z', document: sampleDocument };
    writeFileSync(join(workspace, 'learners #1/document.json'), JSON.stringify(record));
    const page = await open(`${app.url}#/history`);
    await follow(page, sampleDocument.title);
    expect(await page.getByRole('alert').innerText()).toContain('The split is shuffled.');
  });
});
