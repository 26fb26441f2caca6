import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { formatTime } from '../../src/core/time.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { overflowOf, usePages } from '../support/browser.ts';
import { hasProgram } from '../support/needs.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWebApp } from '../support/web-app.ts';

const histories = simulatePrices({ stocks: 2, bars: 900 });
const folder = priceFolder(histories);

describe.runIf(hasProgram('chromium'))('starting a job', { timeout: 90_000 }, () => {
  const workspace = scratchFolder();
  const open = usePages();
  let app = null;
  beforeAll(async () => {
    app = await startWebApp(workspace);
  }, 60_000);
  afterAll(() => app.stop());
  const button = (page, name) => page.getByRole('button', { name, exact: true });
  const field = (page, name) => page.getByLabel(name, { exact: true });
  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click();
  const verdict = (page) => page.getByRole('heading', { name: 'Verdict' }).waitFor({ timeout: 60_000 });
  const shows = (page, text) => page.locator('aside').getByText(text).waitFor();

  async function openForm(title) {
    const page = await open(app.url, { viewport: { width: 375, height: 700 } });
    await page.locator('[type=file]').setInputFiles(readdirSync(folder).map((name) => join(folder, name)));
    await follow(page, title);
    return page;
  }

  test('a crossover on the demo prices takes four steps to its verdict', async () => {
    const page = await open(app.url);
    await button(page, 'Try the demo').click();
    await follow(page, 'Test a rule');
    expect(await button(page, 'Test this rule').isDisabled()).toBe(true);
    await field(page, 'Rule').fill('sma(close, 50) > sma(close, 200)');
    await shows(page, 'treecast backtest --config study.yaml');
    await button(page, 'Test this rule').click();
    await verdict(page);
    expect(await page.locator('.page-title').innerText()).toContain('sma(close, 50) > sma(close, 200)');
  });

  test('the formula box marks and mends a slip, inserts a function, and makes a field of a free name', async () => {
    const page = await openForm('Test a rule');
    const rule = field(page, 'Rule');
    await rule.fill('clsoe > ');
    await page.getByText('Functions').first().click();
    await field(page, 'Search the functions').fill('hull');
    await page.getByRole('button', { name: /^hma/ }).click();
    expect(await page.locator('mark').innerText()).toBe('clsoe');
    expect(await button(page, 'Test this rule').isDisabled()).toBe(true);
    await button(page, 'Write close').click();
    expect(await rule.inputValue()).toBe('close > hma(close, 20)');

    await rule.fill('close > hma(close, slow)');
    await field(page, 'Values of slow').fill('30..10');
    await shows(page, 'runs backwards');
    await field(page, 'Values of slow').fill('10..30:10');
    await page.getByText('3 combinations').waitFor();
    await page.reload();
    await shows(page, 'slow: 10..30:10');
    expect(await overflowOf(page)).toBe(0);
    await button(page, 'Test this rule').click();
    await verdict(page);
    await follow(page, 'Sweep');
    await page
      .getByText(/slow = \d0/)
      .first()
      .waitFor();
  });

  test('a file that will not do is marked at its field, and one that will is judged', async () => {
    const page = await openForm('Test your own predictions');
    const [{ symbol, time }] = histories;
    const buffer = Buffer.from(`date,symbol,weight\n${formatTime(time[100])},${symbol},50%\n`);
    const file = { name: 'mine.csv', mimeType: 'text/csv', buffer };
    await page.locator('[name=signals]').setInputFiles(file);
    await page.locator('[name=signals][aria-invalid=true]').waitFor();
    expect(await button(page, 'Test this file').isDisabled()).toBe(true);
    await page.locator('[name=weights]').setInputFiles(file);
    await button(page, 'Test this file').click();
    await verdict(page);
    expect(await page.locator('.page-title').innerText()).toContain('the weights in mine.csv');
  });

  test("each form shows its command, and tune reads values in their option's unit", async () => {
    const page = await openForm('Test a portfolio');
    await field(page, 'Max weight').fill('30%');
    await shows(page, /kind: portfolio\s+maxWeight: 0.3/);
    await field(page, 'Use forecasts').selectOption('yes');
    await shows(page, 'treecast run --config study.yaml');

    await follow(page, 'Compare');
    await button(page, 'qda').click();
    await shows(page, 'treecast compare --config study.yaml --learners qda');

    await follow(page, 'Tune');
    await field(page, 'Add an option to try').selectOption('trading.stops.stopLoss');
    await field(page, 'Stops: Stop loss').fill('5%..20%');
    await shows(page, '--try trading.stops.stopLoss=0.05..0.2');
    expect(await overflowOf(page)).toBe(0);

    await follow(page, 'Audit');
    await page.getByRole('heading', { name: 'What is checked' }).waitFor();
    await page.getByText('The study, with its defaults').click();
    await page.getByText('Features, signal rule and scorer').click();
    await field(page, 'Features').fill('default, stretch: close / smaa(close, 50)');
    expect(await page.locator('mark').innerText()).toBe('smaa');
    await button(page, 'Write sma').click();
    await shows(page, 'stretch: close / sma(close, 50)');
    await button(page, 'Audit this study').click();
    await button(page, 'Cancel').click();
    await follow(page, 'Back to the settings');
    await page.getByRole('heading', { name: 'Audit the study' }).waitFor();
  });
});
