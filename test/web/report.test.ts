import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { run, simulatePrices } from '../../dist/index.js';
import { cached } from '../../src/core/lazy.ts';
import { documentHtml } from '../../src/io/reports/report-files.ts';
import { overflowOf, usePages } from '../support/browser.ts';
import { hasProgram } from '../support/needs.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MARKUP, sampleDocument } from './sample-document.ts';

const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: 'dark' };
const prices = priceFolder(simulatePrices({ stocks: 3, bars: 600 }));
const learner = { kind: 'extra-trees', trees: 5 };

const reports = new Map();
const reportOf = (config) => cached(reports, JSON.stringify(config), () => writeReport(config));

async function writeReport(config) {
  const { folder, record } = await run(
    { prices, learner, ...config },
    { out: join(scratchFolder(), 'run'), threads: 1 },
  );
  const path = join(folder, 'report.html');
  return { record, url: pathToFileURL(path).href, html: readFileSync(path, 'utf8') };
}

test('without its script, a report still gives its gist, as text, and the notices of what it bundles', async () => {
  const html = await documentHtml(sampleDocument);
  expect(html).toContain('Leaks the future: The split is shuffled.');
  expect(html).not.toContain(MARKUP);
  expect(html).toMatch(/content="default-src 'none'; script-src 'sha256-/);
  expect(html).toMatch(/TradingView, Inc.*Apache License.*Jason Miller/s);
});

for (const program of ['chromium', 'firefox-esr'])
  describe.runIf(hasProgram(program))(`in ${program}`, { timeout: 60_000 }, () => {
    const open = usePages(program);
    const textOf = async (page) => {
      await page.locator('canvas').first().waitFor();
      return page.locator('main').innerText();
    };

    test("a run's report opens with the verdict, warns about direction and charts any stock", async () => {
      const { record, url } = await reportOf({});
      const page = await open(url);
      expect(await textOf(page)).not.toMatch(/NaN|undefined/);
      expect(await page.locator('h2').allInnerTexts()).toEqual([
        'Verdict',
        'Latest signals',
        'Stocks',
        'Performance',
        'Risk',
        'Model',
        'Data',
      ]);
      expect(await page.locator('.finding .answer').allInnerTexts()).toEqual(
        Object.values(record.findings).map(({ summary }) => expect.stringContaining(summary)),
      );
      expect(await page.locator('#signals').innerText()).toMatch(/Direction (is unproven|tested worse)/);

      const { symbol, close } = record.signals.at(-1);
      await page.getByRole('link', { name: symbol }).press('Enter');
      await page.getByRole('heading', { name: symbol, exact: true }).waitFor();
      expect(Number(await page.locator('#stocks .legend b').innerText()) / close).toBeCloseTo(1, 3);

      const trades = page.locator('#performance details');
      expect(await trades.locator('table').isVisible()).toBe(false);
      await trades.locator('summary').press('Enter');
      expect(await trades.innerText()).toContain('Entry price');

      await page.getByRole('button', { name: 'Sharpe ratio' }).first().focus();
      expect(await page.locator('[role=tooltip]').last().innerText()).toContain('each unit of volatility');
    });

    test.each([
      ['a regression', { label: { kind: 'return' } }, /Expected.*RMSE.*Naive forecast/s],
      [
        'a leaky study of two classes',
        { label: { kind: 'direction' }, trading: { fill: 'same-close' } },
        /Leaks the future.*Verdict.*Chance of a rise.*Was down/s,
      ],
      [
        'too little data',
        { prices: priceFolder(simulatePrices({ stocks: 1, bars: 70 })) },
        /Too little data.*There are no signals/s,
      ],
    ])('the report of %s reads right and fits a phone', async (_, config, words) => {
      const page = await open((await reportOf(config)).url, PHONE);
      const text = await textOf(page);
      expect(text).toMatch(words);
      expect(text).not.toMatch(/NaN|undefined/);
      expect(await overflowOf(page)).toBe(0);
    });

    test('a document draws every kind of block, keeps markup as text and sorts what is missing last', async () => {
      const path = join(scratchFolder(), 'report.html');
      writeFileSync(path, await documentHtml(sampleDocument));
      const page = await open(pathToFileURL(path).href, PHONE);
      expect(await textOf(page)).toMatch(/-0.010 to 0.050.*≤ 30.*rising.*learner: svm/s);
      expect([
        await page.locator('.chart > div > svg').count(),
        await page.locator('img').count(),
        await overflowOf(page),
      ]).toEqual([4, 0, 0]);
      await page.getByRole('button', { name: 'Rank IC' }).click();
      const names = page.locator('table').first().locator('tbody td:first-child');
      expect(await names.allInnerTexts()).toEqual(['forest', MARKUP, 'svm']);
    });
  });
