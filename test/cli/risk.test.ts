import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accountRisk, buildMarket, simulatePrices } from '../../dist/index.js';
import { treecast } from '../support/cli.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

const histories = simulatePrices({ stocks: 3, bars: 400 });
const prices = priceFolder(histories);

function risk(holdings, ...args) {
  const file = join(scratchFolder(), 'account.csv');
  writeFileSync(file, holdings);
  return treecast(['risk', ...args, '--holdings', file, '--threads', '1']);
}

test("--json gives the library's figures, on the date and at the level asked for", async () => {
  const flags = ['--json', '--to', '2001-03-01', '--horizon', '5', '--level', '99%'];
  const { stdout, stderr } = await risk(
    'Ticker;Quantity\nsim0001;60\nSIM0002;-5\nSIM0001;40\n$CASH;900',
    prices,
    ...flags,
  );
  const holdings = { cash: 900, shares: { SIM0001: 100, SIM0002: -5 } };
  const expected = accountRisk(buildMarket(histories, { to: '2001-03-01' }), holdings, { horizon: 5, level: 0.99 });
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(JSON.stringify(expected)));
  expect(stderr).toBe('');
});

test('the terminal says it in words, and that the prices are old and no cash was counted', async () => {
  const { status, stdout, stderr } = await risk('symbol,shares\nSIM0001,100\nSIM0003,50', prices);
  expect(status).toBe(0);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/Nine times in ten .* Value at risk, 95% .* SIM0003 .*Kupiec's test/);
  expect(stderr).toMatch(/The prices end on 2001-07-13.*No cash is counted.*--cash/s);
});

test('faults in prices that are not held go unmentioned', async () => {
  const spiked = histories.map((history) => ({ ...history, close: history.close.with(390, 100 * history.close[390]) }));
  const { stdout } = await risk('symbol,shares\nSIM0002,1', priceFolder(spiked), '--json');
  expect([...new Set(JSON.parse(stdout).warnings.map(({ symbol }) => symbol))]).toEqual(['SIM0002']);
});

test.each([
  ['symbol,shares\nAAPL,1\nmsft,2', [], /No prices were given.*write AAPL,MSFT/],
  ['symbol,shares\nAAPL,1\nSIM0001,2', [prices], /no prices for "AAPL"/],
  ['symbol,shares\n$CASH,100', [prices], /holds no shares/],
  ['symbol,shares\nSIM0001,1', [prices, '--level', '95'], /--level.*Did you mean 95%\?/],
])('%j is bad input, with its cure', async (holdings, args, message) => {
  const { status, stderr } = await risk(holdings, ...args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
