import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { run, simulatePrices } from '../../dist/index.js';
import { overflowOf, usePages } from '../support/browser.ts';
import { hasProgram } from '../support/needs.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWebApp } from '../support/web-app.ts';

const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };
const prices = priceFolder(simulatePrices({ stocks: 6, bars: 600 }));
const csv = (name, text) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
const [first, second] = readdirSync(prices).map((name) => csv(name, readFileSync(join(prices, name))));

describe.runIf(hasProgram('chromium'))('forms, tables and charts', { timeout: 90_000 }, () => {
  const workspace = scratchFolder();
  const open = usePages();
  let app = null;
  let record = null;
  beforeAll(async () => {
    const study = { prices, learner: { kind: 'extra-trees', trees: 5 } };
    [app, { record }] = await Promise.all([
      startWebApp(workspace),
      run(study, { out: join(workspace, 'a'), threads: 1 }),
    ]);
  }, 90_000);
  afterAll(() => app.stop());
  const button = (page, name) => page.getByRole('button', { name, exact: true });
  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();
  const see = (page, words) => page.getByText(words).first().waitFor();
  const chips = async (page) => (await page.locator('.chip').allInnerTexts()).map((text) => text.replace(/\s*×/, ''));

  test('uploads keep their namesakes and oust the demo; a bad one is marked, and mended by its own options', async () => {
    const page = await open(app.url);
    await button(page, 'Try the demo').click();
    await page.locator('.chip').waitFor();
    const renamed = csv(second.name, String(second.buffer).replace(/.*/, 'Date,a,b,c,zz,d,e'));
    await page.locator('[type=file]').setInputFiles([first, second, renamed]);
    await see(page, '1 file could not be read');
    expect(await chips(page)).toEqual([`${second.name} (2): not read`, first.name, second.name]);
    await see(page, '2 stocks ready');
    expect(await button(page, 'Run the default study').isDisabled()).toBe(true);
    await page.getByText('Reading options, for').click();
    await page.getByText('More columns options').click();
    await page.getByLabel('Close', { exact: true }).fill('zz');
    await see(page, `Joined from ${second.name}`);
    expect(await button(page, 'Run the default study').isEnabled()).toBe(true);
  });

  test('the set-up reads units, asks where it must, names what would stop the run, and keeps what was typed', async () => {
    const page = await open(app.url);
    await page.locator('[type=file]').setInputFiles([first]);
    await follow(page, 'Set up');
    await page.getByLabel('Flat cost').fill('0.1%');
    await see(page, 'Read as 10 basis points');
    await page.getByLabel('Cash', { exact: true }).fill('10.000');
    await page.getByRole('alert').getByText('Did you mean 10 or 10,000?').waitFor();
    expect(await button(page, 'Run this study').isDisabled()).toBe(true);
    await button(page, '10,000').click();
    await page.getByLabel('Horizon').fill('7');
    await page.getByLabel('Buy above').fill('6%');
    for (const kind of ['direction', 'move']) await page.getByLabel('Forecast', { exact: true }).selectOption(kind);
    for (const index of [1, 0]) await page.getByLabel('Recipe', { exact: true }).selectOption({ index });
    await see(page, /^(?=.*costBps: 10\n)(?=.*cash: 10000)(?=.*horizon: 7)(?=.*buyAbove: 0.06)/s);
    await page.getByLabel('Test from').fill('2090-01-01');
    await page.locator('.field').getByText('but the prices end on').waitFor();
    expect(await button(page, 'Run this study').isDisabled()).toBe(true);
  });

  test('a table keeps its search, filter and order through Back, and is saved as seen', async () => {
    const page = await open(`${app.url}#/runs/a`);
    const [a, b] = record.signals.map(({ symbol }) => symbol).sort();
    await page.getByRole('searchbox').fill(`${a} ${b}`);
    for (const _ of ['up', 'down']) await page.locator('th button').first().click();
    await follow(page, a);
    await page.getByRole('application').waitFor();
    await page.goBack();
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save table').click()]);
    expect(await page.locator('#signals .symbol').allInnerTexts()).toEqual([b, a]);
    expect(download.suggestedFilename()).toBe('latest-signals.csv');
    expect(readFileSync(await download.path(), 'utf8')).toMatch(new RegExp(`^Stock,.*\n${b},.*\n${a},.*\n$`));
  });

  test("a trade or a year moves the chart, and a slow link never shows one stock's chart under another's name", async () => {
    const page = await open(`${app.url}#/runs/a/performance`);
    const trade = page.getByRole('button', { name: 'Show on the chart' }).last();
    const entry = await trade.innerText();
    const symbol = await trade.locator('xpath=ancestor::tr/td[1]').innerText();
    await trade.press('Enter');
    await page.locator('.legend').getByText(entry).waitFor();
    expect(await page.locator('.ticker').innerText()).toBe(symbol);
    const year = record.stocks[0].first.slice(0, 4);
    await page.getByLabel('Go to a year').selectOption(year);
    await page.locator('.legend').getByText(`${year}-12-`).waitFor();

    await page.route('**/chart?*', () => {});
    await button(page, 'Next stock').click();
    await see(page, /^Loading SIM/);
    const next = await page.getByLabel('Stock', { exact: true }).inputValue();
    expect(next).not.toBe(symbol);
    await see(page, `Loading ${next}`);
    expect(await page.locator('.ticker').innerText()).toBe(next);
    expect([await page.getByRole('application').count(), await page.getByText('Trades in').count()]).toEqual([0, 0]);
  });

  test('a poll that fails is tried again, with no alarm', async () => {
    const page = await open(app.url);
    const job = (state) => JSON.stringify({ id: 'a', kind: 'run', state, startedAt: Date.now() });
    const replies = [job('running'), 'cut sho', job('done')];
    await page.route('**/api/jobs/a', (route) => route.fulfill({ body: replies.shift() }));
    await page.goto(`${app.url}#/jobs/a`);
    await page.getByRole('heading', { name: 'Verdict' }).waitFor();
    expect(replies).toEqual([]);
  });

  test('on a phone, reasons and tips are within the screen, and the features are ranked', async () => {
    const page = await open(`${app.url}#/runs/a`, PHONE);
    const reason = page.locator('.reasons').first();
    await reason.evaluate((element) => element.closest('.scroller').scrollTo(9999, 0));
    const [name, words] = [await page.locator('tbody td').first().boundingBox(), await reason.boundingBox()];
    expect(words.x).toBeGreaterThanOrEqual(name.x + name.width);
    expect(words.x + words.width).toBeLessThanOrEqual(375);

    await follow(page, 'Model');
    await see(page, 'What mattered for size');
    const term = button(page, 'Influence').first();
    await term.evaluate((element) => element.scrollIntoView({ block: 'end', behavior: 'instant' }));
    await term.focus();
    const tip = await term.locator('[role=tooltip]').boundingBox();
    expect(tip.y + tip.height).toBeLessThanOrEqual(700);
    expect(await overflowOf(page)).toBe(0);
  });

  test('report.html keeps its place and focus through Next stock, a reload and Back', async () => {
    const page = await open(pathToFileURL(join(workspace, 'a/report.html')).href);
    const top = () => page.evaluate(() => Math.round(scrollY));
    await follow(page, record.signals.at(-1).symbol);
    await page.getByRole('heading', { name: `Trades in ${record.signals.at(-1).symbol}` }).waitFor();
    await page.evaluate(() => scrollBy(0, 40));
    await button(page, 'Next stock').focus();
    const place = await top();
    await page.keyboard.press('Enter');
    const symbol = await page.getByLabel('Stock', { exact: true }).inputValue();
    await page.getByRole('application').waitFor();
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Next stock');
    expect(await top()).toBe(place);
    await page.reload();
    await page.getByRole('heading', { name: symbol, exact: true }).waitFor();
    await expect.poll(top, { timeout: 20_000 }).toBe(place);
    await page.goBack();
    await expect.poll(top, { timeout: 20_000 }).toBeLessThan(place);
  });
});
